program refused(output, lost);                { rejected: declare it under 'var' }
label 5;                                      { rejected: marks no statement }
const limit = 1;
type
  part = record case b: boolean of true: () end; { rejected: a variant for every value }
  clash = record char: char end;              { rejected: names a field }
  tagged = record case tag: boolean of true, false: () end;
var my_name, i: integer;                      { rejected: no '_' in a name }
    z: packed array [1..2] of boolean; t: tagged; p: ^integer; q: ^integer;
    loose: set of char; tight: packed set of char;
const late = 2;                               { rejected: one section each }
procedure shadow;
  const early = limit;
        limit = 2;                            { rejected: used its outer meaning }
begin for i := 1 to 2 do end;                 { rejected: this block's 'var' }
function never: integer; begin end;           { rejected: never assigns its result }
procedure flip(var b: boolean); forward;
procedure flip(var b: boolean); begin end;    { rejected: only the name }
begin
  for i := 1 to 2 do;                         { rejected: an inner routine changes it }
  flip(z[1]);                                 { rejected: part of a packed variable }
  flip(t.tag);                                { rejected: a tag field }
  p := q;                                     { rejected: cannot assign }
  loose := tight;                             { rejected: cannot assign }
  i := 2 * -1;                                { rejected: parentheses around a sign }
  i := trunc(1);                              { rejected: expected real }
  i := 4div 2;                                { rejected: needs a space }
  write('');                                  { rejected: no empty string }
  read(i)                                     { rejected: needs 'input' }
end.
