{ A mistake that strata catches: a node is used after it is disposed. }
program dangling(output);

type
  list = ^node;
  node = record
    value: integer;
    next: list
  end;

var
  head: list;

procedure clear(p: list);
begin
  while p <> nil do
  begin
    dispose(p);
    p := p^.next
  end
end;

begin
  new(head);
  head^.next := nil;
  clear(head)
end.
