{ Each character xor that of a key, which repeats. The encoded form is hexadecimal. }
unit strutils;
{$mode objfpc}{$H+}

interface

function xorstring(const key, whole: shortstring): shortstring;
function xorencode(const key, whole: string): string;
function xordecode(const key, hexadecimal: string): string;

implementation

function with_key(const key, whole: string): string;
var
  i: int64;
begin
  result := whole;
  if key <> '' then
    for i := 1 to length(whole) do
      result[i] := chr(ord(whole[i]) xor ord(key[(i - 1) mod length(key) + 1]))
end;

function xorstring(const key, whole: shortstring): shortstring; begin result := with_key(key, whole) end;

function xorencode(const key, whole: string): string;
var
  each: char;
begin
  result := '';
  for each in with_key(key, whole) do
    result := result + lowercase(hexstr(ord(each), 2))
end;

function xordecode(const key, hexadecimal: string): string;
var
  i: int64;
begin
  setlength(result, length(hexadecimal) div 2);
  for i := 1 to length(result) do
    result[i] := chr(strtointdef('$' + copy(hexadecimal, 2 * i - 1, 2), ord(' ')));
  result := with_key(key, result)
end;

end.
