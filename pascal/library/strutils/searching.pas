{ Finding one string in another. A routine with `text` in its name takes no notice of letter case. }
unit strutils;
{$mode objfpc}{$H+}

interface

function posex(part, whole: anytext; position: int64 = 1): int64; external 'position_in';
{ The last place where it lies wholly within the first `position` characters. }
function rposex(const part, whole: string; position: int64): int64;
function rpos(const part, whole: string): int64;
function npos(const part, whole: string; number: longint): int64;
function possetex(const among: tsyscharset; const whole: string; first: longint): int64;
function posset(const among: tsyscharset; const whole: string): int64;
function isemptystr(const whole: string; const among: tsyscharset): boolean;
function containsstr(const whole, part: string): boolean;
function containstext(const whole, part: string): boolean;
function startsstr(const part, whole: string): boolean;
function startstext(const part, whole: string): boolean;
function endsstr(const part, whole: string): boolean;
function endstext(const part, whole: string): boolean;
function ansicontainsstr(const whole, part: string): boolean;
function ansicontainstext(const whole, part: string): boolean;
function ansistartsstr(const part, whole: string): boolean;
function ansistartstext(const part, whole: string): boolean;
function ansiendsstr(const part, whole: string): boolean;
function ansiendstext(const part, whole: string): boolean;
function indexstr(const part: string; const parts: array of string): longint;
function indextext(const part: string; const parts: array of string): longint;
function matchstr(const part: string; const parts: array of string): boolean;
function matchtext(const part: string; const parts: array of string): boolean;
function ansiindexstr(const part: string; const parts: array of string): longint;
function ansiindextext(const part: string; const parts: array of string): longint;
function ansimatchstr(const part: string; const parts: array of string): boolean;
function ansimatchtext(const part: string; const parts: array of string): boolean;
{ In `wildcards`, ? is any character and * any run of them. }
function iswild(whole, wildcards: string; ignorescase: boolean): boolean;
function findpart(const wildcards, whole: string): int64;
function findmatchesboyermoorecasesensitive(const whole, part: string; out matches: sizeintarray;
    findsall: boolean): boolean;
function findmatchesboyermoorecaseinsensitive(const whole, part: string; out matches: sizeintarray;
    findsall: boolean): boolean;

implementation

function rposex(const part, whole: string; position: int64): int64;
begin
  if position > length(whole) then
    position := length(whole);
  if (part = '') or (position < length(part)) then
    exit(0);
  result := position - length(part) + 1;
  while (result > 0) and ((whole[result] <> part[1]) or (copy(whole, result, length(part)) <> part)) do
    dec(result)
end;

function rpos(const part, whole: string): int64; begin result := rposex(part, whole, length(whole)) end;

function npos(const part, whole: string; number: longint): int64;
var
  i: longint;
begin
  result := 0;
  for i := 1 to number do
  begin
    result := pos(part, whole, result + 1);
    if result = 0 then
      exit
  end
end;

function possetex(const among: tsyscharset; const whole: string; first: longint): int64;
begin
  result := first;
  while (result <= length(whole)) and not (whole[result] in among) do
    inc(result);
  if result > length(whole) then
    result := 0
end;

function posset(const among: tsyscharset; const whole: string): int64; begin result := possetex(among, whole, 1) end;

function isemptystr(const whole: string; const among: tsyscharset): boolean;
begin
  result := posset([#0..#255] - among, whole) = 0
end;

function containsstr(const whole, part: string): boolean; begin result := pos(part, whole) > 0 end;
function containstext(const whole, part: string): boolean; begin result := pos(upcase(part), upcase(whole)) > 0 end;
function startsstr(const part, whole: string): boolean; begin result := leftstr(whole, length(part)) = part end;

function startstext(const part, whole: string): boolean;
begin
  result := sametext(leftstr(whole, length(part)), part)
end;

function endsstr(const part, whole: string): boolean; begin result := rightstr(whole, length(part)) = part end;

function endstext(const part, whole: string): boolean;
begin
  result := sametext(rightstr(whole, length(part)), part)
end;

function ansicontainsstr(const whole, part: string): boolean; begin result := containsstr(whole, part) end;
function ansicontainstext(const whole, part: string): boolean; begin result := containstext(whole, part) end;
function ansistartsstr(const part, whole: string): boolean; begin result := startsstr(part, whole) end;
function ansistartstext(const part, whole: string): boolean; begin result := startstext(part, whole) end;
function ansiendsstr(const part, whole: string): boolean; begin result := endsstr(part, whole) end;
function ansiendstext(const part, whole: string): boolean; begin result := endstext(part, whole) end;

function index_among(const part: string; const parts: array of string; ignorescase: boolean): longint;
var
  i: longint;
begin
  for i := 0 to high(parts) do
    if (parts[i] = part) or ignorescase and sametext(parts[i], part) then
      exit(i);
  result := -1
end;

function indexstr(const part: string; const parts: array of string): longint;
begin
  result := index_among(part, parts, false)
end;

function indextext(const part: string; const parts: array of string): longint;
begin
  result := index_among(part, parts, true)
end;

function matchstr(const part: string; const parts: array of string): boolean;
begin
  result := indexstr(part, parts) >= 0
end;

function matchtext(const part: string; const parts: array of string): boolean;
begin
  result := indextext(part, parts) >= 0
end;

function ansiindexstr(const part: string; const parts: array of string): longint;
begin
  result := indexstr(part, parts)
end;

function ansiindextext(const part: string; const parts: array of string): longint;
begin
  result := indextext(part, parts)
end;

function ansimatchstr(const part: string; const parts: array of string): boolean;
begin
  result := matchstr(part, parts)
end;

function ansimatchtext(const part: string; const parts: array of string): boolean;
begin
  result := matchtext(part, parts)
end;

{ On a mismatch, the last star takes one more character and the match goes on from there. }
function iswild(whole, wildcards: string; ignorescase: boolean): boolean;
var
  next, wild, star, after_star: int64;
begin
  if ignorescase then
  begin
    whole := upcase(whole);
    wildcards := upcase(wildcards)
  end;
  next := 1;
  wild := 1;
  star := 0;
  after_star := 0;
  while next <= length(whole) do
    if copy(wildcards, wild, 1) = '*' then
    begin
      star := wild;
      after_star := next;
      inc(wild)
    end
    else if (wild <= length(wildcards)) and (wildcards[wild] in ['?', whole[next]]) then
    begin
      inc(wild);
      inc(next)
    end
    else if star = 0 then
      exit(false)
    else
    begin
      inc(after_star);
      next := after_star;
      wild := star + 1
    end;
  result := isemptystr(copy(wildcards, wild), ['*'])
end;

function findpart(const wildcards, whole: string): int64;
var
  start, matched: int64;
begin
  for start := 1 to (length(whole) - length(wildcards) + 1) * ord(wildcards <> '') do
  begin
    matched := 0;
    while (matched < length(wildcards)) and (wildcards[matched + 1] in ['?', whole[start + matched]]) do
      inc(matched);
    if matched = length(wildcards) then
      exit(start)
  end;
  result := 0
end;

function findmatchesboyermoorecasesensitive(const whole, part: string; out matches: sizeintarray;
    findsall: boolean): boolean;
var
  found: int64;
begin
  matches := nil;
  found := pos(part, whole);
  while (found > 0) and (findsall or (matches = nil)) do
  begin
    insert(found, matches, length(matches));
    found := pos(part, whole, found + 1)
  end;
  result := matches <> nil
end;

function findmatchesboyermoorecaseinsensitive(const whole, part: string; out matches: sizeintarray;
    findsall: boolean): boolean;
begin
  result := findmatchesboyermoorecasesensitive(upcase(whole), upcase(part), matches, findsall)
end;

end.
