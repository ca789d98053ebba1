{ Mathematical functions. }
unit math;
{$mode objfpc}

interface

type
  float = extended;
  tvaluesign = -1..1;

const
  infinity = 1 / 0;
  neginfinity = -1 / 0;
  nan = 0 / 0;
  minsingle = 1.1754943508e-38;
  maxsingle = 3.4028234664e+38;
  mindouble = 2.2250738585072014e-308;
  maxdouble = 1.7976931348623157e+308;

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
function ifthen(condition: boolean; iftrue: int64; iffalse: int64 = 0): int64;
function ifthen(condition: boolean; iftrue: double; iffalse: double = 0): double;
function inrange(value, least, most: int64): boolean;
function inrange(value, least, most: double): boolean;
function ensurerange(value, least, most: int64): int64;
function ensurerange(value, least, most: double): double;
function sign(value: int64): tvaluesign;
function sign(value: float): tvaluesign;
function comparevalue(one, other: int64): tvaluesign;
function comparevalue(one, other: float): tvaluesign;
function iszero(value: float; epsilon: float = 1e-12): boolean;
function samevalue(one, other: float; epsilon: float = 0): boolean;
function isnan(value: float): boolean;
function isinfinite(value: float): boolean;

function floor(value: float): longint;
function ceil(value: float): longint;
function floor64(value: float): int64;
function ceil64(value: float): int64;
function roundto(value: float; digit: longint): float;
function simpleroundto(value: float; digit: longint = -2): float;
function fmod(dividend, divisor: float): float;
procedure divmod(dividend, divisor: int64; var quotient, remainder: word);
procedure divmod(dividend, divisor: int64; var quotient, remainder: smallint);
procedure divmod(dividend, divisor: int64; var quotient, remainder: longint);
procedure divmod(dividend, divisor: int64; var quotient, remainder: longword);
function randomrange(from, upto: int64): int64;
function randg(mean, deviation: float): float;

function intpower(base: float; exponent: int64): float;
function power(base, exponent: float): float;
operator **(base, exponent: float): float;
operator **(base, exponent: int64): int64;
function ldexp(value: float; exponent: longint): float;
function log10(value: float): float;
function log2(value: float): float; external;
function logn(base, value: float): float;
function hypot(x, y: float): float;

function degtorad(degrees: float): float;
function radtodeg(radians: float): float;
procedure sincos(angle: float; out sine, cosine: double);
procedure sincos(angle: float; out sine, cosine: extended);
function tan(angle: float): float; external;
function cot(angle: float): float;
function cotan(angle: float): float;
function arcsin(value: float): float;
function arccos(value: float): float;
function arctan2(y, x: float): float; external;
function sinh(value: float): float;
function cosh(value: float): float;
function tanh(value: float): float;

function sum(const values: array of double): float;
function sum(const values: array of extended): float;
function sumint(const values: array of longint): int64;
function sumint(const values: array of int64): int64;
function mean(const values: array of double): float;
function mean(const values: array of extended): float;
function sumofsquares(const values: array of double): float;
function variance(const values: array of double): float;
function stddev(const values: array of double): float;
function minvalue(const values: array of double): double;
function minvalue(const values: array of longint): longint;
function maxvalue(const values: array of double): double;
function maxvalue(const values: array of longint): longint;
function minintvalue(const values: array of longint): longint;
function maxintvalue(const values: array of longint): longint;

function sec(angle: float): float;
function csc(angle: float): float;
function arcsinh(value: float): float;
function arccosh(value: float): float;
function arctanh(value: float): float;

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

function inrange(value, least, most: int64): boolean; begin result := (value >= least) and (value <= most) end;
function inrange(value, least, most: double): boolean; begin result := (value >= least) and (value <= most) end;
function ensurerange(value, least, most: int64): int64; begin result := min(max(value, least), most) end;
function ensurerange(value, least, most: double): double; begin result := min(max(value, least), most) end;
function comparevalue(one, other: int64): tvaluesign; begin result := ord(one > other) - ord(one < other) end;
function comparevalue(one, other: float): tvaluesign; begin result := ord(one > other) - ord(one < other) end;
function sign(value: int64): tvaluesign; begin result := comparevalue(value, 0) end;
function sign(value: float): tvaluesign; begin result := comparevalue(value, 0) end;
function iszero(value: float; epsilon: float): boolean; begin result := abs(value) <= epsilon end;
function isnan(value: float): boolean; begin result := value <> value end;
function isinfinite(value: float): boolean; begin result := abs(value) = infinity end;

function samevalue(one, other: float; epsilon: float): boolean;
begin
  if epsilon = 0 then
    epsilon := max(min(abs(one), abs(other)), 1) * 1e-12;
  result := abs(one - other) <= epsilon
end;

function floor64(value: float): int64; begin result := trunc(value) - ord(trunc(value) > value) end;
function ceil64(value: float): int64; begin result := trunc(value) + ord(trunc(value) < value) end;
function floor(value: float): longint; begin result := floor64(value) end;
function ceil(value: float): longint; begin result := ceil64(value) end;

function roundto(value: float; digit: longint): float;
begin
  result := round(value / intpower(10, digit)) * intpower(10, digit)
end;

function simpleroundto(value: float; digit: longint): float;
begin
  result := int(value * intpower(10, -digit) + sign(value) / 2) / intpower(10, -digit)
end;

function fmod(dividend, divisor: float): float;
begin
  result := dividend - divisor * int(dividend / divisor)
end;

procedure divmod(dividend, divisor: int64; var quotient, remainder: word);
begin
  quotient := dividend div divisor;
  remainder := dividend mod divisor
end;

procedure divmod(dividend, divisor: int64; var quotient, remainder: smallint);
begin
  quotient := dividend div divisor;
  remainder := dividend mod divisor
end;

procedure divmod(dividend, divisor: int64; var quotient, remainder: longint);
begin
  quotient := dividend div divisor;
  remainder := dividend mod divisor
end;

procedure divmod(dividend, divisor: int64; var quotient, remainder: longword);
begin
  quotient := dividend div divisor;
  remainder := dividend mod divisor
end;

function randomrange(from, upto: int64): int64;
begin
  result := random(abs(upto - from)) + min(from, upto)
end;

{ Marsaglia's polar method. }
function randg(mean, deviation: float): float;
var
  x, square: float;
begin
  repeat
    x := 2 * random - 1;
    square := sqr(x) + sqr(2 * random - 1)
  until (square < 1) and (square > 0);
  result := sqrt(-2 * ln(square) / square) * x * deviation + mean
end;

function intpower(base: float; exponent: int64): float;
begin
  if exponent < 0 then
    base := 1 / base;
  exponent := abs(exponent);
  result := 1;
  while exponent > 0 do
  begin
    if odd(exponent) then
      result := result * base;
    exponent := exponent div 2;
    if exponent > 0 then
      base := sqr(base)
  end
end;

function power(base, exponent: float): float;
begin
  if (abs(exponent) <= maxint) and (frac(exponent) = 0) then
    exit(intpower(base, trunc(exponent)));
  if (base = 0) and (exponent > 0) then
    exit(0);
  result := exp(exponent * ln(base))
end;

operator **(base, exponent: float): float; begin result := power(base, exponent) end;
operator **(base, exponent: int64): int64; begin result := round(intpower(base, exponent)) end;
function ldexp(value: float; exponent: longint): float; begin result := value * intpower(2, exponent) end;
function log10(value: float): float; begin result := ln(value) * 0.43429448190325182765 end;
function logn(base, value: float): float; begin result := ln(value) / ln(base) end;
function hypot(x, y: float): float; begin result := sqrt(sqr(x) + sqr(y)) end;
function degtorad(degrees: float): float; begin result := degrees * (pi / 180) end;
function radtodeg(radians: float): float; begin result := radians * (180 / pi) end;

procedure sincos(angle: float; out sine, cosine: double);
begin
  sine := sin(angle);
  cosine := cos(angle)
end;

procedure sincos(angle: float; out sine, cosine: extended);
begin
  sine := sin(angle);
  cosine := cos(angle)
end;

function cot(angle: float): float; begin result := cos(angle) / sin(angle) end;
function cotan(angle: float): float; begin result := cot(angle) end;
function arcsin(value: float): float; begin result := arctan2(value, sqrt((1 - value) * (1 + value))) end;
function arccos(value: float): float; begin result := arctan2(sqrt((1 - value) * (1 + value)), value) end;
function sinh(value: float): float; begin result := (exp(value) - exp(-value)) / 2 end;
function cosh(value: float): float; begin result := (exp(value) + exp(-value)) / 2 end;

function tanh(value: float): float;
begin
  result := exp(-2 * abs(value));
  result := sign(value) * (1 - result) / (1 + result)
end;

function sum(const values: array of double): float;
var
  each: double;
begin
  result := 0;
  for each in values do
    result := result + each
end;

function sum(const values: array of extended): float;
var
  each: extended;
begin
  result := 0;
  for each in values do
    result := result + each
end;

function sumint(const values: array of longint): int64;
var
  each: longint;
begin
  result := 0;
  for each in values do
    inc(result, each)
end;

function sumint(const values: array of int64): int64;
var
  each: int64;
begin
  result := 0;
  for each in values do
    inc(result, each)
end;

function mean(const values: array of double): float; begin result := sum(values) / length(values) end;
function mean(const values: array of extended): float; begin result := sum(values) / length(values) end;

function sumofsquares(const values: array of double): float;
var
  each: double;
begin
  result := 0;
  for each in values do
    result := result + sqr(each)
end;

function variance(const values: array of double): float;
var
  each: double;
  middle: float;
begin
  result := 0;
  middle := mean(values);
  for each in values do
    result := result + sqr(each - middle);
  result := result / max(length(values) - 1, 1)
end;

function stddev(const values: array of double): float; begin result := sqrt(variance(values)) end;

function minvalue(const values: array of double): double;
var
  each: double;
begin
  result := values[0];
  for each in values do
    result := min(result, each)
end;

function minvalue(const values: array of longint): longint;
var
  each: longint;
begin
  result := values[0];
  for each in values do
    result := min(result, each)
end;

function maxvalue(const values: array of double): double;
var
  each: double;
begin
  result := values[0];
  for each in values do
    result := max(result, each)
end;

function maxvalue(const values: array of longint): longint;
var
  each: longint;
begin
  result := values[0];
  for each in values do
    result := max(result, each)
end;

function minintvalue(const values: array of longint): longint; begin result := minvalue(values) end;
function maxintvalue(const values: array of longint): longint; begin result := maxvalue(values) end;

function sec(angle: float): float; begin result := 1 / cos(angle) end;
function csc(angle: float): float; begin result := 1 / sin(angle) end;
function arcsinh(value: float): float; begin result := sign(value) * ln(abs(value) + sqrt(sqr(value) + 1)) end;
function arccosh(value: float): float; begin result := ln(value + sqrt(sqr(value) - 1)) end;
function arctanh(value: float): float; begin result := ln((1 + value) / (1 - value)) / 2 end;

end.
