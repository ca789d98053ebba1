program Files;
type Item = record key: longint; name: string[5] end;
var t: text; items: file of Item; raw: file; one: Item; line: string; long: ansistring;
  n: longint; x: real; c: char; buffer: array[1..8] of char;
begin
  assign(t, 'notes.txt'); rewrite(t); writeln(t, 12, ' ', 2.5:0:1, ' rest'); close(t);
  append(t); writeln(t, 'second'); writeln(t, '  '); close(t);
  reset(t); readln(t, n, x, line); read(t, c); readln(t, long);
  writeln(n, x:4:1, line, c, long, eof(t), seekeof(t)); { prints: 12 2.5 restsecondFALSETRUE }
  read(t, n, c); readln(t, line); writeln(n, ord(c), length(line)); { prints: 0260 }
  {$I-}
  reset(t); readln(t); read(t, n); write(ioresult, ' '); close(t); close(t); write(ioresult, ' ');
  erase(t); reset(t); writeln(ioresult, ' ', ioresult); { prints: 106 103 2 0 }
  {$I+}
  assign(items, 'items.bin'); rewrite(items);
  for n := 1 to 4 do begin one.key := n; one.name := 'item' + chr(48 + n); write(items, one) end;
  seek(items, 1); read(items, one); one.key := 20; seek(items, filepos(items) - 1); write(items, one);
  read(items, one); truncate(items); close(items); reset(items); write(filesize(items), ':');
  while not eof(items) do begin read(items, one); write(' ', one.key, one.name) end;
  writeln; { prints: 3: 1item1 20item2 3item3 }
  close(items); assign(raw, 'items.bin'); rewrite(raw, 1); buffer := 'abcdefgh'; blockwrite(raw, buffer, 6);
  seek(raw, 2); blockread(raw, buffer, 8, n); close(raw); writeln(n, buffer); { prints: 4cdefefgh }
  assign(output, 'out.txt'); rewrite(output); writeln('saved'); close(output);
  assign(input, 'out.txt'); reset(input); readln(line);
  assign(output, ''); rewrite(output); writeln(line, paramcount); { prints: saved0 }
end.
