{ The type helper `split`. With a `limit` above 0, it gives the first so many pieces and drops the rest. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function helper_split(const whole: string; const parts: array of string; limit: int64 = 0;
    options: tstringsplitoptions = none): tstringarray;
function helper_split(const whole: string; const characters: array of char; limit: int64 = 0;
    options: tstringsplitoptions = none): tstringarray;
function helper_split(const whole: string; const parts: array of string; options: tstringsplitoptions): tstringarray;
function helper_split(const whole: string; const characters: array of char; options: tstringsplitoptions): tstringarray;
function helper_split(const whole: string; character: char; options: tstringsplitoptions = none): tstringarray;

implementation

{ The length of the first of the separators that starts there, or 0. }
function separator_at(const whole: string; position: int64; const separators: array of string): int64;
var
  i: longint;
begin
  for i := 0 to high(separators) do
    if (separators[i] <> '') and (separators[i][1] = whole[position]) and
       (copy(whole, position, length(separators[i])) = separators[i]) then
      exit(length(separators[i]));
  result := 0
end;

function helper_split(const whole: string; const parts: array of string; limit: int64;
    options: tstringsplitoptions): tstringarray;
var
  first, next, skipped: int64;
begin
  result := nil;
  first := 1;
  next := 1;
  while (next <= length(whole) + 1) and ((limit = 0) or (length(result) < limit)) do
  begin
    skipped := 1;
    if next <= length(whole) then
      skipped := separator_at(whole, next, parts);
    if (skipped > 0) and ((next > first) or (options <> excludeempty)) then
    begin
      setlength(result, length(result) + 1);
      result[high(result)] := copy(whole, first, next - first)
    end;
    if skipped > 0 then
      first := next + skipped;
    inc(next, skipped + ord(skipped = 0))
  end;
  if (options = excludelastempty) and (result <> nil) and (result[high(result)] = '') then
    setlength(result, high(result))
end;

function helper_split(const whole: string; const characters: array of char; limit: int64;
    options: tstringsplitoptions): tstringarray;
var
  parts: tstringarray;
  i: longint;
begin
  setlength(parts, length(characters));
  for i := 0 to high(parts) do
    parts[i] := characters[i];
  result := helper_split(whole, parts, limit, options)
end;

function helper_split(const whole: string; const parts: array of string; options: tstringsplitoptions): tstringarray;
begin
  result := helper_split(whole, parts, 0, options)
end;

function helper_split(const whole: string; const characters: array of char; options: tstringsplitoptions): tstringarray;
begin
  result := helper_split(whole, characters, 0, options)
end;

function helper_split(const whole: string; character: char; options: tstringsplitoptions): tstringarray;
begin
  result := helper_split(whole, [character], 0, options)
end;

end.
