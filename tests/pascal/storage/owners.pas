program owners(output);
label 1;
type node = record value: integer; next: unique ^node; back: weak ^node end;
     owner = unique ^node; watcher = weak ^node; link = ^node;
var u, v: owner; w: watcher; p: link; i: integer; shelf: ^owner;
procedure show; begin write(liveobjects:2) end;
function make(value: integer): owner; var made: owner; begin new(made); made^.value := value; make := made end;
procedure consume(taken: owner); begin write(taken^.value:2) end;
procedure scoped; var pair: array[1..2] of owner; begin pair[1] := make(1); new(pair[2]); show end;
function away: integer; var mine: owner; begin new(mine); goto 1; away := 0 end;
procedure two(a: owner; n: integer); begin end;
function watch(seen: watcher): watcher; begin watch := seen end;
begin
  u := make(1); w := u; p := u; v := u;
  writeln(u = nil, v = p, w = v, watch(p) = p);          { prints: | true true true true| }
  v := make(2); show; writeln(w = nil);                  { prints: | 1 true| }
  consume(v); show; consume(make(5)); show; writeln(v = nil);   { prints: | 2 0 5 0 true| }
  scoped; show; p := make(3); show; writeln;             { prints: | 2 0 0| }
  for i := 1 to 4 do begin v := make(i); v^.next := u; if v^.next <> nil then v^.next^.back := v; u := v end;
  show; u := u^.next; show; writeln(u^.value:2, u^.back = nil, u^.next^.back = u);   { prints: | 4 3 3 true true| }
  dispose(u); show; writeln(u = nil);                    { prints: | 0 true| }
  new(shelf); shelf^ := make(1); show; dispose(shelf); show; writeln;   { prints: | 2 0| }
  new(p); w := p; dispose(p); new(p); writeln(w = nil); dispose(p);     { prints: | true| }
  declare var inner: owner; begin new(inner); show end; show; writeln;  { prints: | 1 0| }
  two(make(1), away);
1: show; writeln                                         { prints: | 0| }
end.
