{ The part of the unit `system` for the running program: its arguments and its end. }
unit system;

interface

type
  tprocedure = procedure;

var
  exitcode: longint external;
  errorcode: word external;
  erroraddr: pointer external;

procedure halt(code: longint = 0); external;
procedure runerror(code: word = 0); external;
function paramcount: longint; external;
function paramstr(number: longint): string; external;

{ For the compiler and the other built-in units }
function strata_milliseconds(local: boolean): int64; external 'milliseconds';
procedure strata_raise(message: anytext); external 'raise';
procedure strata_fail_assertion(const message: ansistring = '');

implementation

procedure strata_fail_assertion(const message: ansistring);
begin
  if message = '' then
    strata_raise('an assertion failed');
  strata_raise('an assertion failed: ' + message)
end;

end.
