{ Static frames take this: no routine that can be passed to `first` calls it. }
program calls(output);
procedure first(procedure p); var x: integer; begin x := 1; p; write(x:2) end;
procedure second(procedure p); var x: integer; begin x := 2; p; write(x:2) end;
procedure relay(procedure q(procedure r); procedure s); var x: integer; begin x := 5; q(s); write(x:2) end;
procedure leaf; var x: array[1..9] of integer; i: integer; begin for i := 1 to 9 do x[i] := 7; write(x[9]:2) end;
procedure middle; var x: integer; begin x := 3; relay(second, leaf); write(x:2) end;
begin first(middle); writeln end.   { prints: | 7 2 5 3 1| }
