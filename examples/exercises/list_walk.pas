{ A list keeps one of every sixteen nodes made. It is walked twenty times, the heap is collected,
  and it is walked twenty times again. Which collector makes the later walks cheap? }
program listWalk(output);

type
  link = ^node;
  node = record
    next: link;
    value: integer
  end;

var
  list, fresh: link;
  i: integer;

procedure walk;
var at: link;
    round, sum: integer;
begin
  sum := 0;
  for round := 1 to 20 do
  begin
    at := list;
    while at <> nil do
    begin
      sum := sum + at^.value;
      at := at^.next
    end
  end;
  writeln(sum:1)
end;

begin
  for i := 1 to 16000 do
  begin
    new(fresh);
    if i mod 16 = 0 then
    begin
      fresh^.next := list;
      fresh^.value := 1;
      list := fresh
    end
  end;
  walk;
  collect;
  walk
end.
