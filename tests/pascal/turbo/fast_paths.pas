{ The run time's fast paths, at the sizes and places where they give way to the general ones. }
{$mode objfpc}
var
  block: pbyte;
  size, i, dirty: longint;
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
