{ Complex numbers. }
unit ucomplex;
{$mode objfpc}

interface

type
  complex = record
    re, im: real
  end;

const
  i: complex = (re: 0; im: 1);

function cinit(re, im: real): complex;
function cmod(const z: complex): real;
function carg(const z: complex): real;
function cong(const z: complex): complex;
function cinv(const z: complex): complex;
function cexp(const z: complex): complex;
function cln(const z: complex): complex;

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
operator =(const left, right: complex): boolean;

implementation

uses
  math;

function cinit(re, im: real): complex;
begin
  result.re := re;
  result.im := im
end;

function squared_length(const z: complex): real; begin result := sqr(z.re) + sqr(z.im) end;
function cmod(const z: complex): real; begin result := sqrt(squared_length(z)) end;
function carg(const z: complex): real; begin result := arctan2(z.im, z.re) end;
function cong(const z: complex): complex; begin result := cinit(z.re, -z.im) end;
function cinv(const z: complex): complex; begin result := cong(z) / squared_length(z) end;
function cexp(const z: complex): complex; begin result := exp(z.re) * cinit(cos(z.im), sin(z.im)) end;
function cln(const z: complex): complex; begin result := cinit(ln(cmod(z)), carg(z)) end;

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
operator /(const left, right: complex): complex; begin result := left * cong(right) / squared_length(right) end;
operator /(const left: complex; right: real): complex; begin result := cinit(left.re / right, left.im / right) end;
operator /(left: real; const right: complex): complex; begin result := left * cinv(right) end;
operator =(const left, right: complex): boolean; begin result := (left.re = right.re) and (left.im = right.im) end;

end.
