{ Letter case, blanks, parts and order of strings. Only the letters of ASCII have a case, except in the
  routines named `ansi...` of a program that uses cwstring. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function ansipos(const part, whole: string): int64;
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
function comparememrange(one, other: pointer; count: int64): longint;
function bytesof(const whole: string): tbytes;

implementation

function ansipos(const part, whole: string): int64; begin result := pos(part, whole) end;
function uppercase(const whole: string): string; begin result := upcase(whole) end;

function ansiuppercase(const whole: string): string;
begin
  if strata_bytes_are_utf8 then
    exit(utf8encode(upcase(utf8decode(whole))));
  result := upcase(whole)
end;

function ansilowercase(const whole: string): string;
begin
  if strata_bytes_are_utf8 then
    exit(utf8encode(system.lowercase(utf8decode(whole))));
  result := lowercase(whole)
end;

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

function compare_folded(one, other: anytext; toupper: boolean): longint; external;

{ The difference of the first characters that differ, as in Free Pascal. }
function comparestr(const one, other: string): longint;
var
  i: int64 = 1;
begin
  while (i <= length(one)) and (i <= length(other)) do
  begin
    result := ord(one[i]) - ord(other[i]);
    if result <> 0 then
      exit;
    inc(i)
  end;
  result := ord(length(one) > length(other)) - ord(length(one) < length(other))
end;

function comparetext(const one, other: string): longint; begin result := compare_folded(one, other, true) end;
function ansicomparestr(const one, other: string): longint; begin result := ord(one > other) - ord(one < other) end;

function ansicomparetext(const one, other: string): longint;
begin
  if strata_bytes_are_utf8 then
    exit(ansicomparestr(ansilowercase(one), ansilowercase(other)));
  result := compare_folded(one, other, false);
  result := ord(result > 0) - ord(result < 0)
end;

function samestr(const one, other: string): boolean; begin result := one = other end;

function sametext(const one, other: string): boolean;
begin
  result := (length(one) = length(other)) and (comparetext(one, other) = 0)
end;

function ansisamestr(const one, other: string): boolean; begin result := one = other end;
function ansisametext(const one, other: string): boolean; begin result := ansicomparetext(one, other) = 0 end;

function comparemem(one, other: pointer; count: int64): boolean;
begin
  result := (one = other) or (comparebyte(one^, other^, count) = 0)
end;

function comparememrange(one, other: pointer; count: int64): longint;
begin
  if one = other then
    exit(0);
  result := comparebyte(one^, other^, count)
end;

function bytesof(const whole: string): tbytes;
var
  i: int64;
begin
  setlength(result, length(whole));
  for i := 1 to length(whole) do
    result[i - 1] := ord(whole[i])
end;

end.
