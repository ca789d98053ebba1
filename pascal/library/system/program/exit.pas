{ The part of the unit `system` for exit procedures. runtime/control/ending.h says when they run. }
unit system;

interface

var
  exitproc: pointer;

procedure addexitproc(added: tprocedure);

{ For the compiler }
procedure strata_run_exit_procedures;

implementation

var
  { Each procedure from addexitproc, and what exitproc held before it. }
  strata_added: array of record
    added: tprocedure;
    earlier: pointer
  end;

function strata_exit_procedure(address: pointer): tprocedure; external 'exit_procedure';

{ Stands in exitproc for the newest of them, so that they mix with those that a program chains. }
procedure strata_added_procedure;
begin
end;

procedure addexitproc(added: tprocedure);
begin
  setlength(strata_added, length(strata_added) + 1);
  strata_added[high(strata_added)].added := added;
  strata_added[high(strata_added)].earlier := exitproc;
  exitproc := @strata_added_procedure
end;

procedure strata_run_exit_procedures;
var
  next: tprocedure;
begin
  while exitproc <> nil do
  begin
    next := strata_exit_procedure(exitproc);
    exitproc := nil;
    if (next = @strata_added_procedure) and (strata_added <> nil) then
    begin
      next := strata_added[high(strata_added)].added;
      exitproc := strata_added[high(strata_added)].earlier;
      setlength(strata_added, high(strata_added))
    end;
    next()
  end
end;

end.
