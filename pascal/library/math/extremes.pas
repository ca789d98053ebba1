{ The lesser and the greater. }
unit math;
{$mode objfpc}{$H+}

interface

function min(one, other: longint): longint;
function min(one, other: int64): int64;
function min(one, other: qword): qword;
function min(one, other: single): single;
function min(one, other: double): double;
function min(one, other: extended): extended;
function max(one, other: longint): longint;
function max(one, other: int64): int64;
function max(one, other: qword): qword;
function max(one, other: single): single;
function max(one, other: double): double;
function max(one, other: extended): extended;
function inrange(value, least, most: longint): boolean;
function inrange(value, least, most: int64): boolean;
function inrange(value, least, most: double): boolean;
function ensurerange(value, least, most: longint): longint;
function ensurerange(value, least, most: int64): int64;
function ensurerange(value, least, most: double): double;

implementation

function min(one, other: longint): longint; begin if one < other then exit(one); result := other end;
function min(one, other: int64): int64; begin if one < other then exit(one); result := other end;
function min(one, other: qword): qword; begin if one < other then exit(one); result := other end;
function min(one, other: single): single; begin if one < other then exit(one); result := other end;
function min(one, other: double): double; begin if one < other then exit(one); result := other end;
function min(one, other: extended): extended; begin if one < other then exit(one); result := other end;
function max(one, other: longint): longint; begin if one > other then exit(one); result := other end;
function max(one, other: int64): int64; begin if one > other then exit(one); result := other end;
function max(one, other: qword): qword; begin if one > other then exit(one); result := other end;
function max(one, other: single): single; begin if one > other then exit(one); result := other end;
function max(one, other: double): double; begin if one > other then exit(one); result := other end;
function max(one, other: extended): extended; begin if one > other then exit(one); result := other end;
function inrange(value, least, most: longint): boolean; begin result := (value >= least) and (value <= most) end;
function inrange(value, least, most: int64): boolean; begin result := (value >= least) and (value <= most) end;
function inrange(value, least, most: double): boolean; begin result := (value >= least) and (value <= most) end;
function ensurerange(value, least, most: longint): longint; begin result := min(max(value, least), most) end;
function ensurerange(value, least, most: int64): int64; begin result := min(max(value, least), most) end;
function ensurerange(value, least, most: double): double; begin result := min(max(value, least), most) end;

end.
