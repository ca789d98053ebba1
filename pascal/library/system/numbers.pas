{ The part of the unit `system` for numbers and their bits. }
unit system;

interface

var
  randseed: longword external;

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

implementation

function random_bits: longword; external;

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

{$pop}

end.
