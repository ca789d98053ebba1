{ A run-time error of the program's own. }
procedure say_end;
begin
  writeln(exitcode, ' end');
  erroraddr := nil
end;

begin
  addexitproc(@say_end);
  runerror(200)
end.
