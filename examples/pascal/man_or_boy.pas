{ Knuth's test of an Algol 60 compiler. Each `b` that is passed must keep the `k` of
  the very activation of `a` that passed it, however many newer ones there are.
  Try it with --nonlocal=display, and with --frames=heap. }
{ static frames refuse it }
program manorboy(output);

function a(k: integer; name x1, x2, x3, x4, x5: integer): integer;

  function b: integer;
  begin
    k := k - 1;
    b := a(k, b, x1, x2, x3, x4)
  end;

begin
  if k <= 0 then
    a := x4 + x5
  else
    a := b
end;

begin
  writeln(a(4, 1, -1, -1, 1, 0):1)  { prints: 1 }
end.
