{ Names for common types. }
unit types;

interface

type
  tbooleandynarray = array of boolean;
  tbytedynarray = array of byte;
  tcardinaldynarray = array of cardinal;
  tdoubledynarray = array of double;
  tint64dynarray = array of int64;
  tintegerdynarray = array of longint;
  tstringdynarray = array of ansistring;
  tworddynarray = array of word;
  tpoint = record
    x, y: longint
  end;

function point(x, y: longint): tpoint;

implementation

function point(x, y: longint): tpoint;
begin
  point.x := x;
  point.y := y
end;

end.
