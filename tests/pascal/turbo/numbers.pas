program Numbers;
uses math;
var b: byte; s: shortint; w: word; l: longint; u: longword; q: qword; k: int64;
  d: double; f: single; e: extended; code: integer; text: string;
begin
  b := 200; s := -2; l := 35; u := 4000000000; q := high(qword); k := -7;
  writeln(sizeof(integer), ' ', maxint, ' ', b + b, ' ', not b, ' ', u * u); { prints: 2 32767 400 55 16000000000000000000 }
  writeln(1 shl l, ' ', int64(1) shl l, ' ', s shr 1, ' ', u shl 1, ' ', b xor 255); { prints: 8 34359738368 2147483647 3705032704 55 }
  writeln(k div 2, ' ', k mod 2, ' ', 7 mod -2, ' ', q div 10, ' ', q mod 10); { prints: -3 -1 1 1844674407370955161 5 }
  writeln(q > 1, u > s, byte(l * 10), ' ', shortint(b), ' ', chr(l + 30), hi(word($1234))); { prints: TRUETRUE94 -56 A18 }
  {$push}{$R-}
  b := b + 100; w := s; q := q + 2; k := high(int64); inc(k);
  {$pop}
  writeln(b, ' ', w, ' ', q, ' ', k); { prints: 44 65534 1 -9223372036854775808 }
  d := 2; f := 2; e := 2;
  writeln(d / 3, f / 3, l / 7); { prints: | 6.6666666666666663E-001 6.666666865E-01 5.0000000000000000E+000| }
  writeln(pi, d:10, -e:12); { prints: | 3.14159265358979323851E+0000 2.00E+000-2.000E+0000| }
  writeln(2.675:0:2, ' ', -0.001:0:2, ' ', d / 3:0:20, 1e300 * d:8:2); { prints: 2.68 -0.00 0.66666666666666663000 2.0E+0300 }
  writeln(round(d + 0.5), round(d + 1.5), trunc(-d / 3), ' ', int(-e / 0.8):0:1, ' ', frac(e / 8):0:2); { prints: 240 -2.0 0.25 }
  writeln(max(l, 3), floor(-d / 3), ceil(d / 3), ' ', power(d, 10):0:0, ' ', 2 ** 5, ' ', arctan2(1, -1):0:4); { prints: 35-11 1024 32 2.3562 }
  val(' 12', l, code); write(l, code); val('12x', l, code); write(' ', code);
  val('$1F', b, code); write(' ', b); val('-1.5e1', d, code); writeln(' ', d:0:1, code); { prints: 120 3 31 -15.00 }
  str(d:8:2, text); write(text, '|'); str(q:3, text); writeln(text); { prints: |  -15.00|  1| }
  writeln(random(100), ' ', random(100), ' ', random:0:6); { prints: 54 59 0.715189 }
  randseed := 0; writeln(random(100)); { prints: 54 }
end.
