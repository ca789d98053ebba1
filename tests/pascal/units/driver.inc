{ What each driver of unit_driver.py starts with. A value travels as its bytes in hexadecimal. }
type
  tbuffer = array[0..511] of char;
  twidebuffer = array[0..255] of widechar;

var
  answer: ansistring;

function taken: ansistring;
var
  line: ansistring;
  i: longint;
begin
  readln(line);
  setlength(result, length(line) div 2);
  for i := 1 to length(result) do
    result[i] := chr(16 * pos(line[2 * i - 1], '123456789abcdef') + pos(line[2 * i], '123456789abcdef'))
end;

procedure take(var target);
var
  bytes: ansistring;
begin
  bytes := taken;
  if bytes <> '' then
    move(bytes[1], target, length(bytes))
end;

procedure take_buffer(var target);
begin
  fillchar(target, sizeof(tbuffer), 0);
  take(target)
end;

function taken_wide: unicodestring;
var
  bytes: ansistring;
  i: longint;
begin
  bytes := taken;
  setlength(result, length(bytes) div 2);
  for i := 1 to length(result) do
    result[i] := widechar(ord(bytes[2 * i - 1]) + 256 * ord(bytes[2 * i]))
end;

function taken_count: longint;
begin
  readln(result)
end;

{ 0 is the default; 1 is German, and 2 American. }
function taken_settings: tformatsettings;
var
  choice: byte;
begin
  take(choice);
  result := defaultformatsettings;
  with result do
    if choice = 1 then
    begin
      decimalseparator := ',';
      thousandseparator := '.';
      dateseparator := '.';
      shortdateformat := 'dd/mm/yyyy';
      longmonthnames[3] := 'Maerz';
      currencystring := 'EUR';
      currencyformat := 3;
      negcurrformat := 8
    end
    else if choice = 2 then
    begin
      dateseparator := '/';
      shortdateformat := 'm/d/yy';
      longtimeformat := 'h:nn:ss am/pm';
      currencyformat := 0;
      negcurrformat := 0
    end
end;

procedure show_text(const characters: ansistring);
var
  each: char;
begin
  for each in characters do
    answer := answer + hexstr(ord(each), 2)
end;

procedure show(const source; count: longint);
var
  bytes: ansistring;
begin
  setlength(bytes, count);
  move(source, bytes[1], count);
  show_text(bytes)
end;

procedure show_wide(const characters: unicodestring);
var
  i: longint;
begin
  for i := 1 to length(characters) do
    show_text(chr(ord(characters[i]) and 255) + chr(ord(characters[i]) shr 8))
end;

procedure show_pointed(characters: pchar);
begin
  if characters = nil then
    show_text('nil')
  else
    show_text('^' + ansistring(characters))
end;

procedure mark(character: char);
begin
  answer := answer + character
end;
