program clash(output);
var
  held, other: integer;

procedure swap(name x, y: integer);
var held: integer;
begin
  held := x;
  x := y;
  y := held
end;

begin
  held := 1;
  other := 2;
  swap(held, other)
end.
