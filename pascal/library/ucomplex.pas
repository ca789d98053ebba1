{ Complex numbers. }
unit ucomplex;
{$mode objfpc}{$H+}

interface

type
  complex = record
    re, im: real
  end;
  pcomplex = ^complex;

const
  i: complex = (re: 0; im: 1);
  _0: complex = (re: 0; im: 0);

function cinit(re, im: real): complex;
function csamevalue(const left, right: complex): boolean;
function cmod(const z: complex): real;
function carg(const z: complex): real;
function cong(const z: complex): complex;
function cinv(const z: complex): complex;
function csqr(const z: complex): complex;
function csqrt(const z: complex): complex;
function cexp(const z: complex): complex;
function cln(const z: complex): complex;
function csin(const z: complex): complex;
function ccos(const z: complex): complex;
function ctg(const z: complex): complex;
function csh(const z: complex): complex;
function cch(const z: complex): complex;
function cth(const z: complex): complex;
function cstr(const z: complex; width: longint = 24; places: longint = -1): string;

operator +(const left, right: complex): complex;
operator +(const left: complex; right: real): complex;
operator +(left: real; const right: complex): complex;
operator -(const z: complex): complex;
operator -(const left, right: complex): complex;
operator -(const left: complex; right: real): complex;
operator -(left: real; const right: complex): complex;
operator *(const left, right: complex): complex;
operator *(const left: complex; right: real): complex;
operator *(left: real; const right: complex): complex;
operator /(const left, right: complex): complex;
operator /(const left: complex; right: real): complex;
operator /(left: real; const right: complex): complex;
operator **(const left, right: complex): complex;
operator **(const left: complex; right: real): complex;
operator **(left: real; const right: complex): complex;
operator =(const left, right: complex): boolean;
operator =(const left: complex; right: real): boolean;
operator =(left: real; const right: complex): boolean;

implementation

uses
  math;

function cinit(re, im: real): complex;
begin
  result.re := re;
  result.im := im
end;

function squared_length(const z: complex): real; begin result := sqr(z.re) + sqr(z.im) end;

function csamevalue(const left, right: complex): boolean;
begin
  result := samevalue(left.re, right.re) and samevalue(left.im, right.im)
end;

function cmod(const z: complex): real; begin result := sqrt(squared_length(z)) end;
function carg(const z: complex): real; begin result := arctan2(z.im, z.re) end;
function cong(const z: complex): complex; begin result := cinit(z.re, -z.im) end;
function cinv(const z: complex): complex; begin result := cong(z) / squared_length(z) end;
function csqr(const z: complex): complex; begin result := cinit(sqr(z.re) - sqr(z.im), 2 * z.re * z.im) end;

{ The larger part comes from a sum, and the smaller from that, so that no digits cancel. }
function csqrt(const z: complex): complex;
var
  larger: real;
begin
  larger := sqrt((abs(z.re) + cmod(z)) / 2);
  if larger = 0 then
    exit(z);
  if z.re >= 0 then
    exit(cinit(larger, z.im / (2 * larger)));
  result := cinit(z.im / (2 * larger), larger);
  if z.im < 0 then
    result := -result
end;

function cexp(const z: complex): complex;
var
  size: real;
begin
  size := exp(z.re);
  result := cinit(size * cos(z.im), size * sin(z.im))
end;

function cln(const z: complex): complex; begin result := cinit(ln(cmod(z)), carg(z)) end;
function csin(const z: complex): complex; begin result := cinit(sin(z.re) * cosh(z.im), cos(z.re) * sinh(z.im)) end;
function ccos(const z: complex): complex; begin result := cinit(cos(z.re) * cosh(z.im), -sin(z.re) * sinh(z.im)) end;
function ctg(const z: complex): complex; begin result := csin(z) / ccos(z) end;
function csh(const z: complex): complex; begin result := cinit(sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im)) end;
function cch(const z: complex): complex; begin result := cinit(cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im)) end;
function cth(const z: complex): complex; begin result := csh(z) / cch(z) end;

function joined(const re: string; im: string; sign: real): string;
begin
  while im[1] = ' ' do
    delete(im, 1, 1);
  result := re;
  if sign <> 0 then
    result := re + stringofchar('+', ord(sign > 0)) + im + 'i'
end;

function cstr(const z: complex; width: longint; places: longint): string;
var
  re, im: string;
begin
  str(z.re:width:places, re);
  str(z.im:width:places, im);
  result := joined(re, im, z.im)
end;

operator +(const left, right: complex): complex; begin result := cinit(left.re + right.re, left.im + right.im) end;
operator +(const left: complex; right: real): complex; begin result := cinit(left.re + right, left.im) end;
operator +(left: real; const right: complex): complex; begin result := right + left end;
operator -(const z: complex): complex; begin result := cinit(-z.re, -z.im) end;
operator -(const left, right: complex): complex; begin result := cinit(left.re - right.re, left.im - right.im) end;
operator -(const left: complex; right: real): complex; begin result := cinit(left.re - right, left.im) end;
operator -(left: real; const right: complex): complex; begin result := cinit(left - right.re, -right.im) end;

operator *(const left, right: complex): complex;
begin
  result := cinit(left.re * right.re - left.im * right.im, left.re * right.im + left.im * right.re)
end;

operator *(const left: complex; right: real): complex; begin result := cinit(left.re * right, left.im * right) end;
operator *(left: real; const right: complex): complex; begin result := right * left end;

{ Smith's method, which squares nothing and so overflows only where the quotient does. }
operator /(const left, right: complex): complex;
var
  ratio: real;
begin
  if abs(right.re) > abs(right.im) then
  begin
    ratio := right.im / right.re;
    exit(cinit(left.re + left.im * ratio, left.im - left.re * ratio) / (right.re + right.im * ratio))
  end;
  ratio := right.re / right.im;
  result := cinit(left.im + left.re * ratio, left.im * ratio - left.re) / (right.im + right.re * ratio)
end;

operator /(const left: complex; right: real): complex; begin result := cinit(left.re / right, left.im / right) end;
operator /(left: real; const right: complex): complex; begin result := left * cong(right) / squared_length(right) end;
operator **(const left, right: complex): complex; begin result := cexp(right * cln(left)) end;
operator **(const left: complex; right: real): complex; begin result := cexp(right * cln(left)) end;
operator **(left: real; const right: complex): complex; begin result := cexp(right * ln(left)) end;
operator =(const left, right: complex): boolean; begin result := (left.re = right.re) and (left.im = right.im) end;
operator =(const left: complex; right: real): boolean; begin result := left = cinit(right, 0) end;
operator =(left: real; const right: complex): boolean; begin result := right = left end;

end.
