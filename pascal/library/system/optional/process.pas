{ The part of the unit `system` for the process, and its arguments as C has them. }
unit system;

interface

function getprocessid: qword; external;
function argc: longint;
function argv: ppchar;

implementation

var
  strata_arguments: array of ansistring;
  strata_argument_starts: array of pchar;

function strata_argument(number: longint): ansistring; external 'paramstr';

function argc: longint; begin result := paramcount + 1 end;

function argv: ppchar;
var
  i: longint;
begin
  if strata_argument_starts = nil then
  begin
    setlength(strata_arguments, argc);
    setlength(strata_argument_starts, argc + 1);
    for i := 0 to paramcount do
    begin
      strata_arguments[i] := strata_argument(i);
      strata_argument_starts[i] := pchar(strata_arguments[i])
    end
  end;
  result := @strata_argument_starts[0]
end;

end.
