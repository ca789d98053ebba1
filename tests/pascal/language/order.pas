{ Operands and arguments go left to right, and a value comes before its target. }
program order(output);
type word4 = packed array [1..4] of char;
var n: integer; a: array [1..3] of integer; w: word4; s: set of 1..9;
function bump: integer;
begin n := n + 1; w := 'gone'; s := [9]; bump := n end;
procedure show(x, y, z: integer);
begin writeln(x:1, y:2, z:2) end;
procedure both(text: word4; k: integer);
begin writeln(text, k:2) end;
procedure put7(var x: integer; k: integer);
begin x := 7 end;
begin
  n := 1; show(n, bump, n);                 { prints: 1 2 2 }
  n := 1; writeln(n + bump * 10 + n:1);     { prints: 23 }
  n := 1; a[1] := 0; a[2] := 0; a[3] := 0;
  a[n] := bump; show(a[1], a[2], a[3]);     { prints: 0 2 0 }
  a[bump] := n; show(a[1], a[2], a[3]);     { prints: 0 2 2 }
  n := 1; put7(a[n], bump); show(a[1], a[2], a[3]); { prints: 7 2 2 }
  w := 'here'; n := 1; both(w, bump);       { prints: here 2 }
  n := 1; s := [1]; writeln(s + [bump] = [1, 2]); { prints: | true| }
  n := 0;
  if (n <> 0) and (10 div n > 1) then writeln('no');
  if (n = 0) or (bump > 0) then writeln(n:1); { prints: 0 }
  n := 1; writeln(n:bump)                   { prints: | 1| }
end.
