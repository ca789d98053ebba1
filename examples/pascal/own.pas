{ An `own` variable has a local's scope and a global's life. It lies in the static
  area, starts at zero, and keeps its value from one call to the next. }
program retained(output);

function ticket: integer;
own
  issued: integer;
begin
  issued := issued + 1;
  ticket := issued
end;

begin
  writeln(ticket:1);              { prints: 1 }
  writeln(ticket:1);              { prints: 2 }
  writeln(ticket:1)               { prints: 3 }
end.
