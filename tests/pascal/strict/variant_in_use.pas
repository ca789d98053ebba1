program inuse(input, output);
type kind = (whole, letter);
var which: integer; cell: record case k: kind of whole: (count: integer); letter: (sign: char) end;
procedure fill(var n: integer);
begin
  if which = 1 then cell.k := letter; { when 1 faults: changes the variant while a var parameter }
  n := 3
end;
begin read(which); cell.k := whole; fill(cell.count) end.
