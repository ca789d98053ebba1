{ only: large heaps } { always: --stack-size=256K }
program chain(output);
type node = record next: unique ^node end;
var head, made: unique ^node; w: weak ^node; i: integer; stale: boolean;
begin
  for i := 1 to 300000 do begin new(made); made^.next := head; head := made end;
  write(liveobjects:1); w := head; head := nil; writeln(liveobjects:2);   { prints: 300000 0 }
  { Its block is reused under every tag. }
  stale := false;
  for i := 1 to 140000 do begin new(made); made := nil; new(made); stale := stale or (w <> nil) end;
  writeln(stale)                                                           { prints: false }
end.
