{ The errors of reals, once they are masked. }
{$mode objfpc}
uses math;
var
  zero, large: double;
begin
  zero := 0;
  large := 1e5;
  writeln(exzerodivide in getexceptionmask, exprecision in getexceptionmask);
  writeln(exinvalidop in setexceptionmask(getexceptionmask + [exinvalidop, exzerodivide, exoverflow]));
  writeln(1 / zero:6, -1 / zero:6, zero / zero:6, sqrt(zero - 1):6, ln(zero):6, exp(large):6);
  writeln(arcsin(large):6, log10(zero):6, intpower(large, 5000):6);
  writeln(infinity, neginfinity, nan);
  writeln('end')
end.
