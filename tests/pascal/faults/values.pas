program values(input, output);
type colour = (red, green, blue); digit = 0..9;
var which, i, zero: integer; a: array [1..10] of integer; d: digit; c: colour; x: real; never: 1..10;
    byname: array [red..green] of char; s: set of digit; wide: set of 0..99; z: packed array [1..4] of integer;
function nothing(n: integer): integer;
begin if n > 0 then nothing := n
end;                                     { when 1 faults: the function 'nothing' ends without setting its result }
procedure take(n: digit); begin end;
procedure walk(var v: array [lo..hi: digit] of integer); begin end;
procedure reach(var v: array [lo..hi: integer] of integer);
begin
  if which = 2 then v[hi + 1] := 0;      { when 2 faults: index 11 is outside the array's bounds 1..10 }
  if which = 3 then walk(v)              { when 3 faults: value 10 is outside the range 0..9 }
end;
begin
  read(which); zero := 0; i := maxint; c := blue; wide := [5, 50]; s := []; x := 1e300;
  case which of
    0: writeln('clean');                 { prints: clean }
    1: i := nothing(0);
    2, 3: reach(a);
    4: for i := 1 to which + 7 do a[i] := 0; { when 4 faults: index 11 is outside the array's bounds 1..10, in 'a[i]' }
    5: for i := which downto 1 do a[i - 1] := 0; { when 5 faults: index 0 is outside }
    6: byname[c] := 'x';                 { when 6 faults: index blue is outside the array's bounds red..green }
    7: a[never] := 0;                    { when 7 faults: index 0 is outside }
    8: d := which + 2;                   { when 8 faults: value 10 is outside the range 0..9 }
    9: take(-which);                     { when 9 faults: value -9 is outside the range 0..9 }
    10: for d := 1 to which do;          { when 10 faults: value 10 is outside the range 0..9 }
    11: i := i + which;                  { when 11 faults: overflow: 9223372036854775807 + 11 }
    12: i := -i - which;                 { when 12 faults: overflow: -9223372036854775807 - 12 }
    13: i := sqr(i);                     { when 13 faults: overflow: 9223372036854775807 * 9223372036854775807 }
    14: i := abs(-i - 1);                { when 14 faults: integer overflow }
    15: i := (-i - 1) div (zero - 1);    { when 15 faults: overflow: -9223372036854775808 div -1 }
    16: i := which div zero;             { when 16 faults: division by zero: 16 div 0 }
    17: i := which mod zero;             { when 17 faults: division by zero: 17 mod 0 }
    18: i := which mod (-2);             { when 18 faults: 18 mod -2 }
    19: x := which / zero;               { when 19 faults: division by zero: 19 / 0 }
    20: x := sqrt(-which);               { when 20 faults: sqrt(-20) does not exist }
    21: x := ln(zero);                   { when 21 faults: ln(0) does not exist }
    22: i := round(x);                   { when 22 faults: 1e+300 does not fit in an integer }
    23: x := exp(x);                     { when 23 faults: real overflow }
    24: writeln(x * x);                  { when 24 faults: real overflow }
    25: c := succ(c);                    { when 25 faults: succ(blue) is out of range }
    26: write(pred(chr(zero)));          { when 26 faults: pred(chr(0)) is out of range }
    27: write(chr(which * 10));          { when 27 faults: value 270 is outside the range 0..255 }
    28: case c of red, green: end;       { when 28 faults: no case matches the value blue }
    29: s := wide;                       { when 29 faults: set member 50 is outside the set's range 0..9 }
    30: s := s + [which];                { when 30 faults: set member 30 is outside }
    31: s := [1, 2..which];              { when 31 faults: set member 31 is outside }
    32: pack(a, 8, z);                   { when 32 faults: 4 elements from index 8 run past }
    33: unpack(z, a, zero)               { when 33 faults: index 0 is outside }
  end
end.
