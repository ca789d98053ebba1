{ static frames refuse it }
program jumps(output);
label 1, 2, 0099;
type link = ^node; node = record value: integer end;
var rounds, i: integer; p: link;
procedure leave(var x: integer);
  var scratch: text;
  procedure deeper(n: integer);
  begin if n = 0 then goto 2 else deeper(n - 1); dispose(p) end;
begin rewrite(scratch); x := x + 1; deeper(50) end;
function search(depth: integer): integer;
  label 7;
  var steps: integer;
  procedure stop; begin goto 7 end;
begin
  steps := depth;
  if depth < 3 then steps := steps + search(depth + 1);
  stop;
  steps := -1;
7: search := steps
end;
begin
  rounds := 0; new(p); p^.value := 0;
1: rounds := rounds + 1;
  with p^ do leave(value);
2: if rounds < 3000 then goto 1;
  writeln(rounds:1, p^.value:5);    { prints: 3000 3000 }
  for i := 1 to 10 do
    with p^ do
      if i = 4 then goto 99 else if i > 4 then dispose(p);
99: dispose(p);
  writeln(i:1, search(1):2)         { prints: 4 6 }
end.
