{ A goto out of a routine ends every activation between it and its label at once.
  Their records are popped, their files closed and their unique objects released. }
{ static frames refuse it }
program jump(output);

label 1;

procedure search(depth: integer);
var
  scratch: unique ^integer;
begin
  new(scratch);
  if depth < 3 then
    search(depth + 1);
  writeln(liveobjects:1);         { prints: 3 }
  goto 1
end;

begin
  search(1);
1:
  writeln(liveobjects:1)          { prints: 0 }
end.
