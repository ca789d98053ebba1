{ Powers, logarithms and hyperbolic functions, which runtime/numbers/elementary.c works out. }
unit math;
{$mode objfpc}{$H+}

interface

function intpower(base: float; exponent: longint): float; external;
function power(base, exponent: float): float; external;
function ldexp(value: float; exponent: longint): float; external;
procedure frexp(value: float; var mantissa: float; var exponent: longint);
function log10(value: float): float; external;
function log2(value: float): float; external;
function logn(base, value: float): float; external;
function lnxp1(value: float): float; external;
function hypot(x, y: float): float; external;
function sinh(value: float): float; external;
function cosh(value: float): float; external;
function tanh(value: float): float; external;
function arsinh(value: float): float; external;
function arcosh(value: float): float; external;
function artanh(value: float): float; external;
function arcsinh(value: float): float; external 'arsinh';
function arccosh(value: float): float; external 'arcosh';
function arctanh(value: float): float; external 'artanh';

implementation

function binary_exponent(value: float): longint; external;

procedure frexp(value: float; var mantissa: float; var exponent: longint);
begin
  exponent := binary_exponent(value);
  mantissa := ldexp(value, -exponent)
end;

end.
