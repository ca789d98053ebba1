program jumps(output);
label 1, 2, 3;                            { rejected: label 3 is declared but marks no statement }
procedure inner;
begin goto 2 end;                         { rejected: into the middle }
begin
  goto 1;                                 { rejected: into the middle }
  if true then begin 1: end;
  repeat 2: until true;
  goto 3;
  goto 4                                  { rejected: label 4 is not declared }
end.
