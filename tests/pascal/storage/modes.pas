program modes(output);
label 1;
type link = ^cell; cell = record value: integer; next: link end;
     row = array[1..3] of integer; word = packed array[1..2] of char;
var i, j: integer; a: row; p: link; r: cell; x: real; w: word;
function sum(name k: integer; lo, hi: integer; name term: real): real;
var total: real;
begin total := 0; for k := lo to hi do total := total + term; sum := total end;
procedure swap(name x, y: integer); var t: integer; begin t := x; x := y; y := t end;
procedure twice(ref n: integer); begin n := n * 2 end;
procedure both(inout m, n: integer); begin m := 1; n := 2; write(i:1, ' ') end;
procedure quit(inout n: integer); begin n := 99; goto 1 end;
procedure push(inout list: link; v: integer);
var q: link; begin new(q); q^.value := v; q^.next := list; list := q end;
procedure fill(name list: link); begin new(list); list^.value := 6 end;
procedure clear(inout v: array[lo..hi: integer] of integer);
var k: integer; begin for k := lo to hi do v[k] := 0; write(a[2]:1, ' ') end;
procedure spell(name s: word); begin writeln(s, s[2]) end;
procedure relay(name n: integer); begin twice(n); write(n:1, ' ') end;
procedure half(ref y: real); begin y := y / 2; writeln(y:3:1) end;
begin
  writeln(sum(i, 1, 4, i * i):4:1);                      { prints: 30.0 }
  a[1] := 2; a[2] := 3; a[3] := 9; i := 1;
  swap(i, a[i]); writeln(i:1, a[1]:2, a[2]:2);           { prints: 2 2 1 }
  i := 4; twice(i); twice((i)); twice(i + 1); writeln(i:1);   { prints: 8 }
  both(i, i); writeln(i:1);                              { prints: 8 2 }
  push(p, 1); push(p^.next, 2); push(p, 3);
  writeln(p^.value:1, p^.next^.value:2, p^.next^.next^.value:2);   { prints: 3 1 2 }
  fill(p^.next); writeln(p^.next^.value:1);              { prints: 6 }
  clear(a); writeln(a[2]:1);                             { prints: 1 0 }
  w := 'no'; spell('ok'); spell(w);                      { prints: okk } { prints: noo }
  relay(i); relay(i + 1); writeln(i:1);                  { prints: 4 5 4 }
  half(i); writeln(i:1);                                 { prints: 2.0 } { prints: 4 }
  j := 0;
  with p^ do begin swap(value, j); x := sum(i, 1, 2, value + next^.value) end;
  writeln(j:1, x:5:1);                                   { prints: 3 12.0 }
  quit(j);
1: writeln(j:1)                                          { prints: 3 }
end.
