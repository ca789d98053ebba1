{ A program fills many pages, frees nine objects in ten, and then renews the rest, all at once,
  a few times. With one free list for the size, the new objects take the cells just freed, and stay
  scattered. An allocator that fills its fullest page first gathers them.
  How many pages hold the live data at the end? }
program freeLists(output);

const
  made = 10000;
  kept = 1000;

type
  item = record
    fields: array[1..6] of integer
  end;

var
  items: array[1..made] of ^item;
  i, round: integer;

begin
  for i := 1 to made do new(items[i]);
  for i := 1 to made do
    if i mod (made div kept) <> 0 then dispose(items[i]);
  for round := 1 to 3 do
  begin
    for i := 1 to kept do dispose(items[i * (made div kept)]);
    for i := 1 to kept do new(items[i * (made div kept)])
  end;
  writeln(liveobjects:1, ' objects are live')
end.
