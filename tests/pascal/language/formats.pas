program formats(output);
begin
  writeln(1, true, 'c', 'text');                 { prints: |          1 truectext| }
  writeln(-12345:2, 'abc':2, 'abc':5, 'x':3, true:2, false:7); { prints: -12345ab  abc  xtr  false }
  writeln(-maxint - 1);                          { prints: -9223372036854775808 }
  writeln(123.456);                              { prints: | 1.2345600000000000e+002| }
  writeln(-1.5e-300:1, 0.0:10, 9.9999:10);       { prints: -1.5e-300 0.00e+000 1.00e+001 }
  writeln(0.5:27);                               { prints: | 5.0000000000000000000e-001| }
  writeln(0.125:1:2, 2.675:5:2, 1.005:5:2, 1.0049999:5:2, -0.25:5:1); { prints: 0.13 2.68 1.01 1.00 -0.3 }
  writeln(-0.001:1:1, 99.999:7:2, 0.05:4:1, 0.00049:6:3); { prints: 0.0 100.00 0.1 0.000 }
  writeln(1e22:1:1, 0.1:23:20)                   { prints: 10000000000000000000000.0 0.10000000000000001000 }
end.
