{ options: --frames=static } { options: --frames=sequential }
program sizes(output);
procedure p(n: integer);
var a: array[1..n] of integer;         { rejected: the bounds of 'a' are known only on entry }
begin end;
begin p(1) end.
