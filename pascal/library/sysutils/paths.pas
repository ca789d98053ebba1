{ Paths as text. A backslash divides a path as a slash does, unless `allowdirectoryseparators` is changed. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function ispathdelimiter(const path: string; position: longint): boolean;
function setdirseparators(const path: string): string;
procedure dodirseparators(var path: string);
function extractfilename(const path: string): string;
function extractfilepath(const path: string): string;
function extractfiledir(const path: string): string;
{ Only a network path, //server/share, has one, unless `allowdriveseparators` is changed. }
function extractfiledrive(const path: string): string;
function extractfileext(const path: string): string;
function changefileext(const path, extension: string): string;
function includetrailingpathdelimiter(const path: string): string;
function excludetrailingpathdelimiter(const path: string): string;
function includeleadingpathdelimiter(const path: string): string;
function excludeleadingpathdelimiter(const path: string): string;
function includetrailingbackslash(const path: string): string;
function excludetrailingbackslash(const path: string): string;
function samefilename(const one, other: string): boolean;
function concatpaths(const paths: array of string): string;
{ From the root, with no . or .. left in it. Links are not followed. }
function expandfilename(const path: string): string;
{ The way from the folder of the file `origin` to the file `destination`. }
function extractrelativepath(const origin, destination: string): string;

implementation

function has_at(const path: string; position: int64; const among: tsyscharset): boolean;
begin
  result := (position >= 1) and (position <= length(path)) and (path[position] in among)
end;

{ The length of all that comes before the last name. }
function folder_length(const path: string): int64;
begin
  result := length(path);
  while (result > 0) and not (path[result] in allowdirectoryseparators + allowdriveseparators) do
    dec(result)
end;

function ispathdelimiter(const path: string; position: longint): boolean;
begin
  result := has_at(path, position, allowdirectoryseparators)
end;

function setdirseparators(const path: string): string;
var
  i: longint;
begin
  result := path;
  for i := 1 to length(path) do
    if ispathdelimiter(path, i) then
      result[i] := '/'
end;

procedure dodirseparators(var path: string); begin path := setdirseparators(path) end;

function extractfilename(const path: string): string;
begin
  result := copy(path, folder_length(path) + 1)
end;

function extractfilepath(const path: string): string;
begin
  result := copy(path, 1, folder_length(path))
end;

function extractfiledir(const path: string): string;
begin
  result := extractfilepath(path);
  if (length(result) > 1) and ispathdelimiter(result, length(result)) and
     not has_at(result, length(result) - 1, allowdirectoryseparators + allowdriveseparators) then
    setlength(result, length(result) - 1)
end;

function extractfiledrive(const path: string): string;
var
  last, part: longint;
begin
  if has_at(path, 2, allowdriveseparators) then
    exit(copy(path, 1, 2));
  if not (ispathdelimiter(path, 1) and ispathdelimiter(path, 2)) then
    exit('');
  last := 1;
  for part := 1 to 2 do
    repeat
      inc(last)
    until (last >= length(path)) or ispathdelimiter(path, last + 1);
  result := copy(path, 1, last)
end;

function extractfileext(const path: string): string;
begin
  result := '';
  if lastdelimiter('.', extractfilename(path)) > 1 then
    result := copy(path, lastdelimiter('.', path))
end;

function changefileext(const path, extension: string): string;
begin
  result := copy(path, 1, length(path) - length(extractfileext(path))) + extension
end;

function includetrailingpathdelimiter(const path: string): string;
begin
  result := path + stringofchar('/', ord(not ispathdelimiter(path, length(path))))
end;

function excludetrailingpathdelimiter(const path: string): string;
begin
  result := copy(path, 1, length(path) - ord(ispathdelimiter(path, length(path))))
end;

function includeleadingpathdelimiter(const path: string): string;
begin
  result := stringofchar('/', ord(not ispathdelimiter(path, 1))) + path
end;

function excludeleadingpathdelimiter(const path: string): string;
begin
  result := copy(path, 1 + ord(ispathdelimiter(path, 1)))
end;

function includetrailingbackslash(const path: string): string; begin result := includetrailingpathdelimiter(path) end;
function excludetrailingbackslash(const path: string): string; begin result := excludetrailingpathdelimiter(path) end;
function samefilename(const one, other: string): boolean; begin result := one = other end;

function concatpaths(const paths: array of string): string;
var
  i: longint;
begin
  result := '';
  for i := 0 to high(paths) do
    if i = 0 then
      result := paths[i]
    else
      result := includetrailingpathdelimiter(result) + excludeleadingpathdelimiter(paths[i])
end;

{ Takes the first name, and the slash after it. }
function take_name(var path: string): string;
begin
  result := copy(path, 1, pos('/', path + '/') - 1);
  delete(path, 1, length(result) + 1)
end;

function expandfilename(const path: string): string;
var
  rest, name: string;
  is_folder: boolean;
begin
  rest := setdirseparators(path);
  is_folder := (rest = '') or (rest[length(rest)] = '/');
  if (rest = '~') or (leftstr(rest, 2) = '~/') then
    rest := getenvironmentvariable('HOME') + copy(rest, 2);
  if leftstr(rest, 1) <> '/' then
    rest := getcurrentdir + '/' + rest;
  result := '';
  while rest <> '' do
  begin
    name := take_name(rest);
    if name = '..' then
      result := copy(result, 1, lastdelimiter('/', result) - 1)
    else if (name <> '') and (name <> '.') then
      result := result + '/' + name
  end;
  if is_folder or (result = '') then
    result := result + '/'
end;

function extractrelativepath(const origin, destination: string): string;
var
  from, onward: string;
begin
  from := setdirseparators(extractfilepath(origin));
  onward := setdirseparators(extractfilepath(destination));
  while (from <> '') and (leftstr(onward, pos('/', from)) = leftstr(from, pos('/', from))) do
  begin
    take_name(from);
    take_name(onward)
  end;
  result := '';
  while from <> '' do
  begin
    take_name(from);
    result := result + '../'
  end;
  result := result + onward + extractfilename(destination)
end;

end.
