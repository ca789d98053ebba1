{ More routines on strings. }
unit strutils;
{$mode objfpc}{$H+}

interface

uses
  sysutils;

const
  stdworddelims = [#0..' ', ',', '.', ';', '/', '\', ':', '''', '"', '`', '(', ')', '[', ']', '{', '}'];

function posex(wanted, within: anytext; from: int64 = 1): int64; external 'position_in';
function rpos(const wanted, within: string): int64;
function leftstr(const whole: string; count: int64): string;
function rightstr(const whole: string; count: int64): string;
function midstr(const whole: string; first, count: int64): string;
function reversestring(const whole: string): string;
function ansireversestring(const whole: string): string;
function dupestring(const part: string; count: int64): string;
function stuffstring(const whole: string; first, count: int64; const added: string): string;
function ifthen(condition: boolean; const iftrue: string; const iffalse: string = ''): string;

function replacestr(const whole, old, replacement: string): string;
function replacetext(const whole, old, replacement: string): string;
function ansireplacestr(const whole, old, replacement: string): string;
function ansireplacetext(const whole, old, replacement: string): string;
function delchars(const whole: string; unwanted: char): string;
function delspace(const whole: string): string;
function delspace1(const whole: string): string;

function containsstr(const whole, part: string): boolean;
function containstext(const whole, part: string): boolean;
function startsstr(const part, whole: string): boolean;
function endsstr(const part, whole: string): boolean;
function ansicontainsstr(const whole, part: string): boolean;
function ansicontainstext(const whole, part: string): boolean;
function ansistartsstr(const part, whole: string): boolean;
function ansistartstext(const part, whole: string): boolean;
function ansiendsstr(const part, whole: string): boolean;
function ansiendstext(const part, whole: string): boolean;
function ansiindexstr(const wanted: string; const among: array of string): longint;
function ansimatchstr(const wanted: string; const among: array of string): boolean;

function addchar(filler: char; const whole: string; width: longint): string;
function addcharr(filler: char; const whole: string; width: longint): string;
function padleft(const whole: string; width: longint): string;
function padright(const whole: string; width: longint): string;
function padcenter(const whole: string; width: longint): string;

function wordcount(const whole: string; const delimiters: tsyscharset): int64;
function extractword(number: longint; const whole: string; const delimiters: tsyscharset): string;
function extractdelimited(number: longint; const whole: string; const delimiters: tsyscharset): string;
function splitstring(const whole, delimiters: string): tstringarray;

function dec2numb(value: longint; digits, base: byte): string;
function numb2dec(const digits: string; base: byte): longint;
function hex2dec(const digits: string): longint;
function inttobin(value: int64; digits: longint): string;
function numb2usa(const digits: string): string;

function inttoroman(value: longint): string;
function romantoint(const roman: string): longint;

implementation

function rpos(const wanted, within: string): int64;
begin
  result := length(within) - length(wanted) + 1;
  while (result > 0) and (copy(within, result, length(wanted)) <> wanted) do
    dec(result);
  if (result < 0) or (wanted = '') then
    result := 0
end;

function leftstr(const whole: string; count: int64): string; begin result := sysutils.leftstr(whole, count) end;
function rightstr(const whole: string; count: int64): string; begin result := sysutils.rightstr(whole, count) end;
function midstr(const whole: string; first, count: int64): string; begin result := copy(whole, first, count) end;

function reversestring(const whole: string): string;
var
  i: int64;
begin
  setlength(result, length(whole));
  for i := 1 to length(whole) do
    result[i] := whole[length(whole) + 1 - i]
end;

function ansireversestring(const whole: string): string; begin result := reversestring(whole) end;

function dupestring(const part: string; count: int64): string;
var
  i: int64;
begin
  for i := 1 to count do
    result := result + part
end;

function stuffstring(const whole: string; first, count: int64; const added: string): string;
begin
  result := copy(whole, 1, first - 1) + added + copy(whole, first + count)
end;

function ifthen(condition: boolean; const iftrue: string; const iffalse: string): string;
begin
  if condition then
    exit(iftrue);
  result := iffalse
end;

function replacestr(const whole, old, replacement: string): string;
begin
  result := stringreplace(whole, old, replacement, [rfreplaceall])
end;

function replacetext(const whole, old, replacement: string): string;
begin
  result := stringreplace(whole, old, replacement, [rfreplaceall, rfignorecase])
end;

function ansireplacestr(const whole, old, replacement: string): string;
begin
  result := replacestr(whole, old, replacement)
end;

function ansireplacetext(const whole, old, replacement: string): string;
begin
  result := replacetext(whole, old, replacement)
end;

function delchars(const whole: string; unwanted: char): string; begin result := replacestr(whole, unwanted, '') end;
function delspace(const whole: string): string; begin result := delchars(whole, ' ') end;

function delspace1(const whole: string): string;
var
  i: int64;
begin
  for i := 1 to length(whole) do
    if (i = 1) or (whole[i] <> ' ') or (whole[i - 1] <> ' ') then
      result := result + whole[i]
end;

function containsstr(const whole, part: string): boolean; begin result := pos(part, whole) > 0 end;
function containstext(const whole, part: string): boolean; begin result := pos(upcase(part), upcase(whole)) > 0 end;
function startsstr(const part, whole: string): boolean; begin result := copy(whole, 1, length(part)) = part end;
function endsstr(const part, whole: string): boolean; begin result := rightstr(whole, length(part)) = part end;
function ansicontainsstr(const whole, part: string): boolean; begin result := containsstr(whole, part) end;
function ansicontainstext(const whole, part: string): boolean; begin result := containstext(whole, part) end;
function ansistartsstr(const part, whole: string): boolean; begin result := startsstr(part, whole) end;
function ansistartstext(const part, whole: string): boolean; begin result := startsstr(upcase(part), upcase(whole)) end;
function ansiendsstr(const part, whole: string): boolean; begin result := endsstr(part, whole) end;
function ansiendstext(const part, whole: string): boolean; begin result := endsstr(upcase(part), upcase(whole)) end;

function ansiindexstr(const wanted: string; const among: array of string): longint;
var
  i: longint;
begin
  for i := 0 to high(among) do
    if among[i] = wanted then
      exit(i);
  result := -1
end;

function ansimatchstr(const wanted: string; const among: array of string): boolean;
begin
  result := ansiindexstr(wanted, among) >= 0
end;

function addchar(filler: char; const whole: string; width: longint): string;
begin
  result := stringofchar(filler, width - length(whole)) + whole
end;

function addcharr(filler: char; const whole: string; width: longint): string;
begin
  result := whole + stringofchar(filler, width - length(whole))
end;

function padleft(const whole: string; width: longint): string; begin result := addchar(' ', whole, width) end;
function padright(const whole: string; width: longint): string; begin result := addcharr(' ', whole, width) end;

function padcenter(const whole: string; width: longint): string;
begin
  if length(whole) >= width then
    exit(whole);
  result := padright(stringofchar(' ', width div 2 - length(whole) div 2) + whole, width)
end;

function starts_word(const whole: string; index: int64; const delimiters: tsyscharset): boolean;
begin
  result := not (whole[index] in delimiters) and ((index = 1) or (whole[index - 1] in delimiters))
end;

function wordcount(const whole: string; const delimiters: tsyscharset): int64;
var
  i: int64;
begin
  result := 0;
  for i := 1 to length(whole) do
    inc(result, ord(starts_word(whole, i, delimiters)))
end;

function extractword(number: longint; const whole: string; const delimiters: tsyscharset): string;
var
  i: int64;
begin
  for i := 1 to length(whole) do
  begin
    dec(number, ord(starts_word(whole, i, delimiters)));
    if (number = 0) and not (whole[i] in delimiters) then
      result := result + whole[i]
  end
end;

function extractdelimited(number: longint; const whole: string; const delimiters: tsyscharset): string;
var
  each: char;
begin
  for each in whole do
    if each in delimiters then
      dec(number)
    else if number = 1 then
      result := result + each
end;

function splitstring(const whole, delimiters: string): tstringarray;
var
  each: char;
begin
  setlength(result, 1);
  for each in whole do
    if pos(each, delimiters) > 0 then
      setlength(result, length(result) + 1)
    else
      result[high(result)] := result[high(result)] + each
end;

const
  all_digits = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ';

function dec2numb(value: longint; digits, base: byte): string;
begin
  repeat
    result := all_digits[value mod base + 1] + result;
    value := value div base
  until value = 0;
  result := addchar('0', result, digits)
end;

function numb2dec(const digits: string; base: byte): longint;
var
  each: char;
begin
  result := 0;
  for each in digits do
    result := result * base + pos(upcase(each), all_digits) - 1
end;

function hex2dec(const digits: string): longint;
begin
  result := strtoint('$' + delchars(digits, '$'))
end;

function inttobin(value: int64; digits: longint): string;
begin
  result := binstr(value, digits)
end;

function numb2usa(const digits: string): string;
var
  position: int64;
begin
  result := digits;
  position := length(digits) - 2;
  while position > 1 do
  begin
    insert(',', result, position);
    dec(position, 3)
  end
end;

const
  numerals: array[1..13] of string[2] = ('M', 'CM', 'D', 'CD', 'C', 'XC', 'L', 'XL', 'X', 'IX', 'V', 'IV', 'I');
  worths: array[1..13] of longint = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1);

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

function romantoint(const roman: string): longint;
var
  i: longint;
  rest: string;
begin
  result := 0;
  rest := uppercase(roman);
  for i := low(numerals) to high(numerals) do
    while startsstr(numerals[i], rest) do
    begin
      inc(result, worths[i]);
      delete(rest, 1, length(numerals[i]))
    end;
  if rest <> '' then
    strata_raise(quotedstr(roman) + ' is not a Roman numeral')
end;

end.
