{ Letter case and blanks of wide strings, which would lose characters as strings of bytes. }
unit sysutils;
{$mode objfpc}{$H+}

interface

{ These two change only the letters of ASCII. }
function uppercase(const whole: unicodestring): unicodestring;
function lowercase(const whole: unicodestring): unicodestring; overload;
function trimleft(const whole: unicodestring): unicodestring;
function trimright(const whole: unicodestring): unicodestring;
function trim(const whole: unicodestring): unicodestring;
function wideuppercase(const whole: unicodestring): unicodestring;
function widelowercase(const whole: unicodestring): unicodestring;
function unicodeuppercase(const whole: unicodestring): unicodestring;
function unicodelowercase(const whole: unicodestring): unicodestring;

implementation

function shifted(const whole: unicodestring; const among: tsyscharset; distance: longint): unicodestring;
var
  i: int64;
begin
  result := whole;
  for i := 1 to length(whole) do
    if whole[i] in among then
      result[i] := widechar(ord(whole[i]) + distance)
end;

function uppercase(const whole: unicodestring): unicodestring; begin result := shifted(whole, ['a'..'z'], -32) end;
function lowercase(const whole: unicodestring): unicodestring; begin result := shifted(whole, ['A'..'Z'], 32) end;

function trimleft(const whole: unicodestring): unicodestring;
var
  first: int64 = 1;
begin
  while (first <= length(whole)) and (whole[first] <= ' ') do
    inc(first);
  result := strata_wide_copy(whole, first, length(whole))
end;

function trimright(const whole: unicodestring): unicodestring;
var
  last: int64;
begin
  last := length(whole);
  while (last > 0) and (whole[last] <= ' ') do
    dec(last);
  result := strata_wide_copy(whole, 1, last)
end;

function trim(const whole: unicodestring): unicodestring; begin result := trimleft(trimright(whole)) end;

function wideuppercase(const whole: unicodestring): unicodestring; begin result := upcase(whole) end;
function widelowercase(const whole: unicodestring): unicodestring; begin result := system.lowercase(whole) end;
function unicodeuppercase(const whole: unicodestring): unicodestring; begin result := upcase(whole) end;
function unicodelowercase(const whole: unicodestring): unicodestring; begin result := system.lowercase(whole) end;

end.
