{ The run time's fast paths, at the sizes and places where they give way to the general ones. }
{$mode objfpc}
var
  block: pbyte;
  size, i, dirty: longint;
  row: array[0..79] of byte;
  line, part: shortstring;
  numbers: file of longint;
begin
  dirty := 0;
  for size := 1 to 1100 do
    for i := 1 to 2 do
    begin
      getmem(block, size);
      inc(dirty, block[0] + block[size div 2] + block[size - 1]);
      fillchar(block^, size, 1);
      freemem(block)
    end;
  writeln(dirty);                                   { prints: 0 }

  block := nil;
  for i := 0 to 1999 do
  begin
    size := 1 + i - i div 100 * 30;
    reallocmem(block, size);
    if i mod 100 <> 0 then inc(dirty, block[size - 1]);
    if size > 1 then inc(dirty, 1 - block[size - 2]);
    block[size - 1] := 1
  end;
  writeln(dirty, ' ', memsize(block));              { prints: 0 1430 }
  freemem(block);

  line := 'abcdefghijklmnopqrstuvwxyz';
  for size := 0 to 70 do
  begin
    fillchar(row, sizeof(row), 0);
    fillchar(row[1], size, 7);
    for i := 0 to 79 do inc(dirty, ord((row[i] = 7) <> (i in [1..size])));
    part := copy(line, 1, size);
    part := copy(part, 2, size);
    for i := 1 to length(part) do inc(dirty, ord(part[i] <> line[i + 1]))
  end;
  writeln(dirty);                                   { prints: 0 }

  assign(numbers, 'numbers.dat');
  rewrite(numbers);
  for i := 0 to 9 do write(numbers, i);
  seek(numbers, 7);
  read(numbers, i);
  size := 80;
  write(numbers, size);
  writeln(i, ' ', filepos(numbers), ' ', eof(numbers));  { prints: 7 9 FALSE }
  write(numbers, size, size, size);
  seek(numbers, 10);
  truncate(numbers);
  seek(numbers, 6);
  while not eof(numbers) do begin read(numbers, i); write(i, ' ') end;
  writeln(filesize(numbers));                       { prints: 6 7 80 80 10 }
  close(numbers);
  erase(numbers)
end.
