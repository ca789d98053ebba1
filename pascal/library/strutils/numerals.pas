{ Numbers in other notations. }
unit strutils;
{$mode objfpc}{$H+}

interface

function dec2numb(value: longint; places, radix: byte): string;
function numb2dec(const figures: string; radix: byte): longint;
function hex2dec(const hexadecimal: string): longint;
function hex2dec64(const hexadecimal: string): int64;
function inttobin(value: int64; width: longint): string;
function inttobin(value: longint; width: longint): string;
{ With a blank between each `number` digits. }
function inttobin(value: longint; width, number: longint): string;
procedure bintohex(source, target: pchar; bytes: longint);
{ Gives how many bytes it made, which is less than `bytes` if it met something other than digits. }
function hextobin(hexadecimal, target: pchar; bytes: longint): longint;
function numb2usa(const decimal: string): string;
function inttoroman(value: longint): string;
function tryromantoint(const roman: string; out value: longint): boolean;
function romantoint(const roman: string): longint;
function romantointdef(const roman: string; default: longint = 0): longint;

implementation

const
  all_digits = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ';
  numerals: array[1..13] of string[2] = ('M', 'CM', 'D', 'CD', 'C', 'XC', 'L', 'XL', 'X', 'IX', 'V', 'IV', 'I');
  worths: array[1..13] of longint = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1);

function dec2numb(value: longint; places, radix: byte): string;
begin
  if (radix < 2) or (radix > length(all_digits)) then
    strata_raise(format('dec2numb needs a base from 2 to 36, not %d', [radix]));
  if value < 0 then
    exit('');
  result := '';
  repeat
    result := all_digits[value mod radix + 1] + result;
    value := value div radix
  until value = 0;
  result := addchar('0', result, places)
end;

function numb2dec(const figures: string; radix: byte): longint;
var
  each: char;
  total: int64 = 0;
begin
  for each in figures do
  begin
    total := total * radix + pos(upcase(each), all_digits) - 1;
    if (pos(upcase(each), copy(all_digits, 1, radix)) = 0) or (total > high(longword)) then
      strata_refuse(figures, format('a number of 32 bits in base %d', [radix]))
  end;
  result := longint(total)
end;

function with_dollar(const hexadecimal: string): string;
begin
  result := stringofchar('$', ord(copy(hexadecimal, 1, 1) <> '$')) + hexadecimal
end;

function hex2dec(const hexadecimal: string): longint; begin result := strtoint(with_dollar(hexadecimal)) end;
function hex2dec64(const hexadecimal: string): int64; begin result := strtoint64(with_dollar(hexadecimal)) end;

function inttobin(value: int64; width: longint): string;
begin
  result := addchar('0', rightstr(binstr(value, 64), width), width)
end;

function inttobin(value: longint; width: longint): string; begin result := inttobin(int64(longword(value)), width) end;

function inttobin(value: longint; width, number: longint): string;
var
  position: int64;
begin
  result := rightstr(inttobin(value, width), 32);
  position := length(result) - number;
  while (number > 0) and (position > 0) do
  begin
    insert(' ', result, position + 1);
    dec(position, number)
  end
end;

procedure bintohex(source, target: pchar; bytes: longint);
var
  i: longint;
begin
  for i := 0 to 2 * bytes - 1 do
    target[i] := hexstr(ord(source[i div 2]), 2)[i mod 2 + 1]
end;

function hextobin(hexadecimal, target: pchar; bytes: longint): longint;
const
  digits = ['0'..'9', 'a'..'f', 'A'..'F'];
begin
  result := 0;
  while (result < bytes) and (hexadecimal[2 * result] in digits) and (hexadecimal[2 * result + 1] in digits) do
  begin
    target[result] := chr(hex2dec(hexadecimal[2 * result] + hexadecimal[2 * result + 1]));
    inc(result)
  end
end;

function numb2usa(const decimal: string): string;
var
  position: int64;
begin
  result := decimal;
  position := length(decimal) - 2;
  while position > 1 + ord(leftstr(decimal, 1) = '-') do
  begin
    insert(',', result, position);
    dec(position, 3)
  end
end;

function inttoroman(value: longint): string;
var
  i: longint;
begin
  result := '';
  for i := low(numerals) to high(numerals) do
  begin
    result := result + dupestring(numerals[i], value div worths[i]);
    value := value mod worths[i]
  end
end;

{ Takes the numeral of that number up to `most` times, and gives its worth. }
function take_numeral(var rest: string; number, most: longint): longint;
begin
  result := 0;
  while (result div worths[number] < most) and startsstr(numerals[number], rest) do
  begin
    inc(result, worths[number]);
    delete(rest, 1, length(numerals[number]))
  end
end;

{ After the thousands, each decimal digit is a nine, a four, or perhaps a five and then ones. There may be
  four ones, as on a clock's face. }
function tryromantoint(const roman: string; out value: longint): boolean;
const
  nines = [2, 6, 10];
var
  rest: string;
  nine, digit: longint;
begin
  rest := uppercase(roman);
  value := take_numeral(rest, 1, 1000000);
  for nine in nines do
  begin
    digit := take_numeral(rest, nine, 1);
    if digit = 0 then
      digit := take_numeral(rest, nine + 2, 1);
    if digit = 0 then
    begin
      digit := take_numeral(rest, nine + 1, 1);
      inc(digit, take_numeral(rest, nine + 3, 4))
    end;
    inc(value, digit)
  end;
  result := rest = ''
end;

function romantoint(const roman: string): longint;
begin
  if not tryromantoint(roman, result) then
    strata_refuse(roman, 'a Roman numeral')
end;

function romantointdef(const roman: string; default: longint): longint;
begin
  if not tryromantoint(roman, result) then
    result := default
end;

end.
