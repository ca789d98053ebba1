{ What does this print by value, by reference, by value-result and by name? }
program passing(output);
var
  i: integer;
  a: array[1..2] of integer;

procedure bump(place, cell: integer);
begin
  place := place + 1;
  cell := cell + 10 * i
end;

begin
  i := 1;
  a[1] := 1;
  a[2] := 2;
  bump(i, a[i]);
  writeln(i:1, ' ', a[1]:1, ' ', a[2]:1)
end.
