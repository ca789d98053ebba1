{ `absolute` gives one piece of storage two names, as FORTRAN's EQUIVALENCE does.
  Here it shows a record's padding: `wide` must start at a multiple of 8. }
program padding(output);

var
  pair: record
    narrow: char;
    wide: integer
  end;
  bytes: array [0..15] of char absolute pair;
  i: integer;

begin
  for i := 0 to 15 do
    bytes[i] := '.';
  pair.narrow := 'n';
  pair.wide := 0;
  for i := 0 to 15 do
    if bytes[i] = chr(0) then
      write('w')
    else
      write(bytes[i]);
  writeln                         { prints: n.......wwwwwwww }
end.
