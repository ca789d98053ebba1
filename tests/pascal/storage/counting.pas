{ options: --heap=refcount --no-cycles }
{ options: --heap=refcount --no-cycles --frames=heap }
program counting(output);
type link = ^cell; cell = record next: link end;
var p, q: link; w: weak ^cell;
function pass(p: link): link; var q: link; begin q := p; new(q^.next); pass := q^.next end;
begin
  new(p); q := p; w := p; p := nil; write(liveobjects:1);
  q := nil; writeln(liveobjects:2, w = nil);             { prints: 1 0 true }
  new(p); p := pass(pass(p)); writeln(liveobjects:1);    { prints: 1 }
  p^.next := p; p := nil; collect; writeln(liveobjects:1)   { prints: 1 }
end.
