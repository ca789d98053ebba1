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
function equalrect(const one, other: trect): boolean;
function intersectrect(var area: trect; const one, other: trect): boolean;
function unionrect(var area: trect; const one, other: trect): boolean;
function offsetrect(var area: trect; x, y: longint): boolean;
function inflaterect(var area: trect; x, y: longint): boolean;
function centerpoint(const area: trect): tpoint;

implementation

uses
  math;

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

function keep_unless_empty(var area: trect; const made: trect): boolean;
begin
  result := not isrectempty(made);
  area := rect(0, 0, 0, 0);
  if result then
    area := made
end;

function equalrect(const one, other: trect): boolean;
begin
  result := (one.left = other.left) and (one.top = other.top) and (one.right = other.right) and
            (one.bottom = other.bottom)
end;

function intersectrect(var area: trect; const one, other: trect): boolean;
begin
  result := keep_unless_empty(area, rect(max(one.left, other.left), max(one.top, other.top),
                                         min(one.right, other.right), min(one.bottom, other.bottom)))
end;

function unionrect(var area: trect; const one, other: trect): boolean;
begin
  result := keep_unless_empty(area, rect(min(one.left, other.left), min(one.top, other.top),
                                         max(one.right, other.right), max(one.bottom, other.bottom)))
end;

function offsetrect(var area: trect; x, y: longint): boolean;
begin
  area := rect(area.left + x, area.top + y, area.right + x, area.bottom + y);
  result := true
end;

function inflaterect(var area: trect; x, y: longint): boolean;
begin
  area := rect(area.left - x, area.top - y, area.right + x, area.bottom + y);
  result := true
end;

function centerpoint(const area: trect): tpoint;
begin
  result := point(sarint64(area.left + area.right), sarint64(area.top + area.bottom))
end;

end.
