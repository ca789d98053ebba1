program names(output);
type point = record across, down: integer end;
  loop = record inner: loop end;          { rejected: cannot contain itself }
  link = ^nod;                            { rejected: 'nod' is not declared }
var counter: integer; p: point; l: link;
    counter: real;                        { rejected: already declared, on line 5 }
    big: longint;                         { rejected: belongs to Turbo Pascal }
    n: intger;                            { rejected: did you mean 'integer'? }
procedure promised; forward;              { rejected: has no body }
begin
  total := 1;                             { rejected: 'total' is not declared }
  total := total + n + l^.anything + big;
  writln(1);                              { rejected: did you mean 'writeln'? }
  p.acros := 1;                           { rejected: no field 'acros'; did you mean 'across'? }
  with p do dwon := 2;                    { rejected: did you mean 'down'? }
  with missing do field := 1;             { rejected: 'missing' is not declared }
  p.down := point;                        { rejected: 'point' is a type }
  p;                                      { rejected: 'p' is a variable, but a procedure is needed }
  p.down := promised                      { rejected: is a procedure, but a value is needed }
end.
