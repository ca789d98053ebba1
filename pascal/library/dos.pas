{ The clock, the environment, folders and other programs, as Turbo Pascal has them. A routine that fails
  sets `doserror`. }
unit dos;

interface

uses
  sysutils;

type
  comstr = string[255];
  pathstr = string[255];
  dirstr = string[255];
  namestr = string[255];
  extstr = string[255];
  datetime = packed record
    year, month, day, hour, min, sec: word
  end;
  searchrec = record
    name: string[255];
    attr: byte;
    time, size: longint;
    search: tsearchrec
  end;

var
  doserror: integer external;

{ These come before the constant that hides the type `anyfile`. }
procedure getfattr(var f: anyfile; var attributes: word); external;
procedure setfattr(var f: anyfile; attributes: word); external;
procedure getftime(var f: anyfile; var packedtime: longint); external;
procedure setftime(var f: anyfile; packedtime: longint); external;

const
  readonly = fareadonly;
  hidden = fahidden;
  sysfile = fasysfile;
  volumeid = favolumeid;
  directory = fadirectory;
  archive = faarchive;
  anyfile = 63;

procedure getdate(var year, month, day, weekday: word);
procedure gettime(var hour, minute, second, hundredth: word);
function getmscount: int64;
procedure packtime(var parts: datetime; var packedtime: longint);
procedure unpacktime(packedtime: longint; var parts: datetime);

procedure findfirst(const wildcards: string; attributes: word; var found: searchrec);
procedure findnext(var found: searchrec);
procedure findclose(var found: searchrec);
function fexpand(const path: pathstr): pathstr;
function fsearch(const name: pathstr; const folders: string): pathstr;
procedure fsplit(path: pathstr; var folder: dirstr; var name: namestr; var extension: extstr);
function diskfree(drive: byte): int64;
function disksize(drive: byte): int64;

function getenv(name: anytext): string; external 'environment';
function envstr(number: longint): string; external 'environment_entry';
function envcount: longint;
procedure exec(const path: pathstr; const commandline: comstr);
function dosexitcode: word;
{ Programs call it around `exec` to swap the interrupt vectors of DOS, of which there are none. }
procedure swapvectors;
{ Switches of DOS that change nothing here: Ctrl-C always stops a program, and no write is read back. }
procedure getcbreak(var checks: boolean);
procedure setcbreak(checks: boolean);
procedure getverify(var verifies: boolean);
procedure setverify(verifies: boolean);

implementation

function run_program(words: anytext): longint; external;
function packed_time(filedate: int64): longint; external;

const
  file_not_found = 2;
  no_more_files = 18;

var
  last_exit_code: word;
  is_verifying: boolean;

procedure getdate(var year, month, day, weekday: word);
var
  today: tdatetime;
begin
  today := date;
  decodedate(today, year, month, day);
  weekday := dayofweek(today) - 1
end;

procedure gettime(var hour, minute, second, hundredth: word);
begin
  decodetime(time, hour, minute, second, hundredth);
  hundredth := hundredth div 10
end;

function getmscount: int64;
begin
  result := strata_milliseconds(true) + getlocaltimeoffset * secspermin * msecspersec
end;

{ From the highest bit: 7 for the years since 1980, 4 for the month, then 5, 5, 6, and 5 for half the seconds. }
procedure packtime(var parts: datetime; var packedtime: longint);
begin
  with parts do
    packedtime := longint(((((int64(year - 1980) * 16 + month) * 32 + day) * 32 + hour) * 64 + min) * 32 + sec div 2)
end;

procedure unpacktime(packedtime: longint; var parts: datetime);
begin
  parts.year := packedtime shr 25 and 127 + 1980;
  parts.month := packedtime shr 21 and 15;
  parts.day := packedtime shr 16 and 31;
  parts.hour := packedtime shr 11 and 31;
  parts.min := packedtime shr 5 and 63;
  parts.sec := packedtime and 31 * 2
end;

{ Here every name that starts with a dot is hidden, and no file has the attribute `archive`. }
procedure take_found(var found: searchrec; status: longint);
begin
  with found do
    while status = 0 do
    begin
      attr := search.attr and (readonly or directory) + hidden * ord(copy(search.name, 1, 1) = '.');
      if attr and search.excludeattr = 0 then
      begin
        name := search.name;
        size := longint(search.size);
        time := packed_time(search.time);
        break
      end;
      status := sysutils.findnext(search)
    end;
  doserror := no_more_files * ord(status <> 0)
end;

procedure findfirst(const wildcards: string; attributes: word; var found: searchrec);
begin
  take_found(found, sysutils.findfirst(wildcards, attributes or sysfile, found.search))
end;

procedure findnext(var found: searchrec); begin take_found(found, sysutils.findnext(found.search)) end;
procedure findclose(var found: searchrec); begin sysutils.findclose(found.search) end;
function fexpand(const path: pathstr): pathstr; begin result := expandfilename(path) end;
function fsearch(const name: pathstr; const folders: string): pathstr; begin result := filesearch(name, folders) end;

procedure fsplit(path: pathstr; var folder: dirstr; var name: namestr; var extension: extstr);
begin
  folder := extractfilepath(setdirseparators(path));
  name := extractfilename(path);
  extension := '';
  if pos('.', name) > 0 then
    extension := copy(name, lastdelimiter('.', name));
  setlength(name, length(name) - length(extension))
end;

function diskfree(drive: byte): int64; begin result := sysutils.diskfree(drive) end;
function disksize(drive: byte): int64; begin result := sysutils.disksize(drive) end;
function envcount: longint; begin result := getenvironmentvariablecount end;

procedure exec(const path: pathstr; const commandline: comstr);
var
  code: longint;
begin
  code := run_program(path + #0 + strata_words_of(commandline));
  doserror := file_not_found * ord(code < 0);
  last_exit_code := code * ord(code >= 0)
end;

function dosexitcode: word; begin result := last_exit_code end;
procedure swapvectors; begin end;

procedure getcbreak(var checks: boolean); begin checks := true end;
procedure setcbreak(checks: boolean); begin end;
procedure getverify(var verifies: boolean); begin verifies := is_verifying end;
procedure setverify(verifies: boolean); begin is_verifying := verifies end;

end.
