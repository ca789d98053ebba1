{ Each statement allocates while something refers into the heap. }
program moving(output);
label 1;
type link = ^cell;
     cell = record
       value: integer; next: link; many: array[1..70] of link;
       case kind: boolean of true: (other: link); false: (number: integer)
     end;
     holder = record f: file of link; log: text end;
var p, q: link; copy: cell; h: ^holder; cells: file of cell; table: array[1..3] of record a: char; b: link end;
function fresh(value: integer): link; var p: link; begin new(p); p^.value := value; fresh := p end;
function churn: integer; var i: integer; p: link; begin for i := 1 to 3 do new(p); collect; churn := 1 end;
procedure change(var n: integer); begin n := n + churn; n := n + churn end;
procedure attach(var next: link); begin next := fresh(churn + 4) end;
function add(a, b: link; c: cell): integer; begin add := churn + a^.value + b^.value + c.next^.value end;
procedure spread(var v: array[lo..hi: integer] of link);
var i: integer; begin for i := lo to hi do v[i] := fresh(i) end;
procedure orphan(var n: integer); begin q := nil; n := churn; n := n + churn; write(n:1) end;
procedure escape(r: link); begin r^.value := churn; goto 1 end;
begin
  p := fresh(1); change(p^.value); attach(p^.next);
  writeln(p^.value:1, p^.next^.value:2);                 { prints: 3 5 }
  with p^, next^ do begin value := value + churn; p := fresh(churn); writeln(value:1) end;  { prints: 6 }
  p^.next := fresh(7); p^.other := fresh(8); p^.kind := false; p^.number := 1; copy := p^;
  writeln(add(fresh(10), fresh(20), p^):1, copy.other^.value:2);   { prints: 38 8 }
  spread(p^.many); p^.many[churn + 68] := p^.many[churn + 69];
  writeln(p^.many[69]^.value:1, p = p^.many[churn]);     { prints: 70false }
  table[3].b := fresh(9); q := fresh(0); orphan(q^.value);
  writeln(table[3].b^.value:2);                          { prints: 2 9 }
  new(h); rewrite(h^.f); h^.f^ := fresh(11); change(h^.f^^.value); put(h^.f); write(h^.f, fresh(12));
  rewrite(h^.log); writeln(h^.log, churn:1, churn:2);
  reset(h^.f); change(h^.f^^.value); read(h^.f, p, q);
  writeln(p^.value:1, q^.value:3, eof(h^.f));            { prints: 15 12 true }
  rewrite(cells); write(cells, copy); copy.next := nil; reset(cells); collect; read(cells, copy);
  writeln(copy.next^.value:1);                           { prints: 7 }
  p^.next := p; p := p^.next; copy.next := fresh(1); p^ := copy.next^;
  with q^ do escape(q);
1: writeln(churn + q^.value + p^.value:1)                { prints: 3 }
end.
