{ Files and folders by name. A routine that fails gives false or -1, and `getlastoserror` says why. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function directoryexists(const path: string): boolean;
function fileexists(const path: string; followslink: boolean = true): boolean;
function deletefile(path: anytext): boolean; external 'remove_path';
function renamefile(path, newpath: anytext): boolean; external 'rename_path';
function createdir(path: anytext): boolean; external 'create_folder';
function removedir(path: anytext): boolean; external 'remove_folder';
function setcurrentdir(path: anytext): boolean; external 'enter_folder';
function forcedirectories(const path: string): boolean;
function fileisreadonly(const path: string): boolean;
function fileage(const path: string): longint;
function fileage(const path: string; out moment: tdatetime): boolean;
{ Gives 0, or the error. }
function filesetdate(const path: string; filedate: longint): longint;
function filegetattr(const path: string): longint;
function findfirst(const wildcards: string; attributes: longint; out search: tsearchrec): longint;
function findnext(var search: tsearchrec): longint;
procedure findclose(var search: tsearchrec);
{ The first file of that name in the working folder, or in `folders`, which : or ; divides. }
function filesearch(const name, folders: string): string;
{ The same, but not in the working folder; by default along the variable PATH. }
function exesearch(const name: string; const folders: string = ''): string;
function gettempdir(global: boolean = true): string;
{ A name that is free now. As in Free Pascal, the file is not made. }
function gettempfilename(const folder: string = ''; const prefix: string = ''): string;
{ Drive 0 is the disk of the working folder, and there is no other. }
function diskfree(drive: byte): int64;
function disksize(drive: byte): int64;

implementation

function path_fact(path: anytext; fact: longint; followslink: boolean = true): int64; external;
function is_writable(path: anytext): boolean; external;
function set_path_time(path: anytext; seconds: int64): boolean; external;
function matching_names(folder, pattern: anytext): string; external;
function disk_bytes(countsused: boolean): int64; external;

const
  mode_fact = 0;
  size_fact = 1;
  time_fact = 2;
  { The bits of a mode }
  kind_bits = &170000;
  folder_kind = &040000;
  plain_kind = &100000;
  link_kind = &120000;
  owner_writes = &200;

{ Where there is no such path, a kind that no path has. }
function kind_of(const path: string; followslink: boolean): longint;
begin
  result := path_fact(path, mode_fact, followslink) and kind_bits
end;

function directoryexists(const path: string): boolean; begin result := kind_of(path, true) = folder_kind end;

function fileexists(const path: string; followslink: boolean): boolean;
begin
  result := (path_fact(path, mode_fact, followslink) >= 0) and not directoryexists(path)
end;

function forcedirectories(const path: string): boolean;
var
  folder: string;
begin
  if path = '' then
    strata_raise('forcedirectories needs a path, but was given an empty string');
  folder := excludetrailingpathdelimiter(setdirseparators(path));
  result := (folder = '') or directoryexists(folder) or
            ((extractfilepath(folder) = '') or forcedirectories(extractfilepath(folder))) and
            (directoryexists(folder) or createdir(folder))
end;

function fileisreadonly(const path: string): boolean; begin result := not is_writable(path) end;

function fileage(const path: string): longint;
begin
  if not fileexists(path) then
    exit(-1);
  result := path_fact(path, time_fact)
end;

function fileage(const path: string; out moment: tdatetime): boolean;
begin
  result := fileexists(path);
  moment := filedatetodatetime(fileage(path))
end;

function filesetdate(const path: string; filedate: longint): longint;
begin
  if set_path_time(path, filedate) then
    exit(0);
  result := getlastoserror
end;

function attributes_of(const path: string; followslink: boolean): longint;
var
  name: string;
  mode, kind: longint;
begin
  mode := path_fact(path, mode_fact, followslink);
  if mode < 0 then
    exit(-1);
  name := extractfilename(path);
  kind := mode and kind_bits;
  result := faarchive + fadirectory * ord(directoryexists(path)) + fareadonly * ord(mode and owner_writes = 0) +
            fahidden * ord((length(name) > 1) and (name[1] = '.') and (name[2] <> '.'));
  if kind = link_kind then
    inc(result, fasymlink)
  else if (kind <> folder_kind) and (kind <> plain_kind) then
    inc(result, fasysfile)
end;

function filegetattr(const path: string): longint; begin result := attributes_of(path, false) end;

function findfirst(const wildcards: string; attributes: longint; out search: tsearchrec): longint;
begin
  search.folder := copy(wildcards, 1, lastdelimiter('/', wildcards));
  search.names := copy(wildcards, length(search.folder) + 1);
  if lastdelimiter('*?', search.names) > 0 then
    search.names := matching_names(search.folder + '.', search.names)
  else
    search.names := search.names + '/';
  search.excludeattr := not (attributes or faarchive or fareadonly);
  search.position := 1;
  result := findnext(search)
end;

function findnext(var search: tsearchrec): longint;
var
  found: string;
  followslink: boolean;
begin
  with search do
    while position <= length(names) do
    begin
      found := copy(names, position, pos('/', names, position) - position);
      inc(position, length(found) + 1);
      followslink := excludeattr and fasymlink <> 0;
      attr := attributes_of(folder + found, followslink);
      if (attr >= 0) and (attr and excludeattr = 0) then
      begin
        name := found;
        mode := path_fact(folder + found, mode_fact, followslink);
        size := path_fact(folder + found, size_fact, followslink);
        time := longint(path_fact(folder + found, time_fact, followslink));
        timestamp := filedatetodatetime(time);
        exit(0)
      end
    end;
  result := -1
end;

procedure findclose(var search: tsearchrec); begin search.names := '' end;

function search_folders(const name, folders: string): string;
var
  folder: string;
begin
  for folder in folders.split([':', ';'], excludeempty) do
    if fileexists(includetrailingpathdelimiter(folder) + name) then
      exit(includetrailingpathdelimiter(folder) + name);
  result := ''
end;

function filesearch(const name, folders: string): string;
begin
  if fileexists(name) then
    exit(name);
  result := search_folders(name, folders)
end;

function exesearch(const name: string; const folders: string): string;
begin
  if folders = '' then
    exit(search_folders(name, getenvironmentvariable('PATH')));
  result := search_folders(name, folders)
end;

function gettempdir(global: boolean): string;
begin
  result := getenvironmentvariable('TEMP');
  if result = '' then
    result := getenvironmentvariable('TMP');
  if result = '' then
    result := getenvironmentvariable('TMPDIR');
  if result = '' then
    result := '/tmp';
  result := includetrailingpathdelimiter(result)
end;

function gettempfilename(const folder: string; const prefix: string): string;
var
  start: string;
  number: longint = 0;
begin
  start := gettempdir;
  if folder <> '' then
    start := includetrailingpathdelimiter(folder);
  start := start + prefix + copy('TMP', 1, 3 * ord(prefix = ''));
  repeat
    result := format('%s%.5d.tmp', [start, number]);
    inc(number)
  until path_fact(result, mode_fact, false) < 0
end;

function bytes_of_drive(drive: byte; countsused: boolean): int64;
begin
  if drive <> 0 then
    exit(-1);
  result := disk_bytes(countsused)
end;

function diskfree(drive: byte): int64; begin result := bytes_of_drive(drive, false) end;
function disksize(drive: byte): int64; begin result := bytes_of_drive(drive, true) end;

end.
