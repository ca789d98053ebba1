{ Strings made from parts of others. }
unit strutils;
{$mode objfpc}{$H+}

interface

function leftstr(const whole: string; count: int64): string;
function rightstr(const whole: string; count: int64): string;
function midstr(const whole: string; position, count: int64): string;
function ansileftstr(const whole: string; count: int64): string;
function ansirightstr(const whole: string; count: int64): string;
function ansimidstr(const whole: string; position, count: int64): string;
function reversestring(const whole: string): string;
function ansireversestring(const whole: string): string;
function dupestring(const part: string; count: int64): string;
function stuffstring(const whole: string; first, limit: int64; const part: string): string;
function ifthen(condition: boolean; const iftrue: string; const iffalse: string = ''): string; overload;
function randomfrom(const parts: array of string): string; overload;
function addchar(filler: char; const whole: string; width: longint): string;
function addcharr(filler: char; const whole: string; width: longint): string;
function padleft(const whole: string; width: longint): string;
function padright(const whole: string; width: longint): string;
function padcenter(const whole: string; width: longint): string;

implementation

function leftstr(const whole: string; count: int64): string; begin result := sysutils.leftstr(whole, count) end;
function rightstr(const whole: string; count: int64): string; begin result := sysutils.rightstr(whole, count) end;
function midstr(const whole: string; position, count: int64): string; begin result := copy(whole, position, count) end;
function ansileftstr(const whole: string; count: int64): string; begin result := leftstr(whole, count) end;
function ansirightstr(const whole: string; count: int64): string; begin result := rightstr(whole, count) end;

function ansimidstr(const whole: string; position, count: int64): string;
begin
  result := copy(whole, position, count)
end;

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
  result := '';
  for i := 1 to count do
    result := result + part
end;

function stuffstring(const whole: string; first, limit: int64; const part: string): string;
begin
  result := copy(whole, 1, first - 1) + part + copy(whole, first + limit)
end;

function ifthen(condition: boolean; const iftrue: string; const iffalse: string): string;
begin
  if condition then
    exit(iftrue);
  result := iffalse
end;

function randomfrom(const parts: array of string): string;
begin
  if length(parts) = 0 then
    exit('');
  result := parts[random(length(parts))]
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

end.
