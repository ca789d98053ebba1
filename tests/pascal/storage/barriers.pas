{ only: collectors } { always: --heap=generational }
{ Stores that look as if their object were the newest. --stress finds a barrier that is missing. }
program barriers(output);
label 1;
type link = ^cell; cell = record value: integer; next: link end;
     large = record slots: array[1..600] of link end;
var old, p, q: link; big: ^large; pair: array[1..2] of link; i: integer;
function fresh(value: integer): link; var p: link; begin new(p); p^.value := value; fresh := p end;
procedure show(p: link); var q: link; begin new(q); new(q); write(p^.next^.value:2) end;
procedure aliased(var other: link);
begin new(p); p^.value := 3; q := p; other := old; p^.next := q end;
begin
  old := fresh(0); collect;
  new(p); p^.value := 1; q := p; p := old; p^.next := q; show(old);
  new(p); collect; p^.next := fresh(2); show(p);
  aliased(p); show(old);
  new(p); p^.value := 4; q := p; if old <> nil then p := old; p^.next := q; show(old);
  new(p);
  for i := 5 to 6 do begin p^.next := q; collect; new(q); q^.value := i end;
  show(p);
  i := 0; new(p);
1: p^.next := q; collect; new(q); i := i + 1; q^.value := 5 + i; if i < 2 then goto 1;
  show(p);
  pair[1] := old; new(pair[2]); pair[2]^.value := 7; pair[1]^.next := pair[2]; show(old);
  new(q); q^.value := 8; new(big); big^.slots[600] := q; new(p); p^.next := big^.slots[600]; show(p);
  writeln   { prints: | 1 2 3 4 5 6 7 8| }
end.
