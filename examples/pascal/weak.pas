{ A weak pointer does not keep its object alive, and reads as nil once it is gone. }
{ only: collectors }
program cache(output);

var
  owner: ^integer;
  cached: weak ^integer;

begin
  new(owner);
  owner^ := 42;
  cached := owner;
  collect;
  writeln(cached^:1);             { prints: 42 }

  owner := nil;
  collect;
  writeln(cached = nil:4)         { prints: true }
end.
