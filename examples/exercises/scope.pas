{ What does this print under static scope, and under dynamic scope with each kind of binding? }
program scope(output);
var margin: integer;

procedure indent;
begin
  writeln(margin:1)
end;

procedure quote(procedure line);
var margin: integer;
begin
  margin := 8;
  line
end;

procedure chapter;
var margin: integer;
begin
  margin := 4;
  quote(indent)
end;

begin
  margin := 0;
  chapter
end.
