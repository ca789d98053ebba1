{ always: --scope=dynamic }
program kinds(output);
label 9;
type link = ^cell; cell = record value: integer; next: link end;
var x: integer; p: link; a: array[1..3] of integer;
procedure bump; begin x := x + 1 end;
procedure grow; var q: link; begin new(q); q^.value := x; q^.next := p; p := q end;
procedure byVar(var x: integer); begin grow; bump end;
procedure byName(name x: integer); begin bump; bump end;
procedure byResult(inout x: integer); begin bump end;
procedure retained; own x: integer; begin bump; write(x:2) end;
procedure shadow(name y: integer); var x: integer; begin x := 100; writeln(y:1) end;
procedure local; var p: link; begin grow; grow; writeln(p^.next^.value:1) end;
procedure sums(var v: array[lo..hi: integer] of integer);
  function last: integer; begin last := v[hi] end;
begin writeln(last:1) end;
procedure leave; var x: integer; begin x := 50; goto 9 end;
begin
  x := 1; new(p); p^.value := 10; byVar(p^.value);
  writeln(p^.value:1, ' ', p^.next^.value:1);       { prints: 10 11 }
  a[1] := 5; byName(a[x]); byResult(a[1]);
  writeln(a[1]:1, ' ', x:1);                        { prints: 8 1 }
  retained; retained; writeln;                      { prints: | 1 2| }
  shadow(x + 1);                                    { prints: 2 }
  local;                                            { prints: 1 }
  a[3] := 33; sums(a);                              { prints: 33 }
  declare var x: integer; begin x := 7; bump; writeln(x:1) end;   { prints: 8 }
  leave;
9: bump; writeln(x:1)                               { prints: 2 }
end.
