{ --pass leaves alone the marked parameters, and those of required and spawned routines. }
{ with --pass=value prints: 1 2 1 }
{ with --pass=reference prints: 2 2 1 }
{ with --pass=value-result prints: 2 2 1 }
{ with --pass=name prints: 2 2 1 }
{ static frames refuse it }
program unmarked(output);
var a, b, c: integer; t: task;
procedure both(x: integer; var y: integer); begin x := succ(x); y := succ(y) end;
procedure spawned(x: integer); begin x := x + 1 end;
begin
  a := 1; b := 1; c := 1;
  both(a, b); t := spawn spawned(c); resume(t);
  writeln(a:1, b:2, c:2)
end.
