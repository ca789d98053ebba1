{ The screen and the keyboard. runtime/system/screen.c draws what is written, and runtime/system/terminal.c reads keys. }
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
  mono = 7;
  c40 = co40;
  c80 = co80;
  font8x8 = 256;

type
  tcrtcoord = 1..255;

var
  { The colours of what is written next: blinking, the background in three bits, and the text in four. }
  textattr: byte external;
  screenwidth, screenheight: longint external;
  { The window's edges, from 1 }
  windminx, windminy, windmaxx, windmaxy: longword external;
  { Its corners, from 0: the row in the high byte and the column in the low. }
  windmin, windmax: word;
  { Programs for DOS set these, and nothing reads them. }
  checkbreak, checkeof, checksnow, directvideo: boolean;
  lastmode: word = co80;

procedure clrscr; external;
procedure clreol; external;
procedure insline; external;
procedure delline; external;
{ These two do nothing if asked for a place that is not there. }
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
procedure cursorbig;
procedure sound(hertz: word);
procedure nosound;
procedure delay(milliseconds: int64); external;
function keypressed: boolean;
{ An arrow or a function key gives #0, and then its code. }
function readkey: char;

implementation

procedure open_screen(var screen, keyboard: text); external;
procedure move_cursor(column, row: longint); external;
function cursor_column: longint; external;
function cursor_row: longint; external;
procedure show_cursor(isshown: boolean); external;
function has_key(var keyboard: text): boolean; external 'keypressed';
function read_key(var keyboard: text): char; external;

const
  text_bits = $0F;
  background_bits = $70;
  bright = 8;

procedure pack_corners;
begin
  windmin := byte(windminy - 1) shl 8 + byte(windminx - 1);
  windmax := byte(windmaxy - 1) shl 8 + byte(windmaxx - 1)
end;

procedure window(left, top, right, bottom: byte);
begin
  if (left < 1) or (top < 1) or (left > right) or (top > bottom) or (right > screenwidth) or
     (bottom > screenheight) then
    exit;
  windminx := left;
  windminy := top;
  windmaxx := right;
  windmaxy := bottom;
  pack_corners;
  gotoxy(1, 1)
end;

procedure gotoxy(column, row: longint);
begin
  if (column >= 1) and (row >= 1) and (windminx + column - 1 <= windmaxx) and (windminy + row - 1 <= windmaxy) then
    move_cursor(windminx + column - 1, windminy + row - 1)
end;

function wherex: longint; begin result := cursor_column - windminx + 1 end;
function wherey: longint; begin result := cursor_row - windminy + 1 end;
procedure textmode(mode: word); begin clrscr end;

procedure textcolor(colour: byte);
begin
  textattr := textattr and background_bits or colour and text_bits or blink * ord(colour > white)
end;

procedure textbackground(colour: byte);
begin
  textattr := textattr and not background_bits or colour shl 4 and background_bits
end;

procedure normvideo; begin textattr := lightgray end;
procedure highvideo; begin textattr := textattr or bright end;
procedure lowvideo; begin textattr := textattr and not (bright or blink) end;
procedure cursoron; begin show_cursor(true) end;
procedure cursoroff; begin show_cursor(false) end;
procedure cursorbig; begin show_cursor(true) end;

{ A terminal has no speaker to drive, so both are silent, as Free Pascal's are on Linux. }
procedure sound(hertz: word); begin end;
procedure nosound; begin end;

function keypressed: boolean; begin result := has_key(input) end;
function readkey: char; begin result := read_key(input) end;

begin
  open_screen(output, input);
  pack_corners
end.
