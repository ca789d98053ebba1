{ Files by handle. A routine that fails gives false or -1, and `getlastoserror` says why. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function fileopen(path: anytext; mode: longint): longint; external 'open_handle';
function filecreate(path: anytext): longint; external 'create_handle';
function fileread(handle: longint; var target; count: longint): longint; external 'read_handle';
function filewrite(handle: longint; const source; count: longint): longint; external 'write_handle';
function fileseek(handle: longint; offset: int64; origin: longint): int64; external 'seek_handle';
function filetruncate(handle: longint; bytes: int64): boolean; external 'truncate_handle';
function filegetdate(handle: longint): longint; external 'handle_time';
procedure fileclose(handle: longint); external 'close_handle';

implementation

end.
