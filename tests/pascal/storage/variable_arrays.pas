{ static frames refuse it } { always: --stack-size=1M }
program arrays(output);
label 1;
const size = 3;
type link = ^integer;
var rounds, n: integer; fixed: array[0..size - 1, 1..2 * size] of char;
function total(var m: array[a..b: integer; c..d: integer] of real): real;
var i, j: integer; t: real;
begin t := 0; for i := a to b do for j := c to d do t := t + m[i, j]; total := t end;
function spoil(v: array[a..b: integer] of link): integer;
begin v[a] := nil; new(v[b]); v[b]^ := 0; spoil := b - a + 1 end;
procedure grid(lo, hi, n: integer);
var a, b: array[lo..hi, 1..2 * n] of real; i, j: integer;
  procedure mark; begin a[hi, high(a[hi])] := 100 end;
begin
  lo := 0;
  for i := low(a) to high(a) do for j := 1 to 2 * n do a[i, j] := 1;
  mark; b := a;
  writeln(low(a):1, high(a):2, high(a[hi]):2, total(b):6:1)
end;
procedure pointers(n: integer);
var v: array[1..n] of link; none: array[1..n - n] of text; f: array[boolean, 1..n] of text; i: integer;
begin
  for i := 1 to n do begin new(v[i]); v[i]^ := i end;
  rewrite(f[true, n]);
  writeln(spoil(v):1, v[1]^:2, v[n]^:2, high(none):2)
end;
procedure large(n: integer; jumps: boolean);
var v: array[1..n] of integer;
begin v[n] := n; if jumps then goto 1 end;
begin
  grid(-1, 1, 2);                                         { prints: -1 1 4 111.0 }
  pointers(4);                                            { prints: 4 1 4 0 }
  writeln(low(fixed):1, high(fixed):2, high(fixed[0]):2); { prints: 0 2 6 }
  rounds := 0;
1: rounds := rounds + 1;
  large(50000, false);
  if rounds < 50 then large(50000, true);
  for n := 50000 to 50050 do declare var v: array[1..n] of integer; begin v[n] := 1 end;
  writeln(rounds:1)                                       { prints: 50 }
end.
