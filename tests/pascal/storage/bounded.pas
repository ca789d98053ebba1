{ only: collectors } { only: large heaps } { always: --heap-size=8M }
program bounded(output);
type link = ^cell; cell = record data: array[1..20] of integer; next: link end;
var p: link; i: integer;
begin
  for i := 1 to 500000 do begin new(p); new(p^.next); p^.next^.next := p end;
  writeln('done')   { prints: done }
end.
