program arithmetic(output);
const big = 9000000000; low = -big; half = 0.5;
type small = -100..100; wide = -2000000000..2000000000;
var i, j: integer; s: small; w: wide; x: real;
begin
  i := -17; j := 5;
  writeln(i div j:1, ' ', i mod j:1, ' ', -17 mod 5:1, ' ', i mod 5:1, ' ', i mod 8:1); { prints: -3 3 -2 3 7 }
  writeln(maxint:1, ' ', low:1);              { prints: 9223372036854775807 -9000000000 }
  i := big; j := 7;
  writeln(i div j:1, ' ', i mod j:1, ' ', (-i) mod j:1); { prints: 1285714285 5 2 }
  s := -100; w := 2000000000;
  writeln(s * s * s * s * s:1, ' ', w * w:1, ' ', w + w:1); { prints: -10000000000 4000000000000000000 4000000000 }
  writeln(100000 * 100000:1, ' ', abs(s):1, ' ', sqr(s):1); { prints: 10000000000 100 10000 }
  writeln(round(2.5):1, round(-2.5):3, round(0.49999999999999994):2, trunc(-3.9):3); { prints: 3 -3 0 -3 }
  x := 7 / 2;
  writeln(x:1:1, 1 - (-half):4:1, sqr(x):6:2, abs(-x):4:1); { prints: 3.5 1.5 12.25 3.5 }
  writeln(sqrt(2):1:4, sin(0):4:1, cos(0):4:1, ln(exp(2)):4:1, 4 * arctan(1):7:4); { prints: 1.4142 0.0 1.0 2.0 3.1416 }
  writeln(odd(-3), odd(4), j < x * 3, succ('a'), pred('c'), chr(ord('0') + j)); { prints: | truefalse truebb7| }
end.
