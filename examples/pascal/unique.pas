{ A unique pointer is its object's one owner. Assigning it moves the object, and the
  object is released when its owner is overwritten or ends, on every heap. }
program ownership(output);

type
  node = record
    next: unique ^node
  end;
  owner = unique ^node;

var
  first, second: owner;

procedure consume(taken: owner);
begin
  writeln(liveobjects:1)          { `taken` ends here, and so does all that it owns }
end;

begin
  new(first);
  new(first^.next);
  second := first;
  writeln(first = nil:4);         { prints: true }
  consume(second);                { prints: 2 }
  writeln(liveobjects:1)          { prints: 0 }
end.
