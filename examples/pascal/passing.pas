{ One call, four answers. --pass chooses the mode of every unmarked parameter. }
{ with --pass=value prints: 2 }
{ with --pass=reference prints: 8 }
{ with --pass=value-result prints: 7 }
{ with --pass=name prints: 9 }
program passing(output);

var
  a, b: integer;

procedure p(x, y, z: integer);
begin
  y := y + 1;                     { by reference or name, this changes `z` too }
  z := z + x                      { by name, `x` is a + b as they are now }
end;

begin
  a := 2;
  b := 3;
  p(a + b, a, a);
  writeln(a:1)
end.
