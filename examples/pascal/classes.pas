{ The four classes of variable, by when their size is known and where they live.
  Try it with --frames=stack --stats. }
{ static frames refuse it }
program classes(output);

var
  total: integer;                 { static: one place, from load to exit }

procedure sum(n: integer);
var
  i: integer;                     { semistatic: a new place in each activation record }
  squares: array [1..n] of integer;  { semidynamic: sized on entry, above the record }
  answer: ^integer;               { what it points to is dynamic: on the heap }
begin
  new(answer);
  answer^ := 0;
  for i := 1 to n do
  begin
    squares[i] := i * i;
    answer^ := answer^ + squares[i]
  end;
  total := total + answer^;
  dispose(answer)
end;

begin
  total := 0;
  sum(2);
  sum(4);
  writeln(total:1)                { prints: 35 }
end.
