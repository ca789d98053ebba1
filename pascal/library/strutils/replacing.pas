{ Replacing and removing parts of a string. }
unit strutils;
{$mode objfpc}{$H+}

interface

function replacestr(const whole, part, replacement: string): string;
function replacetext(const whole, part, replacement: string): string;
function ansireplacestr(const whole, part, replacement: string): string;
function ansireplacetext(const whole, part, replacement: string): string;
function stringsreplace(const whole: string; const parts, replacements: array of string; flags: treplaceflags): string;
function delchars(const whole: string; character: char): string;
function delspace(const whole: string): string;
function delspace1(const whole: string): string;
function tab2space(const whole: string; number: byte): string;
function trimleftset(const whole: string; const among: tsyscharset): string;
function trimrightset(const whole: string; const among: tsyscharset): string;
function trimset(const whole: string; const among: tsyscharset): string;
procedure removeleadingchars(var whole: string; const among: tsyscharset);
procedure removetrailingchars(var whole: string; const among: tsyscharset);
procedure removepadchars(var whole: string; const among: tsyscharset);

implementation

function replacestr(const whole, part, replacement: string): string;
begin
  result := stringreplace(whole, part, replacement, [rfreplaceall])
end;

function replacetext(const whole, part, replacement: string): string;
begin
  result := stringreplace(whole, part, replacement, [rfreplaceall, rfignorecase])
end;

function ansireplacestr(const whole, part, replacement: string): string;
begin
  result := replacestr(whole, part, replacement)
end;

function ansireplacetext(const whole, part, replacement: string): string;
begin
  result := replacetext(whole, part, replacement)
end;

{ The first of the parts that starts there, or -1. }
function part_at(const whole: string; position: int64; const parts: array of string; ignorescase: boolean): longint;
var
  i: longint;
  here: string;
begin
  for i := 0 to high(parts) do
  begin
    here := copy(whole, position, length(parts[i]));
    if (here <> '') and ((here = parts[i]) or ignorescase and sametext(here, parts[i])) then
      exit(i)
  end;
  result := -1
end;

function stringsreplace(const whole: string; const parts, replacements: array of string; flags: treplaceflags): string;
var
  next: int64 = 1;
  found: longint;
begin
  if length(parts) <> length(replacements) then
    strata_raise(format('stringsreplace was given %d strings to replace, but %d to put in their place',
                        [length(parts), length(replacements)]));
  result := '';
  while next <= length(whole) do
  begin
    found := part_at(whole, next, parts, rfignorecase in flags);
    if found < 0 then
    begin
      result := result + whole[next];
      inc(next);
      continue
    end;
    result := result + replacements[found];
    inc(next, length(parts[found]));
    if not (rfreplaceall in flags) then
      break
  end;
  result := result + copy(whole, next)
end;

function delchars(const whole: string; character: char): string; begin result := replacestr(whole, character, '') end;
function delspace(const whole: string): string; begin result := delchars(whole, ' ') end;

function delspace1(const whole: string): string;
var
  i: int64;
begin
  result := '';
  for i := 1 to length(whole) do
    if (i = 1) or (whole[i] <> ' ') or (whole[i - 1] <> ' ') then
      result := result + whole[i]
end;

function tab2space(const whole: string; number: byte): string;
begin
  result := replacestr(whole, #9, stringofchar(' ', number + ord(number = 0)))
end;

function trimleftset(const whole: string; const among: tsyscharset): string;
var
  first: int64 = 1;
begin
  while (first <= length(whole)) and (whole[first] in among) do
    inc(first);
  result := copy(whole, first)
end;

function trimrightset(const whole: string; const among: tsyscharset): string;
var
  last: int64;
begin
  last := length(whole);
  while (last > 0) and (whole[last] in among) do
    dec(last);
  result := copy(whole, 1, last)
end;

function trimset(const whole: string; const among: tsyscharset): string;
begin
  result := trimleftset(trimrightset(whole, among), among)
end;

procedure removeleadingchars(var whole: string; const among: tsyscharset); begin whole := trimleftset(whole, among) end;

procedure removetrailingchars(var whole: string; const among: tsyscharset);
begin
  whole := trimrightset(whole, among)
end;

procedure removepadchars(var whole: string; const among: tsyscharset); begin whole := trimset(whole, among) end;

end.
