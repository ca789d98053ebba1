{ The part of the unit `system` for numbers. }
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
function swap(value: longword): longword;
function swap(value: int64): int64;
function swap(value: qword): qword;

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
function swap(value: word): word; begin result := value shl 8 or value shr 8 end;
function swap(value: smallint): smallint; begin result := swap(word(value)) end;
function swap(value: longint): longint; begin result := swap(longword(value)) end;
function swap(value: longword): longword; begin result := value shl 16 or value shr 16 end;
function swap(value: int64): int64; begin result := value shl 32 or value shr 32 end;
function swap(value: qword): qword; begin result := value shl 32 or value shr 32 end;

{$pop}

end.
