{ Overwriting the last pointer to an object leaks it on an explicit heap: --leaks names
  the line that made it. A collector reclaims it. }
{ with --heap=pages prints: 3 }
{ with --heap=mark-sweep prints: 1 }
program leak(output);

var
  p: ^integer;
  i: integer;

begin
  for i := 1 to 3 do
    new(p);
  collect;
  writeln(liveobjects:1)
end.
