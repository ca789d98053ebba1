program files(output, spare);
type entry = record key: integer; tag: char end;
var f: file of entry; t, spare: text; e: entry; many: array [1..2000] of file of integer;
    i, n, total: integer; x, y: real; c: char; owner: ^text;
begin
  rewrite(f); writeln(eof(f));                    { prints: | true| }
  for i := 1 to 20000 do begin f^.key := i; f^.tag := 'k'; put(f) end;
  reset(f); total := 0;
  while not eof(f) do begin read(f, e); total := total + e.key end;
  reset(f); get(f);
  writeln(total:1, f^.key:2);                     { prints: 200010000 2 }
  rewrite(t); writeln(t, ' -12 +3.5e2 7x'); writeln(t); write(t, 'open');
  reset(t); read(t, n, x, y, c);
  writeln(n:1, x:6:1, y:4:1, c:2, eoln(t), ord(t^):3); { prints: -12 350.0 7.0 x true 32 }
  readln(t); write(eoln(t)); readln(t);
  while not eoln(t) do begin write(t^); get(t) end;
  read(t, c); writeln(ord(c):3, eof(t));          { prints: | trueopen 32 true| }
  rewrite(t); writeln(t, 'a'); reset(t);
  t^ := 'x'; write(t^); get(t); t^ := 'y'; write(t^);
  reset(t); write(t^); get(t); writeln(ord(t^):3); { prints: xya 32 }
  rewrite(spare);
  for i := 1 to 30000 do writeln(spare, i:1);
  reset(spare); total := 0;
  while not eof(spare) do begin readln(spare, n); total := total + n end;
  writeln(total:1);                               { prints: 450015000 }
  for i := 1 to 2000 do begin rewrite(many[i]); write(many[i], i, -i); reset(many[i]) end;
  read(many[1999], n, x); writeln(n:1, x:8:1);    { prints: 1999 -1999.0 }
  new(owner); rewrite(owner^); write(owner^, 'a'); page(owner^); reset(owner^);
  readln(owner^); writeln(ord(owner^^):1); dispose(owner) { prints: 12 }
end.
