program conformant(output);
type vector = array [3..5] of integer;
var v, w: vector; m: array [1..2, 'a'..'c'] of real; i: integer; c: char;
function sum(var a: array [lo..hi: integer] of integer): integer;
  var i, total: integer;
  procedure add(k: integer); begin total := total + a[k] end;
begin
  total := 0;
  for i := lo to hi do add(i);
  sum := total
end;
procedure clobber(a: array [lo..hi: integer] of integer);
begin a[lo] := 0; writeln(sum(a):1) end;
procedure assign(var a, b: array [lo..hi: integer] of integer);
begin a := b end;
procedure show(var g: array [r1..r2: integer; c1..c2: char] of real);
begin g[r1] := g[r2]; writeln(r1:1, r2:2, c1:2, c2:2, g[r1, c2]:5:1) end;
procedure say(s: packed array [lo..hi: integer] of char);
  var i: integer;
begin for i := hi downto lo do write(s[i]); writeln end;
procedure apply(function f(var a: array [l..h: integer] of integer): integer);
begin writeln(f(w):1) end;
begin
  for i := 3 to 5 do v[i] := i;
  clobber(v);                    { prints: 9 }
  writeln(sum(v):1);             { prints: 12 }
  assign(w, v); apply(sum);      { prints: 12 }
  for i := 1 to 2 do for c := 'a' to 'c' do m[i, c] := i * 10 + ord(c) - ord('a');
  show(m);                       { prints: 1 2 a c 22.0 }
  say('stressed')                { prints: desserts }
end.
