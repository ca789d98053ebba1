{ A heap of many live objects, among which others die. }
program lists(output);

type
  link = ^node;
  node = record
    value: integer;
    next: link
  end;

var
  kept, fresh, spare: link;
  i: integer;

begin
  new(spare);
  for i := 1 to 125000 do
  begin
    new(fresh);
    fresh^.value := i;
    fresh^.next := kept;
    kept := fresh;
    if i mod 2 = 0 then
    begin
      dispose(spare);
      new(spare)
    end;
    if i mod 50000 = 0 then
      collect
  end;
  writeln(liveobjects:1)
end.
