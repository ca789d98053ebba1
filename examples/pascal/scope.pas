{ Which `x` does `show` see? Static scope looks outward through the text. Dynamic
  scope looks back through the callers: by a search under --nonlocal=link (deep
  access), or in a table under --nonlocal=display (shallow access). }
{ with --scope=static prints: 1 }
{ with --scope=dynamic prints: 4 }
program scope(output);

var
  x: integer;

procedure show;
begin
  writeln(x:1)
end;

procedure inner;
var
  x: integer;
begin
  x := 4;
  show
end;

begin
  x := 1;
  inner
end.
