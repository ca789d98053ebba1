{ The part of the unit `system` that makes a string from characters that lie elsewhere. }
unit system;

interface

procedure setstring(out whole: ansistring; source: pchar; bytes: int64);
procedure setstring(out whole: shortstring; source: pchar; bytes: int64);

implementation

{ With nil for `source`, it only sets the length. }
procedure setstring(out whole: ansistring; source: pchar; bytes: int64);
var
  made: ansistring;
  i: int64;
begin
  setlength(made, bytes * ord(bytes > 0));
  if source <> nil then
    for i := 1 to bytes do
      made[i] := source[i - 1];
  whole := made
end;

procedure setstring(out whole: shortstring; source: pchar; bytes: int64);
var
  made: ansistring;
begin
  if bytes > high(whole) then
    bytes := high(whole);
  setstring(made, source, bytes);
  whole := made
end;

end.
