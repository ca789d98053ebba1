{ options: --scope=dynamic --heap=refcount --stress } { options: --scope=dynamic }
program dynamicNew(output);
type link = ^cell; cell = record value: integer; next: link end;
var root: link;
procedure fill;
begin
  new(root); root^.value := 1;
  new(root^.next); root^.next^.value := 2
end;
begin
  fill;
  writeln(root^.value:1, root^.next^.value:2)   { prints: 1 2 }
end.
