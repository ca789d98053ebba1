{ The screen and the keyboard, through ANSI escape sequences. As in Free Pascal, none is written
  where the output is no terminal. }
unit crt;
{$mode objfpc}

interface

const
  black = 0;
  blue = 1;
  green = 2;
  cyan = 3;
  red = 4;
  magenta = 5;
  brown = 6;
  lightgray = 7;
  darkgray = 8;
  lightblue = 9;
  lightgreen = 10;
  lightcyan = 11;
  lightred = 12;
  lightmagenta = 13;
  yellow = 14;
  white = 15;
  blink = 128;
  bw40 = 0;
  co40 = 1;
  bw80 = 2;
  co80 = 3;
  c40 = co40;
  c80 = co80;
  font8x8 = 256;
  lastmode = co80;

var
  { The colours last chosen. Assigning to it does not change those on the screen. }
  textattr: byte = lightgray;
  { The window's corners, from 0: the row in the high byte and the column in the low. }
  windmin: word = 0;
  windmax: word = 24 shl 8 + 79;
  { Programs for DOS set these, and nothing reads them. }
  checkbreak, checkeof, checksnow, directvideo: boolean;

procedure clrscr;
procedure clreol;
procedure insline;
procedure delline;
{ It moves the origin of gotoxy. Text does not wrap or scroll at its edges. }
procedure window(left, top, right, bottom: byte);
procedure gotoxy(column, row: longint);
function wherex: longint;
function wherey: longint;
procedure textmode(mode: word);
procedure textcolor(colour: byte);
procedure textbackground(colour: byte);
procedure normvideo;
procedure highvideo;
procedure lowvideo;
procedure cursoron;
procedure cursoroff;
procedure sound(hertz: word);
procedure nosound;
procedure delay(milliseconds: int64); external 'sleep';
function keypressed: boolean;
function readkey: char;

implementation

function is_terminal: boolean; external;
function has_key(var keyboard: text): boolean; external 'keypressed';
function read_key(var keyboard: text): char; external;

var
  { Where gotoxy last went. It stands for the cursor where there is no terminal to ask. }
  last_column: longint = 1;
  last_row: longint = 1;

procedure send(const sequence: string);
begin
  if is_terminal then
    write(#27'[', sequence)
end;

function decimal(number: longint): string;
begin
  str(number, result)
end;

{ The two count their primary colours in opposite orders. }
function ansi_colour(colour: byte): longint;
begin
  result := colour and 2 or (colour and 1) shl 2 or (colour and 4) shr 2
end;

procedure clrscr; begin send('2J'); send('H') end;
procedure clreol; begin send('K') end;
procedure insline; begin send('L') end;
procedure delline; begin send('M') end;
procedure normvideo; begin textattr := lightgray; send('0m') end;
procedure highvideo; begin send('1m') end;
procedure lowvideo; begin send('22m') end;
procedure cursoron; begin send('?25h') end;
procedure cursoroff; begin send('?25l') end;

procedure gotoxy(column, row: longint);
begin
  last_column := column;
  last_row := row;
  send(decimal(hi(windmin) + row) + ';' + decimal(lo(windmin) + column) + 'H')
end;

procedure window(left, top, right, bottom: byte);
begin
  if (left < 1) or (top < 1) or (left > right) or (top > bottom) then
    exit;
  windmin := (top - 1) shl 8 + left - 1;
  windmax := (bottom - 1) shl 8 + right - 1;
  gotoxy(1, 1)
end;

function number_before(ending: char): longint;
var
  key: char;
begin
  result := 0;
  repeat
    key := readkey;
    if key in ['0'..'9'] then
      result := result * 10 + ord(key) - ord('0')
  until (key = ending) or (key = #26)
end;

procedure ask_position;
begin
  if not is_terminal then
    exit;
  send('6n');
  last_row := number_before(';') - hi(windmin);
  last_column := number_before('R') - lo(windmin)
end;

function wherex: longint; begin ask_position; result := last_column end;
function wherey: longint; begin ask_position; result := last_row end;

procedure textmode(mode: word);
begin
  normvideo;
  clrscr
end;

procedure textcolor(colour: byte);
begin
  textattr := textattr and $70 or colour and $8F;
  send(decimal(30 + 60 * ord(colour and 8 <> 0) + ansi_colour(colour)) + 'm')
end;

procedure textbackground(colour: byte);
begin
  textattr := textattr and $8F or (colour and 7) shl 4;
  send(decimal(40 + ansi_colour(colour)) + 'm')
end;

{ A terminal has no speaker to drive, so both are silent, as Free Pascal's are on Linux. }
procedure sound(hertz: word); begin end;
procedure nosound; begin end;

function keypressed: boolean;
begin
  result := has_key(input)
end;

function readkey: char;
begin
  result := read_key(input)
end;

finalization
  normvideo
end.
