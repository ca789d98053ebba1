{ Names for common types, and points and rectangles. A rectangle leaves out its right and bottom edges. }
unit types;
{$mode objfpc}{$H+}

interface

type
  tbooleandynarray = array of boolean;
  tbytedynarray = array of byte;
  tcardinaldynarray = array of cardinal;
  tdoubledynarray = array of double;
  textendeddynarray = array of extended;
  tint64dynarray = array of int64;
  tintegerdynarray = array of longint;
  tlongworddynarray = array of longword;
  tqworddynarray = array of qword;
  tshortintdynarray = array of shortint;
  tsingledynarray = array of single;
  tsmallintdynarray = array of smallint;
  tstringdynarray = array of ansistring;
  tworddynarray = array of word;
  tvaluerelationship = -1..1;
  tpoint = record
    x, y: longint
  end;
  ppoint = ^tpoint;
  tsize = record
    cx, cy: longint
  end;
  trect = record
    case byte of
      0: (left, top, right, bottom: longint);
      1: (topleft, bottomright: tpoint)
  end;
  prect = ^trect;

function point(x, y: longint): tpoint;
function rect(left, top, right, bottom: longint): trect;
function bounds(left, top, width, height: longint): trect;
function isrectempty(const area: trect): boolean;
function ptinrect(const area: trect; const spot: tpoint): boolean;

implementation

function point(x, y: longint): tpoint;
begin
  result.x := x;
  result.y := y
end;

function rect(left, top, right, bottom: longint): trect;
begin
  result.topleft := point(left, top);
  result.bottomright := point(right, bottom)
end;

function bounds(left, top, width, height: longint): trect;
begin
  result := rect(left, top, left + width, top + height)
end;

function isrectempty(const area: trect): boolean;
begin
  result := (area.right <= area.left) or (area.bottom <= area.top)
end;

function ptinrect(const area: trect; const spot: tpoint): boolean;
begin
  result := (spot.x >= area.left) and (spot.x < area.right) and (spot.y >= area.top) and (spot.y < area.bottom)
end;

end.
