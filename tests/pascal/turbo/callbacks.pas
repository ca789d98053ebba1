{ Procedural types that differ only in pointers which are declared ahead of their targets. }
type
  reader_link = ^reader;
  writer_link = ^writer;
  reader = record done: procedure(own: reader_link); count: integer end;
  writer = record done: procedure(own: writer_link); target: ^file end;
var one: reader_link; other: writer_link; small: pinteger;

procedure reader_done(own: reader_link); begin write(own^.count) end;
procedure writer_done(own: writer_link); begin write(own^.target = nil) end;

begin
  new(one); new(other);
  one^.count := 3; other^.target := nil;
  one^.done := @reader_done; other^.done := @writer_done;
  one^.done(one); other^.done(other);
  writeln(sizeof(small^)) { prints: 3TRUE2 }
end.
