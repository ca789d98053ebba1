program types(output);
const k = 1;
type name = packed array [1..5] of char; backward = 9..1; { rejected: this subrange is empty }
  all = set of integer;                   { rejected: at most 65536 values }
  nested = file of text;                  { rejected: a file cannot hold files }
var i: integer; x: real; n: name; a: array [1..2] of integer; b: array [1..2] of integer;
    d: 0..9; c: (red, green); f, g: text;
procedure takes(var v: integer); begin end;
function twice(v: integer): integer; begin twice := 2 * v end;
procedure wants(function h(v: real): integer); begin end;
begin
  i := true;                              { rejected: cannot assign boolean to integer }
  i := i / 2;                             { rejected: use trunc or round }
  n := 'abc';                             { rejected: needs exactly 5 characters }
  a := b;                                 { rejected: types declared apart differ }
  f := g;                                 { rejected: a file cannot be copied }
  k := 2;                                 { rejected: needs a variable }
  twice := 1;                             { rejected: only a function can set its own result }
  a[x] := 1;                              { rejected: expected integer here, but found real }
  i[1] := 1;                              { rejected: 'i' is integer, not an array }
  if i then;                              { rejected: a condition that is true or false }
  if i > 0 and i < 9 then;                { rejected: put each comparison in parentheses }
  x := x div 2;                           { rejected: reals are divided with '/' }
  takes(i + 1);                           { rejected: a var parameter needs a variable }
  takes(d);                               { rejected: exactly the type integer }
  i := twice(1, 2);                       { rejected: takes 1 argument, but is given 2 }
  wants(twice);                           { rejected: differ from those of 'h' }
  writeln(c);                             { rejected: cannot write }
  writeln(i:1:2);                         { rejected: only a real takes }
  case i of 1: ; 1: end;                  { rejected: 1 is listed twice }
  for i := 1 to 2 do i := 3               { rejected: controls a 'for' loop }
end.
