{ options: --heap=pages } { options: --heap=never-free } { options: --heap=first-fit }
{ options: --heap=next-fit } { options: --heap=best-fit } { options: --heap=lea }
{ options: --heap=power-of-two } { options: --heap=tlsf }
program pointers(input, output);
type link = ^node; node = record value: integer; next: link; row: array [1..2] of integer end;
     vast = array [1..5000000] of integer;
var which, i: integer; p, q: link; small, alias: ^char; large, stale: ^vast;
procedure finish(var n: integer);
begin dispose(q) end;                         { when 1 faults: still in use by a var parameter }
procedure finishall(var head: link);
begin if head <> nil then begin finishall(head^.next); dispose(head) end end;
procedure two(var n: integer; k: integer); begin end;
function kill: integer;
begin dispose(q); kill := 1 end;
procedure unset; var r: link;
begin r^.value := 1 end;                      { when 2 faults: the pointer 'r' is nil }
begin
  read(which); new(p); q := p;
  case which of
    0: begin new(p^.next); finishall(p); writeln('clean') end; { prints: clean }
    1: finish(p^.value);
    2: unset;
    3: with p^ do dispose(q);                 { when 3 faults: still in use by a var parameter or a 'with' }
    4: p^.next^.value := 1;                   { when 4 faults: the pointer 'p^.next' is nil }
    5: dispose(p^.next);                      { when 5 faults: it is nil }
    6: begin dispose(p);
         i := q^.value end;                   { when 6 faults: dangling: its object was disposed on line 26 }
    7: begin dispose(p);
         dispose(q) end;                      { when 7 faults: double dispose: the object of 'q' was already disposed on line 28 }
    8: begin dispose(p); new(p); q^.value := 1 end; { when 8 faults: 'q' is dangling }
    9: begin
         for i := 1 to 65536 do begin dispose(p); new(p) end;
         q^.value := 1                        { when 9 faults: 'q' is dangling }
       end;
    10: begin new(small); alias := small; dispose(small);
          alias^ := 'x' end;                  { when 10 faults: disposed on line 35 }
    11: begin new(large); stale := large; dispose(large); stale^[1] := 1 end; { when 11 faults: dangling }
    12: p^.row[kill] := 1;                    { when 12 faults: 'p' is dangling }
    13: two(p^.value, kill);                  { when 13 faults: 'p' is dangling }
    14: p^.value := kill                      { when 14 faults: 'p' is dangling }
  end
end.
