{ A computed set is defined, whatever lay on the stack where it is built. }
program computed(output);
type digits = set of 0..127;
var low, high: digits; found: integer;

procedure spoil(depth: integer);
var unset: array [1..500] of integer;
begin
  if depth > 0 then spoil(depth - 1);
  unset[1] := depth
end;

procedure count(members: digits);
begin
  if 2 in members then found := found + 1
end;

procedure pass(depth: integer);
begin
  if depth > 0 then pass(depth - 1);
  count(low + high)
end;

begin
  low := [2]; high := [100]; found := 0;
  spoil(50);
  pass(500);
  writeln(found:1) { prints: 501 }
end.
