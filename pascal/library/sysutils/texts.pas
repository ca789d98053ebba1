{ Letter case, blanks, parts and order of strings. Only the letters of ASCII have a case. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function ansipos(part, whole: anytext; from: int64 = 1): int64; external 'position_in';
function uppercase(const whole: string): string;
function ansiuppercase(const whole: string): string;
function ansilowercase(const whole: string): string;
function trim(const whole: string): string;
function trimleft(const whole: string): string;
function trimright(const whole: string): string;
function leftstr(const whole: string; count: int64): string;
function rightstr(const whole: string; count: int64): string;
procedure appendstr(var whole: string; const part: string);
function charinset(character: char; const among: tsyscharset): boolean;
function isdelimiter(const separators, whole: string; position: int64): boolean;
function lastdelimiter(const separators, whole: string): int64;

function comparestr(const one, other: string): longint;
function comparetext(const one, other: string): longint;
function ansicomparestr(const one, other: string): longint;
function ansicomparetext(const one, other: string): longint;
function samestr(const one, other: string): boolean;
function sametext(const one, other: string): boolean;
function ansisamestr(const one, other: string): boolean;
function ansisametext(const one, other: string): boolean;
function comparemem(one, other: pointer; count: int64): boolean;

implementation

function uppercase(const whole: string): string; begin result := upcase(whole) end;
function ansiuppercase(const whole: string): string; begin result := upcase(whole) end;
function ansilowercase(const whole: string): string; begin result := lowercase(whole) end;
function trim(const whole: string): string; begin result := trimleft(trimright(whole)) end;

function trimleft(const whole: string): string;
var
  first: int64;
begin
  first := 1;
  while (first <= length(whole)) and (whole[first] <= ' ') do
    inc(first);
  if first = 1 then
    exit(whole);
  result := copy(whole, first)
end;

function trimright(const whole: string): string;
var
  last: int64;
begin
  last := length(whole);
  while (last > 0) and (whole[last] <= ' ') do
    dec(last);
  if last = length(whole) then
    exit(whole);
  result := copy(whole, 1, last)
end;

function leftstr(const whole: string; count: int64): string; begin result := copy(whole, 1, count) end;

function rightstr(const whole: string; count: int64): string;
begin
  result := copy(whole, length(whole) - count + 1, count)
end;

procedure appendstr(var whole: string; const part: string); begin whole := whole + part end;
function charinset(character: char; const among: tsyscharset): boolean; begin result := character in among end;

function isdelimiter(const separators, whole: string; position: int64): boolean;
begin
  result := (position >= 1) and (position <= length(whole)) and (pos(whole[position], separators) > 0)
end;

function lastdelimiter(const separators, whole: string): int64;
begin
  result := length(whole);
  while (result > 0) and (pos(whole[result], separators) = 0) do
    dec(result)
end;

function comparestr(const one, other: string): longint; begin result := ord(one > other) - ord(one < other) end;

{ The difference of the first characters that differ, as in Free Pascal. }
function difference_of(const one, other: string): longint;
var
  i: int64;
begin
  i := 1;
  while (i <= length(one)) and (i <= length(other)) do
  begin
    if one[i] <> other[i] then
      exit(ord(one[i]) - ord(other[i]));
    inc(i)
  end;
  result := comparestr(one, other)
end;

function comparetext(const one, other: string): longint; begin result := difference_of(upcase(one), upcase(other)) end;
function ansicomparestr(const one, other: string): longint; begin result := comparestr(one, other) end;

function ansicomparetext(const one, other: string): longint;
begin
  result := comparestr(lowercase(one), lowercase(other))
end;

function samestr(const one, other: string): boolean; begin result := one = other end;
function sametext(const one, other: string): boolean; begin result := upcase(one) = upcase(other) end;
function ansisamestr(const one, other: string): boolean; begin result := one = other end;
function ansisametext(const one, other: string): boolean; begin result := sametext(one, other) end;

function comparemem(one, other: pointer; count: int64): boolean;
begin
  result := (one = other) or (comparebyte(one^, other^, count) = 0)
end;

end.
