{ options: --frames=sequential }
program fortran(output);
procedure count(first: boolean); var calls: integer;
begin if first then calls := 0; calls := calls + 1; write(calls:2) end;
procedure other; var x: integer; begin x := 99 end;
begin count(true); other; count(false); other; count(false); writeln end.   { prints: | 1 2 3| }
