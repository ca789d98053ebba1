{ only: collectors } { static frames refuse it }
program reclaiming(output);
label 1;
type link = ^cell; cell = record next: link; f: text end;
     getter = reference to function: link;
var p: link; w: weak ^cell; t: task; g: getter;
procedure show; begin collect; write(liveobjects:2) end;
function fresh: link; var p: link; begin new(p); fresh := p end;
procedure hold; var mine: link; f: text; begin new(mine); rewrite(f); suspend end;
function enclose: getter; var used, unused: link;
  function get: link; begin get := used end;
begin new(used); new(unused); enclose := @get end;
procedure cut(a: link; b: integer); begin end;
function away: integer; begin goto 1; away := 0 end;
begin
  new(p); new(p^.next); p^.next^.next := p; rewrite(p^.f); w := p; show; writeln(w = p);   { prints: | 2 true| }
  p := nil; show; writeln(w = nil);                      { prints: | 0 true| }
  if fresh = fresh then writeln; show; writeln;          { prints: | 0| }
  declare var q: link; begin new(q); show end; show; writeln;   { prints: | 1 0| }
  t := spawn hold; resume(t); show; t := nil; show; writeln;    { prints: | 1 0| }
  g := enclose; show; g := nil; show; writeln;           { prints: | 1 0| }
  new(p); new(p^.next); dispose(p); show; writeln;       { prints: | 0| }
  cut(fresh, away);
1: show; writeln                                         { prints: | 0| }
end.
