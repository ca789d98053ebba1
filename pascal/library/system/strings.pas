{ The part of the unit `system` for strings. }
unit system;

interface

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
function hexstr(address: pointer): string;
function octstr(value: int64; digits: byte): string;
function octstr(value: qword; digits: byte): string;
function binstr(value: int64; digits: byte): string;
function binstr(value: qword; digits: byte): string;
function strlen(characters: pchar): int64;
function strpas(characters: pchar): string;
procedure uniquestring(var characters: ansistring);

{ For the compiler and the other built-in units }
function strata_val_integer(digits: anytext; unsigned: boolean = false): int64; external 'val_integer';
function strata_val_within(digits: anytext; least, most: int64): int64; external 'val_within';
function strata_val_real(digits: anytext): extended; external 'val_real';
function strata_val_position: int64; external 'val_position';

implementation

{$push}{$Q-}{$R-}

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
function octstr(value: qword; digits: byte): string; begin result := digits_of(value, digits, 3) end;
function hexstr(address: pointer): string; begin result := digits_of(ptruint(address), 16, 4) end;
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

end.
