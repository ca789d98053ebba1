{ Each slip has one plain repair, so the types are still checked. }
program repairs(output)                   { rejected: a ';' is missing }
var i: integer                            { rejected: a ';' is missing }
    j: integer;
begin
  i = 1;                                  { rejected: assign with ':=' }
  j := 2                                  { rejected: a ';' is missing }
  if i == 1 then j := 1;                  { rejected: did you mean '='? }
  if i = 1 then j := 1;                   { rejected: cannot stand before 'else' }
  else j := 2;
  while i < 3                             { rejected: a 'do' is missing }
    i := i + 1;
  writeln("text");                        { rejected: single quotes }
  case i of 1..3: j := 1 end;             { rejected: no range here }
  case i of 1: j := 1 else j := 2 end;    { rejected: no 'else' }
  i := 99999999999999999999;              { rejected: larger than maxint }
  j := 'x'                                { rejected: cannot assign char to integer }
end.
