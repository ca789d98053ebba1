{ Copying, comparing and searching. The caller finds room for each `target`, and its null. }
unit strings;
{$mode objfpc}{$H+}

interface

function stralloc(bytes: int64): pchar;
function strnew(whole: pchar): pchar;
procedure strdispose(whole: pchar);
function strmove(target, source: pchar; bytes: int64): pchar;
function strlcopy(target, source: pchar; limit: int64): pchar;
function strcopy(target, source: pchar): pchar;
function strecopy(target, source: pchar): pchar;
function strpcopy(target: pchar; const whole: string): pchar;
function strend(whole: pchar): pchar;
function strcat(target, source: pchar): pchar;
{ `limit` is the greatest length of the result. }
function strlcat(target, source: pchar; limit: int64): pchar;
function strcomp(one, other: pchar): int64;
function stricomp(one, other: pchar): int64;
function strlcomp(one, other: pchar; limit: int64): int64;
function strlicomp(one, other: pchar; limit: int64): int64;
function strpos(whole, part: pchar): pchar;
function stripos(whole, part: pchar): pchar;
function strscan(whole: pchar; character: char): pchar;
function strrscan(whole: pchar; character: char): pchar;
function strupper(whole: pchar): pchar;
function strlower(whole: pchar): pchar;

implementation

function stralloc(bytes: int64): pchar; begin result := getmem(bytes) end;

function strnew(whole: pchar): pchar;
begin
  if length(whole) = 0 then
    exit(nil);
  result := strcopy(stralloc(length(whole) + 1), whole)
end;

procedure strdispose(whole: pchar); begin freemem(whole) end;

function strmove(target, source: pchar; bytes: int64): pchar;
begin
  if bytes > 0 then
    move(source^, target^, bytes);
  result := target
end;

function strlcopy(target, source: pchar; limit: int64): pchar;
var
  count: int64 = 0;
begin
  while (count < limit) and (source <> nil) and (source[count] <> #0) do
    inc(count);
  result := strmove(target, source, count);
  target[count] := #0
end;

function strcopy(target, source: pchar): pchar; begin result := strlcopy(target, source, length(source)) end;
function strecopy(target, source: pchar): pchar; begin result := strend(strcopy(target, source)) end;

function strpcopy(target: pchar; const whole: string): pchar;
var
  i: int64;
begin
  for i := 1 to length(whole) do
    target[i - 1] := whole[i];
  target[length(whole)] := #0;
  result := target
end;

function strend(whole: pchar): pchar; begin result := whole + length(whole) end;

function strcat(target, source: pchar): pchar;
begin
  strcopy(strend(target), source);
  result := target
end;

function strlcat(target, source: pchar; limit: int64): pchar;
begin
  strlcopy(strend(target), source, limit - length(target));
  result := target
end;

function folded(character: char; ignorescase: boolean): longint;
begin
  if ignorescase then
    exit(ord(upcase(character)));
  result := ord(character)
end;

function difference_of(one, other: pchar; limit: int64; ignorescase: boolean): int64;
var
  i: int64 = 0;
begin
  result := 0;
  while (i < limit) and (result = 0) do
  begin
    result := folded(one[i], ignorescase) - folded(other[i], ignorescase);
    if one[i] = #0 then
      exit;
    inc(i)
  end
end;

{ Alone among these, it gives only the sign. }
function strcomp(one, other: pchar): int64;
begin
  result := difference_of(one, other, high(int64), false);
  result := ord(result > 0) - ord(result < 0)
end;

function stricomp(one, other: pchar): int64; begin result := difference_of(one, other, high(int64), true) end;
function strlcomp(one, other: pchar; limit: int64): int64; begin result := difference_of(one, other, limit, false) end;
function strlicomp(one, other: pchar; limit: int64): int64; begin result := difference_of(one, other, limit, true) end;

{ `position` counts from 1, and 0 gives nil. }
function pointer_to(whole: pchar; position: int64): pchar;
begin
  if position = 0 then
    exit(nil);
  result := whole + position - 1
end;

function strpos(whole, part: pchar): pchar;
begin
  if (part <> nil) and (part^ = #0) then
    exit(strend(whole));
  result := pointer_to(whole, pos(part, whole))
end;

function stripos(whole, part: pchar): pchar;
begin
  if (part <> nil) and (part^ = #0) then
    exit(strend(whole));
  result := pointer_to(whole, pos(upcase(string(part)), upcase(string(whole))))
end;

function strscan(whole: pchar; character: char): pchar;
begin
  if character = #0 then
    exit(strend(whole));
  result := pointer_to(whole, pos(character, whole))
end;

function strrscan(whole: pchar; character: char): pchar;
var
  position: int64;
begin
  position := length(whole) + 1;
  while (position > 0) and (whole[position - 1] <> character) do
    dec(position);
  result := pointer_to(whole, position)
end;

function strupper(whole: pchar): pchar; begin result := strpcopy(whole, upcase(string(whole))) end;
function strlower(whole: pchar): pchar; begin result := strpcopy(whole, lowercase(string(whole))) end;

end.
