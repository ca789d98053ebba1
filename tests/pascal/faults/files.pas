program files(input, output, unnamed);
var which, n: integer; x: real; c: char; d: 0..9; t, unnamed: text; f: file of integer;
procedure holding(which: integer);
begin
  rewrite(t);
  case which of
    10: write(t, 'twelve'); 11: write(t, '-'); 12: write(t, '99999999999999999999');
    13: write(t, '  '); 14: write(t, '1e'); 15: write(t, '1e999'); 16: write(t, '12')
  end;
  reset(t)
end;
begin
  read(which);
  if which >= 10 then holding(which);
  case which of
    0: writeln('clean');                          { prints: clean }
    1: write(t, 'x');                             { when 1 faults: not open for writing }
    2: read(f, n);                                { when 2 faults: not open for reading }
    3: reset(f);                                  { when 3 faults: never written; call rewrite first }
    4: reset(unnamed);                            { when 4 faults: name the file to read as an argument }
    5: begin rewrite(f); reset(f); get(f) end;    { when 5 faults: past the end of the file }
    6: begin rewrite(f); reset(f); put(f) end;    { when 6 faults: not open for writing }
    7: begin readln; read(c) end;                 { when 7 faults: past the end of the file }
    8: if eof(t) then;                            { when 8 faults: not open for reading }
    9: rewrite(input);                            { when 9 faults: standard input cannot be written }
    10: read(t, n);                               { when 10 faults: expected an integer to read, but found 'twelve' }
    11: read(t, n);                               { when 11 faults: its digits are missing }
    12: read(t, n);                               { when 12 faults: beyond maxint }
    13: read(t, x);                               { when 13 faults: reached the end of the file }
    14: read(t, x);                               { when 14 faults: the exponent of a real }
    15: read(t, x);                               { when 15 faults: too large for a real }
    16: read(t, d)                                { when 16 faults: value 12 is outside the range 0..9 }
  end
end.
