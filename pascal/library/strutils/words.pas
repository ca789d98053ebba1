{ Words and fields. A run of the characters in `among` divides words, and each one of them divides fields. }
unit strutils;
{$mode objfpc}{$H+}

interface

function wordcount(const whole: string; const among: tsyscharset): int64;
function wordposition(number: longint; const whole: string; const among: tsyscharset): int64;
function extractwordpos(number: longint; const whole: string; const among: tsyscharset; out position: longint): string;
function extractword(number: longint; const whole: string; const among: tsyscharset): string;
function iswordpresent(const part, whole: string; const among: tsyscharset): boolean;
{ The word from `first` on, which then moves to the next. }
function extractsubstr(const whole: string; var first: longint; const among: tsyscharset): string;
function extractdelimited(number: longint; const whole: string; const among: tsyscharset): string;
function ansipropercase(const whole: string; const among: tsyscharset): string;
function copy2symb(const whole: string; character: char): string;
function copy2space(const whole: string): string;
function copy2symbdel(var whole: string; character: char): string;
function copy2spacedel(var whole: string): string;
{ The whole of `part` is one separator. }
function splitstring(const whole, part: string): tstringarray;
function soundex(const surname: string; first: longint = 4): string;

implementation

function starts_word(const whole: string; position: int64; const among: tsyscharset): boolean;
begin
  result := not (whole[position] in among) and ((position = 1) or (whole[position - 1] in among))
end;

function word_from(const whole: string; first: int64; const among: tsyscharset): string;
var
  past: int64;
begin
  past := first;
  while (past <= length(whole)) and not (whole[past] in among) do
    inc(past);
  result := copy(whole, first, past - first)
end;

function wordcount(const whole: string; const among: tsyscharset): int64;
var
  i: int64;
begin
  result := 0;
  for i := 1 to length(whole) do
    inc(result, ord(starts_word(whole, i, among)))
end;

function wordposition(number: longint; const whole: string; const among: tsyscharset): int64;
var
  i: int64;
begin
  for i := 1 to length(whole) do
    if starts_word(whole, i, among) then
    begin
      if number = 1 then
        exit(i);
      dec(number)
    end;
  result := 0
end;

function extractwordpos(number: longint; const whole: string; const among: tsyscharset; out position: longint): string;
begin
  position := wordposition(number, whole, among);
  if position = 0 then
    exit('');
  result := word_from(whole, position, among)
end;

function extractword(number: longint; const whole: string; const among: tsyscharset): string;
var
  position: longint;
begin
  result := extractwordpos(number, whole, among, position)
end;

function iswordpresent(const part, whole: string; const among: tsyscharset): boolean;
var
  i: int64;
begin
  for i := 1 to length(whole) do
    if starts_word(whole, i, among) and (word_from(whole, i, among) = part) then
      exit(true);
  result := false
end;

function extractsubstr(const whole: string; var first: longint; const among: tsyscharset): string;
begin
  result := word_from(whole, first, among);
  inc(first, length(result));
  while (first <= length(whole)) and (whole[first] in among) do
    inc(first)
end;

function extractdelimited(number: longint; const whole: string; const among: tsyscharset): string;
var
  each: char;
begin
  result := '';
  for each in whole do
    if each in among then
      dec(number)
    else if number = 1 then
      result := result + each
end;

function ansipropercase(const whole: string; const among: tsyscharset): string;
var
  i: int64;
  lowered: string;
begin
  lowered := lowercase(whole);
  result := lowered;
  for i := 1 to length(whole) do
    if starts_word(lowered, i, among) then
      result[i] := upcase(result[i])
end;

function copy2symb(const whole: string; character: char): string; begin result := word_from(whole, 1, [character]) end;
function copy2space(const whole: string): string; begin result := copy2symb(whole, ' ') end;

function copy2symbdel(var whole: string; character: char): string;
begin
  result := copy2symb(whole, character);
  delete(whole, 1, length(result) + 1)
end;

function copy2spacedel(var whole: string): string; begin result := copy2symbdel(whole, ' ') end;

function splitstring(const whole, part: string): tstringarray;
var
  parts: array[0..0] of string;
begin
  parts[0] := part;
  result := whole.split(parts)
end;

{ Consonants that sound alike have one digit. A vowel keeps two such apart, and H, W and Y do not. }
function soundex(const surname: string; first: longint): string;
const
  sounds = '0123012-02245501262301-2-2';
var
  i: int64;
  sound, last: char;
begin
  result := upcase(copy(surname, 1, 1));
  last := '0';
  for i := 2 to length(surname) do
  begin
    sound := '0';
    if upcase(surname[i]) in ['A'..'Z'] then
      sound := sounds[ord(upcase(surname[i])) - ord('A') + 1];
    if not (sound in ['0', '-', last]) then
      result := result + sound;
    if sound <> '-' then
      last := sound
  end;
  result := addcharr('0', copy(result, 1, first), first)
end;

end.
