{ Signs, choices and near equality. }
unit math;
{$mode objfpc}{$H+}

interface

function ifthen(condition: boolean; iftrue: longint; iffalse: longint = 0): longint; overload;
function ifthen(condition: boolean; iftrue: int64; iffalse: int64 = 0): int64; overload;
function ifthen(condition: boolean; iftrue: double; iffalse: double = 0): double; overload;
function sign(value: int64): tvaluesign;
function sign(value: float): tvaluesign;
function comparevalue(one, other: int64): tvaluerelationship;
function comparevalue(one, other: qword): tvaluerelationship;
function comparevalue(one, other: single; epsilon: single = 0): tvaluerelationship;
function comparevalue(one, other: double; epsilon: double = 0): tvaluerelationship;
function comparevalue(one, other: extended; epsilon: extended = 0): tvaluerelationship;
{ An epsilon of 0 asks for one that suits the type. }
function iszero(value: single; epsilon: single = 0): boolean;
function iszero(value: double; epsilon: double = 0): boolean;
function iszero(value: extended; epsilon: extended = 0): boolean;
function samevalue(one, other: single; epsilon: single = 0): boolean;
function samevalue(one, other: double; epsilon: double = 0): boolean;
function samevalue(one, other: extended; epsilon: extended = 0): boolean;
function isnan(value: float): boolean;
function isinfinite(value: float): boolean;

implementation

function ifthen(condition: boolean; iftrue: longint; iffalse: longint): longint;
begin
  if condition then
    exit(iftrue);
  result := iffalse
end;

function ifthen(condition: boolean; iftrue: int64; iffalse: int64): int64;
begin
  if condition then
    exit(iftrue);
  result := iffalse
end;

function ifthen(condition: boolean; iftrue: double; iffalse: double): double;
begin
  if condition then
    exit(iftrue);
  result := iffalse
end;

function sign(value: int64): tvaluesign; begin result := ord(value > 0) - ord(value < 0) end;
function sign(value: float): tvaluesign; begin result := ord(value > 0) - ord(value < 0) end;
function comparevalue(one, other: int64): tvaluerelationship; begin result := ord(one > other) - ord(one < other) end;
function comparevalue(one, other: qword): tvaluerelationship; begin result := ord(one > other) - ord(one < other) end;

function comparevalue(one, other: single; epsilon: single): tvaluerelationship;
begin
  result := (ord(one > other) - ord(one < other)) * ord(abs(one - other) > epsilon)
end;

function comparevalue(one, other: double; epsilon: double): tvaluerelationship;
begin
  result := (ord(one > other) - ord(one < other)) * ord(abs(one - other) > epsilon)
end;

function comparevalue(one, other: extended; epsilon: extended): tvaluerelationship;
begin
  result := (ord(one > other) - ord(one < other)) * ord(abs(one - other) > epsilon)
end;

function iszero(value: single; epsilon: single): boolean;
begin
  if epsilon = 0 then
    epsilon := 1e-4;
  result := abs(value) <= epsilon
end;

function iszero(value: double; epsilon: double): boolean;
begin
  if epsilon = 0 then
    epsilon := 1e-12;
  result := abs(value) <= epsilon
end;

function iszero(value: extended; epsilon: extended): boolean;
begin
  if epsilon = 0 then
    epsilon := 1e-16;
  result := abs(value) <= epsilon
end;

function samevalue(one, other: single; epsilon: single): boolean;
begin
  if epsilon = 0 then
    epsilon := max(min(abs(one), abs(other)), single(1.0)) * 1e-4;
  result := abs(one - other) <= epsilon
end;

function samevalue(one, other: double; epsilon: double): boolean;
begin
  if epsilon = 0 then
    epsilon := max(min(abs(one), abs(other)), double(1.0)) * 1e-12;
  result := abs(one - other) <= epsilon
end;

function samevalue(one, other: extended; epsilon: extended): boolean;
begin
  if epsilon = 0 then
    epsilon := max(min(abs(one), abs(other)), extended(1.0)) * 1e-16;
  result := abs(one - other) <= epsilon
end;

function isnan(value: float): boolean; begin result := value <> value end;
function isinfinite(value: float): boolean; begin result := abs(value) = infinity end;

end.
