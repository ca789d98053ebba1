{ The part of the unit `system` for folders. }
unit system;

interface

procedure mkdir(path: anytext); external;
procedure rmdir(path: anytext); external;
procedure chdir(path: anytext); external;
procedure getdir(drive: byte; var path: shortstring);
procedure getdir(drive: byte; var path: ansistring);

implementation

function strata_working_folder: ansistring; external 'working_folder';

procedure getdir(drive: byte; var path: shortstring);
begin
  path := strata_working_folder
end;

procedure getdir(drive: byte; var path: ansistring);
begin
  path := strata_working_folder
end;

end.
