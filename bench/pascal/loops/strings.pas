{ A small loop for each routine on strings and on numbers as text. With no argument it lists them. }
{$mode objfpc}{$H+}
uses sysutils;
var
  total: int64;
  short, short_line: shortstring;
  long, long_line: ansistring;
  n, code: longint;
  x: double;

procedure loop_short_pos_char;
var i: longint;
begin
  for i := 1 to 4000000 do
  begin
    total := total + pos(chr(97 + i and 15), short_line)
  end
end;

procedure loop_short_pos;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    short_line[1] := chr(97 + i and 15); total := total + pos('lazy', short_line)
  end
end;

procedure loop_short_copy;
var i: longint;
begin
  for i := 1 to 5000000 do
  begin
    short := copy(short_line, 1 + i and 15, 7); total := total + ord(short[2])
  end
end;

procedure loop_short_concat;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    short := short_line + ', ' + chr(97 + i and 15); total := total + length(short)
  end
end;

procedure loop_short_insert;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    short := 'abcdefgh';
    insert('xy', short, 1 + i and 7);
    total := total + ord(short[3])
  end
end;

procedure loop_short_delete;
var i: longint;
begin
  for i := 1 to 3000000 do
  begin
    short := short_line;
    delete(short, 1 + i and 7, 3);
    total := total + ord(short[3])
  end
end;

procedure loop_short_compare;
var i: longint;
begin
  for i := 1 to 5000000 do
  begin
    short := 'the quick x';
    short[11] := chr(97 + i and 3);
    total := total + ord(short < short_line)
  end
end;

procedure loop_short_upcase;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    short := upcase(short_line); total := total + ord(short[1 + i and 15])
  end
end;

procedure loop_long_pos;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    long_line[1] := chr(97 + i and 15); total := total + pos('lazy', long_line)
  end
end;

procedure loop_long_copy;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    long := copy(long_line, 1 + i and 15, 7); total := total + ord(long[2])
  end
end;

procedure loop_long_concat;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    long := long_line + ', ' + chr(97 + i and 15); total := total + length(long)
  end
end;

procedure loop_long_append;
var i: longint;
begin
  for i := 1 to 3000000 do
  begin
    if i and 255 = 0 then long := ''; long := long + chr(97 + i and 15); inc(total)
  end
end;

procedure loop_long_insert;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    long := 'abcdefgh';
    insert('xy', long, 1 + i and 7);
    total := total + ord(long[3])
  end
end;

procedure loop_long_delete;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    long := long_line; delete(long, 1 + i and 7, 3); total := total + ord(long[3])
  end
end;

procedure loop_stringofchar;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    long := stringofchar('x', i and 31); total := total + length(long)
  end
end;

procedure loop_uppercase;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    long := uppercase(long_line); total := total + ord(long[1 + i and 15])
  end
end;

procedure loop_trim;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    long := trim('  ' + long_line + ' '); total := total + length(long)
  end
end;

procedure loop_comparetext;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    long_line[40] := chr(97 + i and 15);
    total := total + ord(comparetext(long_line, 'THE QUICK BROWN FOX') > 0)
  end
end;

procedure loop_stringreplace;
var i: longint;
begin
  for i := 1 to 200000 do
  begin
    total := total + length(stringreplace(long_line, 'o', '00', [rfreplaceall]))
  end
end;

procedure loop_str_integer;
var i: longint;
begin
  for i := 1 to 3000000 do
  begin
    str(i, short); total := total + length(short)
  end
end;

procedure loop_str_width;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    str(i:9, short); total := total + ord(short[5])
  end
end;

procedure loop_str_fixed;
var i: longint;
begin
  for i := 1 to 250000 do
  begin
    x := i / 7; str(x:0:3, short); total := total + ord(short[length(short)])
  end
end;

procedure loop_str_real;
var i: longint;
begin
  for i := 1 to 250000 do
  begin
    x := i / 8; str(x, short); total := total + ord(short[5])
  end
end;

procedure loop_val_integer;
var i: longint;
begin
  for i := 1 to 3000000 do
  begin
    short := '1234567';
    short[3] := chr(48 + i and 7);
    val(short, n, code);
    total := total + n
  end
end;

procedure loop_val_real;
var i: longint;
begin
  for i := 1 to 500000 do
  begin
    short := '1234.567';
    short[3] := chr(48 + i and 7);
    val(short, x, code);
    total := total + trunc(x)
  end
end;

procedure loop_inttostr;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    total := total + length(inttostr(i))
  end
end;

procedure loop_strtoint;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    long := '1234567'; total := total + strtoint(long)
  end
end;

procedure loop_inttohex;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    total := total + length(inttohex(i, 8))
  end
end;

procedure loop_floattostr;
var i: longint;
begin
  for i := 1 to 200000 do
  begin
    total := total + length(floattostr(i / 8))
  end
end;

procedure loop_format;
var i: longint;
begin
  for i := 1 to 200000 do
  begin
    total := total + length(format('%d: %s %.2f', [i, 'name', i / 8]))
  end
end;

{$i offer.inc}

begin
  short_line := 'the quick brown fox jumps over 13 lazy dogs'; long_line := short_line;
  offer('short_pos_char', @loop_short_pos_char);
  offer('short_pos', @loop_short_pos);
  offer('short_copy', @loop_short_copy);
  offer('short_concat', @loop_short_concat);
  offer('short_insert', @loop_short_insert);
  offer('short_delete', @loop_short_delete);
  offer('short_compare', @loop_short_compare);
  offer('short_upcase', @loop_short_upcase);
  offer('long_pos', @loop_long_pos);
  offer('long_copy', @loop_long_copy);
  offer('long_concat', @loop_long_concat);
  offer('long_append', @loop_long_append);
  offer('long_insert', @loop_long_insert);
  offer('long_delete', @loop_long_delete);
  offer('stringofchar', @loop_stringofchar);
  offer('uppercase', @loop_uppercase);
  offer('trim', @loop_trim);
  offer('comparetext', @loop_comparetext);
  offer('stringreplace', @loop_stringreplace);
  offer('str_integer', @loop_str_integer);
  offer('str_width', @loop_str_width);
  offer('str_fixed', @loop_str_fixed);
  offer('str_real', @loop_str_real);
  offer('val_integer', @loop_val_integer);
  offer('val_real', @loop_val_real);
  offer('inttostr', @loop_inttostr);
  offer('strtoint', @loop_strtoint);
  offer('inttohex', @loop_inttohex);
  offer('floattostr', @loop_floattostr);
  offer('format', @loop_format)
end.
