program syntax(output);
var a: array [1..] of integer;            { rejected: expected a value }
    to: integer;                          { rejected: 'to' is a reserved word }
    i: integer;
procedure p(a: array [1..9] of integer);  { rejected: needs a name }
begin end;
begin
  i := (1 + ;                             { rejected: expected a value, but found ';' }
  writeln('open);                         { rejected: no closing quote }
  if i > then begin i := 1; i := 2 end else i := 3; { rejected: expected a value }
  i := 1 $ 2;                             { rejected: can stand only in a string }
  for i := 1 until 9 do i := 2;           { rejected: 'to' or 'downto' }
  writeln(i i);                           { rejected: expected ',' or ')' }
  i := 2
end.
