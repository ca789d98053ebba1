{ The clock, the environment and folders, as Turbo Pascal has them. }
unit dos;

interface

uses
  sysutils;

const
  readonly = fareadonly;
  hidden = fahidden;
  directory = fadirectory;
  archive = faarchive;
  anyfile = 63;

type
  searchrec = tsearchrec;

var
  doserror: integer;

procedure findfirst(const pattern: string; attributes: word; var search: searchrec);
procedure findnext(var search: searchrec);
procedure findclose(var search: searchrec);
procedure getdate(var year, month, day, weekday: word);
procedure gettime(var hour, minute, second, hundredth: word);
function getenv(name: anytext): string; external 'environment';

implementation

const
  no_more_files = 18;

procedure findfirst(const pattern: string; attributes: word; var search: searchrec);
begin
  doserror := no_more_files * ord(sysutils.findfirst(pattern, attributes, search) <> 0)
end;

procedure findnext(var search: searchrec);
begin
  doserror := no_more_files * ord(sysutils.findnext(search) <> 0)
end;

procedure findclose(var search: searchrec);
begin
  sysutils.findclose(search)
end;

procedure getdate(var year, month, day, weekday: word);
begin
  decodedate(date, year, month, day);
  weekday := dayofweek(date) - 1
end;

procedure gettime(var hour, minute, second, hundredth: word);
begin
  decodetime(time, hour, minute, second, hundredth);
  hundredth := hundredth div 10
end;

end.
