program flushes(output);
var zero: integer;
begin
  zero := 0;
  writeln('before');       { prints: before }
  writeln(1 div zero)      { faults: division by zero }
end.
