{ The bounds of `table` are known only on entry. Its record holds a dope vector of a
  fixed size, and the elements lie above the record, up to `top`.
  Try it with --frames=stack. }
{ static frames refuse it }
program variablearrays(output);

function corner(var m: array [a..b: integer; c..d: integer] of integer): integer;
begin
  corner := m[b, d]
end;

procedure multiply(n: integer);
var
  table: array [1..n, 1..2 * n] of integer;
  i, j: integer;
begin
  for i := low(table) to high(table) do
    for j := 1 to high(table[i]) do
      table[i, j] := i * j;
  writeln(corner(table):1)
end;

begin
  multiply(1);                    { prints: 2 }
  multiply(3)                     { prints: 18 }
end.
