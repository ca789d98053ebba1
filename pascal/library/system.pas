{ What every Turbo Pascal program can use without naming a unit. The compiler itself declares the
  basic types, and the routines that take a value of any type. runtime/system.h has the externals. }
unit system;

interface

type
  integer = smallint;
  cardinal = longword;
  dword = longword;
  int8 = shortint;
  int16 = smallint;
  int32 = longint;
  uint8 = byte;
  uint16 = word;
  uint32 = longword;
  uint64 = qword;
  nativeint = int64;
  nativeuint = qword;
  sizeint = int64;
  sizeuint = qword;
  ptrint = int64;
  ptruint = qword;
  double = real;
  valreal = extended;
  real48 = real;
  comp = extended;
  tdatetime = real;
  ansichar = char;
  shortstring = string[255];
  rawbytestring = ansistring;
  utf8string = ansistring;
  textfile = text;
  pchar = ^char;
  pansichar = pchar;
  pbyte = ^byte;
  pshortint = ^shortint;
  pword = ^word;
  psmallint = ^smallint;
  plongint = ^longint;
  pinteger = plongint;
  plongword = ^longword;
  pcardinal = plongword;
  pdword = plongword;
  puint32 = plongword;
  pint64 = ^int64;
  pqword = ^qword;
  puint64 = pqword;
  pnativeint = pint64;
  pnativeuint = pqword;
  psingle = ^single;
  pdouble = ^real;
  pboolean = ^boolean;
  ppointer = ^pointer;
  pshortstring = ^shortstring;

const
  maxsmallint = high(smallint);
  maxint = maxsmallint;
  maxlongint = high(longint);
  pi = 3.14159265358979323846;
  lineending = #10;
  slinebreak = lineending;
  directoryseparator = '/';

var
  randseed: longword external;
  exitcode: longint external;
  filemode: byte external;
  stdout, stderr: text external;

{ The program }
procedure halt(code: longint = 0); external;
procedure runerror(code: word = 0);
function paramcount: longint; external;
function paramstr(number: longint): string; external;

{ Numbers }
function int(value: extended): extended; external 'whole_part';
function frac(value: extended): extended;
procedure randomize;
function random: extended;
function random(limit: longint): longint;
function random(limit: int64): int64;
function lo(value: byte): byte;
function lo(value: word): byte;
function lo(value: smallint): byte;
function lo(value: longint): word;
function lo(value: longword): word;
function lo(value: int64): longword;
function lo(value: qword): longword;
function hi(value: byte): byte;
function hi(value: word): byte;
function hi(value: smallint): byte;
function hi(value: longint): word;
function hi(value: longword): word;
function hi(value: int64): longword;
function hi(value: qword): longword;
function swap(value: word): word;
function swap(value: smallint): smallint;
function swap(value: longint): longint;
function swapendian(value: word): word;
function swapendian(value: smallint): smallint;
function swapendian(value: longint): longint;
function swapendian(value: longword): longword;
function swapendian(value: int64): int64;
function swapendian(value: qword): qword;
function ntobe(value: word): word;
function ntobe(value: smallint): smallint;
function ntobe(value: longint): longint;
function ntobe(value: longword): longword;
function ntobe(value: int64): int64;
function ntobe(value: qword): qword;
function beton(value: word): word;
function beton(value: smallint): smallint;
function beton(value: longint): longint;
function beton(value: longword): longword;
function beton(value: int64): int64;
function beton(value: qword): qword;
function ntole(value: word): word;
function ntole(value: smallint): smallint;
function ntole(value: longint): longint;
function ntole(value: longword): longword;
function ntole(value: int64): int64;
function ntole(value: qword): qword;
function leton(value: word): word;
function leton(value: smallint): smallint;
function leton(value: longint): longint;
function leton(value: longword): longword;
function leton(value: int64): int64;
function leton(value: qword): qword;
function popcnt(value: qword): byte;
function bsrqword(value: qword): byte;
function bsrdword(value: longword): byte;
function bsfqword(value: qword): byte;
function bsfdword(value: longword): byte;
function rolbyte(value: byte; distance: byte = 1): byte;
function rorbyte(value: byte; distance: byte = 1): byte;
function rolword(value: word; distance: byte = 1): word;
function rorword(value: word; distance: byte = 1): word;
function roldword(value: longword; distance: byte = 1): longword;
function rordword(value: longword; distance: byte = 1): longword;
function rolqword(value: qword; distance: byte = 1): qword;
function rorqword(value: qword; distance: byte = 1): qword;
function sarshortint(value: shortint; distance: byte = 1): shortint;
function sarsmallint(value: smallint; distance: byte = 1): smallint;
function sarlongint(value: longint; distance: byte = 1): longint;
function sarint64(value: int64; distance: byte = 1): int64;

{ Strings }
function pos(wanted, within: anytext; from: int64 = 1): int64; external 'position_in';
function stringofchar(character: char; count: int64): ansistring; external 'repeated';
function space(count: byte): string;
function upcase(character: char): char;
function upcase(const characters: string): string;
function upcase(const characters: ansistring): ansistring;
function lowercase(character: char): char;
function lowercase(const characters: string): string;
function lowercase(const characters: ansistring): ansistring;
function hexstr(value: int64; digits: byte): string;
function hexstr(value: qword; digits: byte): string;
function octstr(value: int64; digits: byte): string;
function binstr(value: int64; digits: byte): string;
function binstr(value: qword; digits: byte): string;
function strlen(characters: pchar): int64;
function strpas(characters: pchar): string;
procedure uniquestring(var characters: ansistring);

{ Memory }
function getmem(bytes: int64): pointer; external 'get_block';
function allocmem(bytes: int64): pointer; external 'get_block';
procedure getmem(out block: pointer; bytes: int64);
procedure freemem(block: pointer); external 'free_block';
procedure freemem(block: pointer; bytes: int64);
function reallocmem(var block: pointer; bytes: int64): pointer;
procedure fillchar(var target; count: int64; value: int64); external 'fill_bytes';
procedure fillchar(var target; count: int64; value: char); external 'fill_bytes';
procedure fillchar(var target; count: int64; value: boolean); external 'fill_bytes';
procedure fillbyte(var target; count: int64; value: byte); external 'fill_bytes';
procedure fillword(var target; count, value: int64; bytes: int64 = 2); external 'fill_words';
procedure filldword(var target; count, value: int64; bytes: int64 = 4); external 'fill_words';
procedure fillqword(var target; count, value: int64; bytes: int64 = 8); external 'fill_words';
procedure move(const source; var target; count: int64); external;
function comparebyte(const one, other; count: int64): int64; external 'compare_bytes';

{ Files }
function ioresult: word; external;
procedure assign(var f: anyfile; name: anytext); external;
procedure reset(var f: anyfile; recordsize: longint = 128); external 'open_to_read';
procedure rewrite(var f: anyfile; recordsize: longint = 128); external 'open_to_write';
procedure append(var f: text); external;
procedure close(var f: anyfile); external 'close_file';
procedure flush(var f: text); external;
procedure erase(var f: anyfile); external;
procedure rename(var f: anyfile; name: anytext); external;
procedure seek(var f: anyfile; position: int64); external;
procedure truncate(var f: anyfile); external;
function filepos(var f: anyfile): int64; external;
function filesize(var f: anyfile): int64; external;
function eof(var f: anyfile): boolean; external 'is_at_end';
function eof(var f: text): boolean; external 'text_ends';
function eof: boolean;
function eoln(var f: text): boolean; external 'line_ends';
function eoln: boolean;
function seekeof(var f: text): boolean;
function seekeof: boolean;
function seekeoln(var f: text): boolean;
function seekeoln: boolean;
procedure settextbuf(var f: text; var buffer; bytes: int64 = 0);
procedure blockread(var f: anyfile; var target; count: int64); external 'read_all_records';
procedure blockread(var f: file; var target; count: int64; var done: int64);
procedure blockread(var f: file; var target; count: int64; var done: longint);
procedure blockread(var f: file; var target; count: int64; var done: word);
procedure blockread(var f: file; var target; count: int64; var done: smallint);
function blockwrite(var f: anyfile; const source; count: int64): int64; external 'write_records';
procedure blockwrite(var f: file; const source; count: int64; var done: int64);
procedure blockwrite(var f: file; const source; count: int64; var done: longint);
procedure blockwrite(var f: file; const source; count: int64; var done: word);
procedure blockwrite(var f: file; const source; count: int64; var done: smallint);

{ For the compiler and the other built-in units }
function strata_val_integer(digits: anytext; unsigned: boolean = false): int64; external 'val_integer';
function strata_val_real(digits: anytext): extended; external 'val_real';
function strata_val_position: int64; external 'val_position';
function strata_milliseconds(local: boolean): int64; external 'milliseconds';
procedure strata_raise(message: anytext); external 'raise';
procedure strata_fail_assertion(const message: ansistring = '');

implementation

function random_bits: longword; external;
function peek(var f: text): int64; external;
function take_char(var f: text): char; external;
function resize_block(block: pointer; bytes: int64): pointer; external;
function read_records(var f: anyfile; var target; count: int64): int64; external;

procedure runerror(code: word);
begin
  writeln(stderr, 'Runtime error ', code);
  halt(code)
end;

procedure strata_fail_assertion(const message: ansistring);
begin
  if message = '' then
    strata_raise('an assertion failed');
  strata_raise('an assertion failed: ' + message)
end;

function frac(value: extended): extended;
begin
  result := value - int(value)
end;

{$push}{$Q-}{$R-}

procedure randomize;
begin
  randseed := strata_milliseconds(true)
end;

function random: extended;
begin
  result := extended(random_bits) / 4294967296
end;

function random(limit: longint): longint;
begin
  result := (int64(random_bits) * (limit + ord(limit < 0))) shr 32
end;

function random(limit: int64): int64;
begin
  result := random_bits;
  result := (result or int64(random_bits) shl 32) and high(int64);
  if limit = 0 then
    exit(0);
  result := result mod limit
end;

function lo(value: byte): byte; begin result := value and 15 end;
function lo(value: word): byte; begin result := value end;
function lo(value: smallint): byte; begin result := value end;
function lo(value: longint): word; begin result := value end;
function lo(value: longword): word; begin result := value end;
function lo(value: int64): longword; begin result := value end;
function lo(value: qword): longword; begin result := value end;
function hi(value: byte): byte; begin result := value shr 4 end;
function hi(value: word): byte; begin result := value shr 8 end;
function hi(value: smallint): byte; begin result := value shr 8 end;
function hi(value: longint): word; begin result := value shr 16 end;
function hi(value: longword): word; begin result := value shr 16 end;
function hi(value: int64): longword; begin result := value shr 32 end;
function hi(value: qword): longword; begin result := value shr 32 end;
function swap(value: word): word; begin result := rolword(value, 8) end;
function swap(value: smallint): smallint; begin result := rolword(value, 8) end;
function swap(value: longint): longint; begin result := roldword(value, 16) end;

function reversed_bytes(value: qword; count: longint): qword;
var
  i: longint;
begin
  result := 0;
  for i := 0 to count - 1 do
    result := result shl 8 or value shr (8 * i) and 255
end;

{ Every supported machine is little-endian. }
function swapendian(value: word): word; begin result := reversed_bytes(value, 2) end;
function swapendian(value: smallint): smallint; begin result := reversed_bytes(value, 2) end;
function swapendian(value: longint): longint; begin result := reversed_bytes(value, 4) end;
function swapendian(value: longword): longword; begin result := reversed_bytes(value, 4) end;
function swapendian(value: int64): int64; begin result := reversed_bytes(value, 8) end;
function swapendian(value: qword): qword; begin result := reversed_bytes(value, 8) end;
function ntobe(value: word): word; begin result := reversed_bytes(value, 2) end;
function ntobe(value: smallint): smallint; begin result := reversed_bytes(value, 2) end;
function ntobe(value: longint): longint; begin result := reversed_bytes(value, 4) end;
function ntobe(value: longword): longword; begin result := reversed_bytes(value, 4) end;
function ntobe(value: int64): int64; begin result := reversed_bytes(value, 8) end;
function ntobe(value: qword): qword; begin result := reversed_bytes(value, 8) end;
function beton(value: word): word; begin result := reversed_bytes(value, 2) end;
function beton(value: smallint): smallint; begin result := reversed_bytes(value, 2) end;
function beton(value: longint): longint; begin result := reversed_bytes(value, 4) end;
function beton(value: longword): longword; begin result := reversed_bytes(value, 4) end;
function beton(value: int64): int64; begin result := reversed_bytes(value, 8) end;
function beton(value: qword): qword; begin result := reversed_bytes(value, 8) end;
function ntole(value: word): word; begin result := value end;
function ntole(value: smallint): smallint; begin result := value end;
function ntole(value: longint): longint; begin result := value end;
function ntole(value: longword): longword; begin result := value end;
function ntole(value: int64): int64; begin result := value end;
function ntole(value: qword): qword; begin result := value end;
function leton(value: word): word; begin result := value end;
function leton(value: smallint): smallint; begin result := value end;
function leton(value: longint): longint; begin result := value end;
function leton(value: longword): longword; begin result := value end;
function leton(value: int64): int64; begin result := value end;
function leton(value: qword): qword; begin result := value end;

function popcnt(value: qword): byte;
begin
  result := 0;
  while value <> 0 do
  begin
    value := value and (value - 1);
    inc(result)
  end
end;

{ The number of the highest bit that is set, or 255. }
function bsrqword(value: qword): byte;
var
  distance: longint;
begin
  if value = 0 then
    exit(255);
  result := 0;
  distance := 32;
  repeat
    if value shr (result + distance) <> 0 then
      inc(result, distance);
    distance := distance div 2
  until distance = 0
end;

function bsrdword(value: longword): byte; begin result := bsrqword(value) end;
function bsfqword(value: qword): byte; begin result := bsrqword(value and not (value - 1)) end;
function bsfdword(value: longword): byte; begin result := bsfqword(value) end;

function rotated(value: qword; distance, width: longint): qword;
begin
  distance := distance and (width - 1);
  result := value shl distance or value shr ((width - distance) and (width - 1))
end;

function rolbyte(value: byte; distance: byte): byte; begin result := rotated(value, distance, 8) end;
function rorbyte(value: byte; distance: byte): byte; begin result := rotated(value, -distance, 8) end;
function rolword(value: word; distance: byte): word; begin result := rotated(value, distance, 16) end;
function rorword(value: word; distance: byte): word; begin result := rotated(value, -distance, 16) end;
function roldword(value: longword; distance: byte): longword; begin result := rotated(value, distance, 32) end;
function rordword(value: longword; distance: byte): longword; begin result := rotated(value, -distance, 32) end;
function rolqword(value: qword; distance: byte): qword; begin result := rotated(value, distance, 64) end;
function rorqword(value: qword; distance: byte): qword; begin result := rotated(value, -distance, 64) end;

function sarint64(value: int64; distance: byte): int64;
begin
  if value < 0 then
    exit(not (not value shr distance));
  result := value shr distance
end;

function sarshortint(value: shortint; distance: byte): shortint; begin result := sarint64(value, distance and 7) end;
function sarsmallint(value: smallint; distance: byte): smallint; begin result := sarint64(value, distance and 15) end;
function sarlongint(value: longint; distance: byte): longint; begin result := sarint64(value, distance and 31) end;

function digits_of(value: qword; count, bits: byte): string;
const
  digits = '0123456789ABCDEF';
var
  i: longint;
begin
  setlength(result, count);
  for i := count downto 1 do
  begin
    result[i] := digits[value and (1 shl bits - 1) + 1];
    value := value shr bits
  end
end;

function hexstr(value: int64; digits: byte): string; begin result := digits_of(value, digits, 4) end;
function hexstr(value: qword; digits: byte): string; begin result := digits_of(value, digits, 4) end;
function octstr(value: int64; digits: byte): string; begin result := digits_of(value, digits, 3) end;
function binstr(value: int64; digits: byte): string; begin result := digits_of(value, digits, 1) end;
function binstr(value: qword; digits: byte): string; begin result := digits_of(value, digits, 1) end;

{$pop}

function space(count: byte): string;
begin
  result := stringofchar(' ', count)
end;

function upcase(character: char): char;
begin
  result := chr(ord(character) - 32 * ord(character in ['a'..'z']))
end;

function lowercase(character: char): char;
begin
  result := chr(ord(character) + 32 * ord(character in ['A'..'Z']))
end;

function upcase(const characters: string): string;
var
  i: int64;
begin
  result := characters;
  for i := 1 to length(result) do
    result[i] := upcase(result[i])
end;

function upcase(const characters: ansistring): ansistring;
var
  i: int64;
begin
  result := characters;
  for i := 1 to length(result) do
    result[i] := upcase(result[i])
end;

function lowercase(const characters: string): string;
var
  i: int64;
begin
  result := characters;
  for i := 1 to length(result) do
    result[i] := lowercase(result[i])
end;

function lowercase(const characters: ansistring): ansistring;
var
  i: int64;
begin
  result := characters;
  for i := 1 to length(result) do
    result[i] := lowercase(result[i])
end;

function strlen(characters: pchar): int64;
begin
  result := length(characters)
end;

function strpas(characters: pchar): string;
begin
  result := characters
end;

procedure uniquestring(var characters: ansistring);
begin
  setlength(characters, length(characters))
end;

procedure getmem(out block: pointer; bytes: int64);
begin
  block := getmem(bytes)
end;

procedure freemem(block: pointer; bytes: int64);
begin
  freemem(block)
end;

function reallocmem(var block: pointer; bytes: int64): pointer;
begin
  block := resize_block(block, bytes);
  result := block
end;

function eof: boolean;
begin
  result := eof(input)
end;

function eoln: boolean;
begin
  result := eoln(input)
end;

function seekeof(var f: text): boolean;
begin
  while peek(f) in [9, 10, 13, 32] do
    take_char(f);
  result := eof(f)
end;

function seekeof: boolean;
begin
  result := seekeof(input)
end;

function seekeoln(var f: text): boolean;
begin
  while peek(f) in [9, 32] do
    take_char(f);
  result := eoln(f)
end;

function seekeoln: boolean;
begin
  result := seekeoln(input)
end;

{ Text is always buffered, so the program's own buffer goes unused. }
procedure settextbuf(var f: text; var buffer; bytes: int64);
begin
end;

procedure blockread(var f: file; var target; count: int64; var done: int64);
begin
  done := read_records(f, target, count)
end;

procedure blockread(var f: file; var target; count: int64; var done: longint);
begin
  done := read_records(f, target, count)
end;

procedure blockread(var f: file; var target; count: int64; var done: word);
begin
  done := read_records(f, target, count)
end;

procedure blockread(var f: file; var target; count: int64; var done: smallint);
begin
  done := read_records(f, target, count)
end;

procedure blockwrite(var f: file; const source; count: int64; var done: int64);
begin
  done := blockwrite(f, source, count)
end;

procedure blockwrite(var f: file; const source; count: int64; var done: longint);
begin
  done := blockwrite(f, source, count)
end;

procedure blockwrite(var f: file; const source; count: int64; var done: word);
begin
  done := blockwrite(f, source, count)
end;

procedure blockwrite(var f: file; const source; count: int64; var done: smallint);
begin
  done := blockwrite(f, source, count)
end;

end.
