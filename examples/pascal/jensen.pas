{ A `name` parameter is a thunk: its argument is worked out again, in the caller's
  environment, at each use. --stats counts the thunks evaluated. }
program jensen(output);

var
  i: integer;
  a: array [1..3] of integer;

{ Jensen's device: setting `k` changes what `term` means. }
function sum(name k: integer; last: integer; name term: integer): integer;
var
  total: integer;
begin
  total := 0;
  for k := 1 to last do
    total := total + term;
  sum := total
end;

procedure swap(name x, y: integer);
var
  held: integer;
begin
  held := x;
  x := y;
  y := held                       { `y` is a[i], and `i` has just changed }
end;

begin
  writeln(sum(i, 3, i * i):1);    { prints: 14 }

  i := 1;
  a[1] := 2;
  a[2] := 7;
  swap(i, a[i]);                  { leaves a[1] alone, and spoils a[2] }
  writeln(i:1, a[1]:2, a[2]:2)    { prints: 2 2 1 }
end.
