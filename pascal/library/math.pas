{ Mathematical functions. They are in the files of math/, by topic. }
unit math;
{$mode objfpc}{$H+}

interface

type
  float = extended;
  pfloat = ^float;
  tvaluesign = -1..1;
  tvaluerelationship = -1..1;
  troundtorange = -37..37;

const
  infinity = single(1 / 0);
  neginfinity = single(-1 / 0);
  nan = single(0 / 0);
  minsingle = 1.1754943508e-38;
  maxsingle = 3.4028234664e+38;
  mindouble = 2.2250738585072014e-308;
  maxdouble = 1.7976931348623157e+308;
  minextended = 3.36210314311209350626e-4932;
  maxextended = 1.18973149535723176502e+4932;
  minfloat = minextended;
  maxfloat = maxextended;
  negativevalue = -1;
  zerovalue = 0;
  positivevalue = 1;
  lessthanvalue = -1;
  equalsvalue = 0;
  greaterthanvalue = 1;

{ An operator has no name for a program to mention, so these are always read. }
operator **(base, exponent: float): float;
operator **(base, exponent: int64): int64;
operator mod(dividend, divisor: float): float;

implementation

function real_power(base, exponent: float): float; external 'power';
function whole_power(base: float; exponent: int64): float; external 'intpower';

operator **(base, exponent: float): float; begin result := real_power(base, exponent) end;
operator **(base, exponent: int64): int64; begin result := round(whole_power(base, exponent)) end;

operator mod(dividend, divisor: float): float;
begin
  result := dividend - divisor * int(dividend / divisor);
  if abs(abs(result) - abs(divisor)) <= abs(divisor) * 1e-16 then
    result := 0
end;

end.
