{ Draw the stack the third time that line 9 is about to run. For each field, say who makes room
  for it and who writes it. How many records are on the stack at most? }
program stack(output);

function choose(n, k: integer): integer;
var left: integer;
begin
  if (k = 0) or (k = n) then
    choose := 1
  else
  begin
    left := choose(n - 1, k - 1);
    choose := left + choose(n - 1, k)
  end
end;

begin
  writeln(choose(4, 2):1)
end.
