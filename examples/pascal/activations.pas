{ Each call pushes an activation record, and each return pops one. Four records of
  `factorial` are live at the deepest point, each with an `n` of its own.
  Try it with --frames=stack, then with --frames=static, which must refuse it. }
{ static frames refuse it }
program activations(output);

function factorial(n: integer): integer;
var
  smaller: integer;
begin
  if n <= 1 then
    factorial := 1
  else
  begin
    smaller := factorial(n - 1);
    factorial := n * smaller
  end
end;

begin
  writeln(factorial(4):1)         { prints: 24 }
end.
