{ What the modes objfpc and delphi add. }
unit objpas;

interface

type
  integer = longint;
  pinteger = plongint;
  pstring = ^ansistring;

const
  maxint = maxlongint;

procedure assignfile(var f: anyfile; name: anytext); external 'assign';
procedure closefile(var f: anyfile); external 'close_file';
function paramstr(number: longint): ansistring; external;

implementation

end.
