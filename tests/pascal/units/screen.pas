{ test_units.py runs it in a terminal, types three keys and compares the screens. }
uses crt;
var
  i, x, y: integer;
begin
  textmode(co80);
  clrscr;
  for i := 0 to 15 do
  begin
    textcolor(i);
    textbackground((i + 1) mod 8);
    write(i:3)
  end;
  normvideo;
  writeln;
  highvideo; write('high'); lowvideo; write('low'); normvideo;
  for i := 3 to 8 do
  begin
    gotoxy(i, i);
    write('row ', i, ' is long')
  end;
  gotoxy(10, 4); clreol;
  gotoxy(1, 5); insline;
  gotoxy(1, 7); delline;
  window(40, 10, 49, 12);
  textbackground(blue);
  clrscr;
  for i := 1 to 4 do
    writeln('line ', i);
  write('this wraps around');
  x := wherex; y := wherey;
  window(1, 1, 80, 25);
  normvideo;
  cursoroff; cursorbig; cursoron;
  sound(440); delay(1); nosound;
  gotoxy(1, 15);
  x := 100 * x + wherex; y := 100 * y + wherey;
  writeln(x, ' ', y, ' ', textattr, ' ', windmin, ' ', windmax, ' ', keypressed);
  write('keys:');
  for i := 1 to 4 do
    write(' ', ord(readkey));
  write(' finished');
  readkey
end.
