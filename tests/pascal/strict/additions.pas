program additions(output);
type w = weak ^integer;                { rejected: 'weak' is an addition }
var n: integer;
    m: integer absolute n;             { rejected: 'absolute' is an addition }
procedure p(name x: integer);          { rejected: 'name' is an addition }
begin
  declare var y: integer; begin end;   { rejected: 'declare' is an addition }
  collect                              { rejected: 'collect' is not declared }
end;
begin end.
