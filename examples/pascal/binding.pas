{ Under dynamic scope, a routine that is passed sees the names that are live where it
  is called (shallow binding), or where it was passed (deep binding). }
{ with --scope=static prints: 1 }
{ with --scope=dynamic --binding=shallow prints: 3 }
{ with --scope=dynamic --binding=deep prints: 2 }
program binding(output);

var
  x: integer;

procedure show;
begin
  writeln(x:1)
end;

procedure call(procedure p);
var
  x: integer;
begin
  x := 3;
  p
end;

procedure pass;
var
  x: integer;
begin
  x := 2;
  call(show)
end;

begin
  x := 1;
  pass
end.
