{ static frames refuse it }
program tasks(output);
type link = ^node; node = record key: integer; left, right: link end;
     word = packed array[1..2] of char;
var t, u: task; item, i: integer; tree: link;
procedure produce(n: integer); var i: integer;
begin for i := 1 to n do begin item := i; suspend end end;
procedure insert(var p: link; key: integer);
begin
  if p = nil then begin new(p); p^.key := key end
  else if key < p^.key then insert(p^.left, key) else insert(p^.right, key)
end;
procedure walk(p: link);
begin if p <> nil then with p^ do begin walk(left); item := key; suspend; walk(right) end end;
function ticker(step: integer): task;
var count: integer;
  procedure run(tag: word);
  label 1;
    procedure tick; begin count := count + step; write(tag, count:1, ' '); suspend; goto 1 end;
  begin 1: tick end;
begin count := 0; ticker := spawn run('t:') end;
procedure outer; var inner: task;
begin inner := spawn produce(2); resume(inner); collect; suspend; resume(inner); write(item:2) end;
begin
  t := spawn produce(3); writeln(finished(t));       { prints: false }
  resume(t);
  while not finished(t) do begin write(item:2); resume(t) end;
  writeln;                                           { prints: | 1 2 3| }
  for i := 1 to 6 do insert(tree, i * 5 mod 7);
  t := spawn walk(tree); tree := nil; resume(t);
  while not finished(t) do begin write(item:2); collect; resume(t) end;
  writeln;                                           { prints: | 1 2 3 4 5 6| }
  t := ticker(1); u := ticker(10); collect;
  resume(t); resume(u); resume(t); resume(u);
  writeln;                                           { prints: |t:1 t:10 t:2 t:20 | }
  t := spawn outer; resume(t); resume(t); writeln(finished(t))   { prints: | 2 true| }
end.
