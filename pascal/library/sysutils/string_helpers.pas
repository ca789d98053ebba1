{ The type helpers of strings: the compiler turns `whole.name(...)` into `helper_name(whole, ...)`. Their
  positions count from 0. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function helper_length(const whole: string): int64;
function helper_isempty(const whole: string): boolean;
function helper_equals(const one, other: string): boolean;
function helper_toupper(const whole: string): string;
function helper_tolower(const whole: string): string;
function helper_toupperinvariant(const whole: string): string;
function helper_tolowerinvariant(const whole: string): string;
function helper_quotedstring(const whole: string; quote: char = ''''): string;
function helper_trim(const whole: string): string;
function helper_trimleft(const whole: string): string;
function helper_trimright(const whole: string): string;
function helper_trim(const whole: string; const characters: array of char): string;
function helper_trimleft(const whole: string; const characters: array of char): string;
function helper_trimright(const whole: string; const characters: array of char): string;
function helper_contains(const whole, part: string): boolean;
function helper_countchar(const whole: string; character: char): int64;
function helper_indexof(const whole, part: string; offset: int64 = 0): int64;
function helper_indexofany(const whole: string; const characters: array of char; offset: int64 = 0): int64;
function helper_lastindexof(const whole, part: string): int64;
function helper_startswith(const whole, part: string; ignorescase: boolean = false): boolean;
function helper_endswith(const whole, part: string; ignorescase: boolean = false): boolean;
function helper_substring(const whole: string; offset: int64; count: int64 = maxlongint): string;
function helper_remove(const whole: string; offset: int64; count: int64 = maxlongint): string;
{ Alone among these, it changes the string itself. }
function helper_insert(var whole: string; offset: int64; const part: string): string;
function helper_replace(const whole, part, replacement: string): string;
function helper_replace(const whole, part, replacement: string; flags: treplaceflags): string;
function helper_padleft(const whole: string; width: int64; filler: char = ' '): string;
function helper_padright(const whole: string; width: int64; filler: char = ' '): string;
function helper_tochararray(const whole: string): tchararray;
{ It takes no notice of `whole`. }
function helper_join(const whole, part: string; const pieces: array of string): string;

implementation

function set_of(const characters: array of char): tsyscharset;
var
  each: char;
begin
  result := [];
  for each in characters do
    include(result, each)
end;

function helper_length(const whole: string): int64; begin result := length(whole) end;
function helper_isempty(const whole: string): boolean; begin result := whole = '' end;
function helper_equals(const one, other: string): boolean; begin result := one = other end;
function helper_toupper(const whole: string): string; begin result := uppercase(whole) end;
function helper_tolower(const whole: string): string; begin result := lowercase(whole) end;
function helper_toupperinvariant(const whole: string): string; begin result := uppercase(whole) end;
function helper_tolowerinvariant(const whole: string): string; begin result := lowercase(whole) end;

function helper_quotedstring(const whole: string; quote: char = ''''): string;
begin
  result := ansiquotedstr(whole, quote)
end;

function helper_trim(const whole: string): string; begin result := trim(whole) end;
function helper_trimleft(const whole: string): string; begin result := trimleft(whole) end;
function helper_trimright(const whole: string): string; begin result := trimright(whole) end;

function helper_trim(const whole: string; const characters: array of char): string;
begin
  result := helper_trimleft(helper_trimright(whole, characters), characters)
end;

function helper_trimleft(const whole: string; const characters: array of char): string;
var
  unwanted: tsyscharset;
  first: int64 = 1;
begin
  unwanted := set_of(characters);
  while (first <= length(whole)) and (whole[first] in unwanted) do
    inc(first);
  result := copy(whole, first)
end;

function helper_trimright(const whole: string; const characters: array of char): string;
var
  unwanted: tsyscharset;
  last: int64;
begin
  unwanted := set_of(characters);
  last := length(whole);
  while (last > 0) and (whole[last] in unwanted) do
    dec(last);
  result := copy(whole, 1, last)
end;

function helper_contains(const whole, part: string): boolean; begin result := pos(part, whole) > 0 end;

function helper_countchar(const whole: string; character: char): int64;
var
  each: char;
begin
  result := 0;
  for each in whole do
    inc(result, ord(each = character))
end;

function helper_indexof(const whole, part: string; offset: int64): int64;
begin
  result := pos(part, whole, offset + 1) - 1
end;

function helper_indexofany(const whole: string; const characters: array of char; offset: int64): int64;
var
  wanted: tsyscharset;
begin
  wanted := set_of(characters);
  result := offset;
  while (result < length(whole)) and not (whole[result + 1] in wanted) do
    inc(result);
  if result >= length(whole) then
    result := -1
end;

function helper_lastindexof(const whole, part: string): int64;
begin
  if (part = '') or (length(part) > length(whole)) then
    exit(-1);
  result := length(whole) - length(part);
  while (result >= 0) and (copy(whole, result + 1, length(part)) <> part) do
    dec(result)
end;

function are_alike(const one, other: string; ignorescase: boolean): boolean;
begin
  result := (one = other) or ignorescase and sametext(one, other)
end;

function helper_startswith(const whole, part: string; ignorescase: boolean): boolean;
begin
  result := are_alike(leftstr(whole, length(part)), part, ignorescase)
end;

function helper_endswith(const whole, part: string; ignorescase: boolean): boolean;
begin
  result := are_alike(rightstr(whole, length(part)), part, ignorescase)
end;

function helper_substring(const whole: string; offset: int64; count: int64): string;
begin
  result := copy(whole, offset + 1, count)
end;

function helper_remove(const whole: string; offset: int64; count: int64): string;
begin
  result := whole;
  delete(result, offset + 1, count)
end;

function helper_insert(var whole: string; offset: int64; const part: string): string;
begin
  insert(part, whole, offset + 1);
  result := whole
end;

function helper_replace(const whole, part, replacement: string): string;
begin
  result := stringreplace(whole, part, replacement, [rfreplaceall])
end;

function helper_replace(const whole, part, replacement: string; flags: treplaceflags): string;
begin
  result := stringreplace(whole, part, replacement, flags)
end;

function helper_padleft(const whole: string; width: int64; filler: char): string;
begin
  result := stringofchar(filler, width - length(whole)) + whole
end;

function helper_padright(const whole: string; width: int64; filler: char): string;
begin
  result := whole + stringofchar(filler, width - length(whole))
end;

function helper_tochararray(const whole: string): tchararray;
var
  i: int64;
begin
  setlength(result, length(whole));
  for i := 1 to length(whole) do
    result[i - 1] := whole[i]
end;

function helper_join(const whole, part: string; const pieces: array of string): string;
var
  i: int64;
begin
  result := '';
  for i := 0 to high(pieces) do
    result := result + copy(part, 1, length(part) * ord(i > 0)) + pieces[i]
end;

end.
