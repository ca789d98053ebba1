{ Many short activations. }
program calls(output);

function fibonacci(n: integer): integer;
begin
  if n < 2 then
    fibonacci := n
  else
    fibonacci := fibonacci(n - 1) + fibonacci(n - 2)
end;

begin
  writeln(fibonacci(24):1)
end.
