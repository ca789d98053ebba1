{ One deep stack. }
program deep(output);

function sum(n: integer): integer;
begin
  if n = 0 then
    sum := 0
  else
    sum := n + sum(n - 1)
end;

begin
  writeln(sum(145000):1)
end.
