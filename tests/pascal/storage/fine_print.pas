{ static frames refuse it }
program finePrint(output);
type small = 1..9; link = ^integer; getter = reference to function: integer;
     holder = record owner: unique ^integer end;
var s: small; n: integer; a: array[1..2] of integer;
    g: getter; w: weak ^integer; t: task; h: holder; inout, unique, ref: integer;
procedure bump(ref k: integer); begin k := k + 1 end;
procedure copied(inout k: integer); begin k := k + 1 end;
procedure moved(inout k: integer); begin n := 2; k := 50 end;
function next: integer; begin n := n + 1; next := n end;
procedure three(x, y, z: integer); begin writeln(x:1, y:2, z:2) end;
procedure often(name k: integer); begin writeln(k:1, k:2, k:2) end;
function keeper: getter;
var mine: unique ^integer;
  function get: integer; begin get := mine^ end;
begin new(mine); mine^ := 42; w := mine; keeper := @get end;
procedure borrow(var k: integer); begin k := k + 1 end;
function starts: boolean; var p: link; r: record q: link end; begin starts := (p = nil) and (r.q = nil) end;
procedure snapshot(k: integer); begin writeln(k:1) end;
begin
  { An argument that a var parameter would refuse is an expression. }
  s := 1; n := 1;
  bump(s); copied(s); copied((n));
  writeln(s:1, n:2);                                     { prints: 1 1 }
  { inout takes the address at the call. }
  a[1] := 0; a[2] := 0; moved(a[n]); writeln(a[1]:1, a[2]:2);   { prints: 50 0 }
  n := 0; three(next, next, next);                       { prints: 1 2 3 }
  often(next);                                           { prints: 4 5 6 }
  { An assignment evaluates its value before its target. }
  n := 0; a[next] := next; writeln(a[2]:1);              { prints: 1 }
  { A unique pointer in a closure's record lasts as long as the record. }
  g := keeper; collect; writeln(g():1, w <> nil);        { prints: 42 true }
  new(h.owner); h.owner^ := 1; borrow(h.owner^); h.owner := h.owner;
  writeln(h.owner^:1, starts);                           { prints: 2 true }
  { A task's arguments are those at its spawn. }
  n := 7; t := spawn snapshot(n); n := 8; resume(t);     { prints: 7 }
  inout := 1; unique := 2; ref := 3; writeln(inout + unique + ref:1)   { prints: 6 }
end.
