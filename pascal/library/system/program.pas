{ The part of the unit `system` for the running program: its arguments and its end. }
unit system;

interface

type
  tprocedure = procedure;
  tasserterrorproc = procedure(const message, path: shortstring; line: longint; address: pointer);

var
  exitcode: longint external;
  errorcode: word external;
  erroraddr: pointer external;
  { Once it is set, a failed `assert` calls it and is no fault. }
  asserterrorproc: tasserterrorproc;

procedure halt(code: longint = 0); external;
procedure runerror(code: word = 0); external;
function paramcount: longint; external;
function paramstr(number: longint): string; external;

{ For the compiler and the other built-in units }
function strata_milliseconds(local: boolean): int64; external 'milliseconds';
procedure strata_raise(message: anytext); external 'raise';
procedure strata_fail_assertion(const message: ansistring = '');

implementation

function strata_calling_file: shortstring; external 'calling_file';
function strata_calling_line: longint; external 'calling_line';

procedure strata_fail_assertion(const message: ansistring);
begin
  if assigned(asserterrorproc) then
  begin
    asserterrorproc(message, strata_calling_file, strata_calling_line, nil);
    exit
  end;
  if message = '' then
    strata_raise('an assertion failed');
  strata_raise('an assertion failed: ' + message)
end;

end.
