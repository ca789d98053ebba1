{ A task has a stack of its own, so it can stop at any depth and go on later. This one
  hands out a value from the middle of a recursion at each `resume`. }
{ static frames refuse it }
program tasks(output);

var
  producer: task;
  item: integer;

procedure ruler(height: integer);
begin
  if height > 0 then
  begin
    ruler(height - 1);
    item := height;
    suspend;
    ruler(height - 1)
  end
end;

begin
  producer := spawn ruler(3);
  resume(producer);
  while not finished(producer) do
  begin
    write(item:1);
    resume(producer)
  end;
  writeln                         { prints: 1213121 }
end.
