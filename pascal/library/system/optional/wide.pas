{ The part of the unit `system` for wide characters and strings, which hold UTF-16. }
unit system;

interface

type
  widechar = strata_widechar;
  unicodechar = widechar;
  wchar = widechar;
  pwidechar = ^widechar;
  punicodechar = pwidechar;
  ppwidechar = ^pwidechar;
  unicodestring = strata_widestring;
  widestring = unicodestring;
  punicodestring = ^unicodestring;
  pwidestring = punicodestring;
  ucs4char = 0..$10FFFF;
  ucs4string = array of ucs4char;

var
  { Whether the bytes of an ansistring are UTF-8, and not a character each. cwstring sets it. }
  strata_bytes_are_utf8: boolean;

function utf8encode(const characters: unicodestring): ansistring;
function utf8decode(const bytes: ansistring): unicodestring;
function widechartostring(characters: pwidechar): ansistring;
function widecharlentostring(characters: pwidechar; count: int64): ansistring;
procedure widecharlentostrvar(characters: pwidechar; count: int64; out target: ansistring);
function stringtowidechar(const source: ansistring; target: pwidechar; capacity: int64): pwidechar;
function unicodestringtoucs4string(const characters: unicodestring): ucs4string;
function widestringtoucs4string(const characters: unicodestring): ucs4string;
function ucs4stringtounicodestring(const codes: ucs4string): unicodestring;
function ucs4stringtowidestring(const codes: ucs4string): unicodestring;

{ For the compiler }
function strata_widen(const bytes: ansistring): unicodestring;
function strata_narrow(const characters: unicodestring): ansistring;
function strata_wide_character(character: widechar): unicodestring;
function strata_wide_array(const characters: array of widechar; endsatnull: boolean): unicodestring;
function strata_wide_pointed(characters: pwidechar): unicodestring;
function strata_wide_sum(const left, right: unicodestring): unicodestring;
function strata_wide_copy(const whole: unicodestring; first, count: int64): unicodestring;
function strata_wide_order(const left, right: unicodestring): int64;
function strata_wide_key(const characters: unicodestring): ansistring;

{ Overloads }
function pos(const wanted, within: unicodestring; from: int64 = 1): int64;
function upcase(character: widechar): widechar;
function upcase(const characters: unicodestring): unicodestring;
function lowercase(character: widechar): widechar;
function lowercase(const characters: unicodestring): unicodestring;
procedure uniquestring(var characters: unicodestring);
procedure setstring(out target: unicodestring; source: pwidechar; count: int64);
procedure setstring(out target: unicodestring; source: pchar; count: int64);

implementation

function recode(bytes, source, target: anytext): ansistring; external;
function strata_recased(code: word; isupper: boolean): word; external 'recased';

function strata_wide_key(const characters: unicodestring): ansistring;
var
  i: int64;
begin
  setlength(result, 2 * length(characters));
  for i := 1 to length(characters) do
  begin
    result[2 * i - 1] := chr(ord(characters[i]) shr 8);
    result[2 * i] := chr(ord(characters[i]) and 255)
  end
end;

function utf8encode(const characters: unicodestring): ansistring;
begin
  result := recode(strata_wide_key(characters), 'UTF-16BE', 'UTF-8')
end;

function utf8decode(const bytes: ansistring): unicodestring;
var
  pairs: ansistring;
  i: int64;
begin
  pairs := recode(bytes, 'UTF-8', 'UTF-16BE');
  setlength(result, length(pairs) div 2);
  for i := 1 to length(result) do
    result[i] := widechar(256 * ord(pairs[2 * i - 1]) + ord(pairs[2 * i]))
end;

function strata_widen(const bytes: ansistring): unicodestring;
var
  i: int64;
begin
  if strata_bytes_are_utf8 then
    exit(utf8decode(bytes));
  setlength(result, length(bytes));
  for i := 1 to length(bytes) do
    result[i] := bytes[i]
end;

{ Free Pascal writes '?' for a character that no byte can hold; UTF-8 loses none. }
function strata_narrow(const characters: unicodestring): ansistring;
var
  i: int64;
begin
  setlength(result, length(characters));
  for i := 1 to length(characters) do
  begin
    if ord(characters[i]) > 255 - 128 * ord(strata_bytes_are_utf8) then
      exit(utf8encode(characters));
    result[i] := characters[i]
  end
end;

function strata_wide_character(character: widechar): unicodestring;
begin
  setlength(result, 1);
  result[1] := character
end;

function strata_wide_array(const characters: array of widechar; endsatnull: boolean): unicodestring;
var
  i, count: int64;
begin
  count := 0;
  while (count < length(characters)) and not (endsatnull and (characters[count] = #0)) do
    inc(count);
  setlength(result, count);
  for i := 1 to count do
    result[i] := characters[i - 1]
end;

procedure setstring(out target: unicodestring; source: pwidechar; count: int64);
var
  made: unicodestring;
  i: int64;
begin
  setlength(made, count);
  if source <> nil then
    for i := 1 to count do
      made[i] := source[i - 1];
  target := made
end;

procedure setstring(out target: unicodestring; source: pchar; count: int64);
var
  bytes: ansistring;
begin
  setstring(bytes, source, count);
  target := bytes
end;

function strata_wide_pointed(characters: pwidechar): unicodestring;
var
  count: int64;
begin
  count := 0;
  while (characters <> nil) and (characters[count] <> #0) do
    inc(count);
  setstring(result, characters, count)
end;

function strata_wide_sum(const left, right: unicodestring): unicodestring;
begin
  result := left;
  insert(right, result, length(left) + 1)
end;

function strata_wide_copy(const whole: unicodestring; first, count: int64): unicodestring;
var
  i: int64;
begin
  if first < 1 then
    first := 1;
  if count > length(whole) - first + 1 then
    count := length(whole) - first + 1;
  setlength(result, count);
  for i := 1 to count do
    result[i] := whole[first + i - 1]
end;

function strata_wide_order(const left, right: unicodestring): int64;
var
  i: int64;
begin
  i := 1;
  while (i <= length(left)) and (i <= length(right)) do
  begin
    if left[i] <> right[i] then
      exit(ord(left[i]) - ord(right[i]));
    inc(i)
  end;
  result := length(left) - length(right)
end;

function pos(const wanted, within: unicodestring; from: int64): int64;
var
  start, matched: int64;
begin
  if (length(wanted) > 0) and (from > 0) then
    for start := from to length(within) - length(wanted) + 1 do
    begin
      matched := 0;
      while (matched < length(wanted)) and (within[start + matched] = wanted[matched + 1]) do
        inc(matched);
      if matched = length(wanted) then
        exit(start)
    end;
  result := 0
end;

function upcase(character: widechar): widechar;
begin
  result := widechar(strata_recased(ord(character), true))
end;

function lowercase(character: widechar): widechar;
begin
  result := widechar(strata_recased(ord(character), false))
end;

function upcase(const characters: unicodestring): unicodestring;
var
  i: int64;
begin
  result := characters;
  for i := 1 to length(result) do
    result[i] := upcase(result[i])
end;

function lowercase(const characters: unicodestring): unicodestring;
var
  i: int64;
begin
  result := characters;
  for i := 1 to length(result) do
    result[i] := lowercase(result[i])
end;

procedure uniquestring(var characters: unicodestring);
begin
  setlength(characters, length(characters))
end;

function widechartostring(characters: pwidechar): ansistring;
begin
  result := characters
end;

function widecharlentostring(characters: pwidechar; count: int64): ansistring;
var
  taken: unicodestring;
begin
  setstring(taken, characters, count);
  result := taken
end;

procedure widecharlentostrvar(characters: pwidechar; count: int64; out target: ansistring);
begin
  target := widecharlentostring(characters, count)
end;

function stringtowidechar(const source: ansistring; target: pwidechar; capacity: int64): pwidechar;
var
  characters: unicodestring;
  i: int64;
begin
  characters := copy(strata_widen(source), 1, capacity - 1) + #0;
  for i := 1 to length(characters) do
    target[i - 1] := characters[i];
  result := target
end;

{ The codes are followed by a zero. }
function unicodestringtoucs4string(const characters: unicodestring): ucs4string;
var
  i, count: int64;
begin
  setlength(result, length(characters) + 1);
  count := 0;
  for i := 1 to length(characters) do
    if (i > 1) and (ord(characters[i - 1]) shr 10 = $36) and (ord(characters[i]) shr 10 = $37) then
      result[count - 1] := $10000 + (result[count - 1] and $3FF) shl 10 + ord(characters[i]) and $3FF
    else
    begin
      result[count] := ord(characters[i]);
      inc(count)
    end;
  setlength(result, count + 1)
end;

function widestringtoucs4string(const characters: unicodestring): ucs4string;
begin
  result := unicodestringtoucs4string(characters)
end;

function ucs4stringtounicodestring(const codes: ucs4string): unicodestring;
var
  i: int64;
begin
  for i := 0 to high(codes) - 1 do
    if codes[i] <= $FFFF then
      insert(widechar(codes[i]), result, high(int64))
    else
      insert(widechar($D7C0 + codes[i] shr 10) + widechar($DC00 + codes[i] and $3FF), result, high(int64))
end;

function ucs4stringtowidestring(const codes: ucs4string): unicodestring;
begin
  result := ucs4stringtounicodestring(codes)
end;

end.
