{ Counting frees an object the moment its count is zero. Two objects that hold each
  other never get there: only a search for cycles, or tracing, finds them. }
{ with --heap=refcount --no-cycles prints: 2 }
{ with --heap=refcount prints: 0 }
{ with --heap=mark-sweep prints: 0 }
program cycle(output);

type
  link = ^node;
  node = record
    next: link
  end;

var
  chain, ring: link;

begin
  new(chain);
  new(chain^.next);
  chain := nil;                   { both counts fall to zero }

  new(ring);
  new(ring^.next);
  ring^.next^.next := ring;
  ring := nil;                    { both counts stay at one }

  collect;
  writeln(liveobjects:1)
end.
