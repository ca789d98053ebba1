uses sysutils;
var which, small: integer; k: int64; q: qword; a: array of byte; s: ansistring; f: text; p: ^longint;
  x: double; few: array[1..4] of byte;
begin
  readln(which); small := maxint; k := high(int64); q := 0; s := 'abc';
  case which of
    1: inc(small); { when 1 faults: 16 bits, so declare a longint }
    2: k := k + 1; { when 2 faults: or run with --no-checks }
    3: dec(q); { when 3 faults: 0 - 1 does not fit in a qword }
    4: a[0] := 1; { when 4 faults: the array, which is empty }
    5: write(s[4]); { when 5 faults: outside the string's bounds 1..3 }
    6: k := strtoint(s); { when 6 faults: 'abc' is not an integer }
    7: begin assign(f, 'missing'); reset(f) end; { when 7 faults: cannot open 'missing' }
    8: fillchar(few[2], 4, 0); { when 8 faults: needs 4 bytes, but its variable has 3 }
    9: begin getmem(p, 4); freemem(p); p^ := 1 end; { when 9 faults: is dangling }
    10: write(format('%d', [s])); { when 10 faults: does not suit its value }
    11: setlength(a, -which); { when 11 faults: cannot have the length -11 }
    12: k := k mod (which - 12); { when 12 faults: division by zero }
    13: q := which - 14; { when 13 faults: is negative, and a qword never is }
    14: {$C+} assert(which = 0, 'why'); { when 14 faults: an assertion failed: why }
    15: for small := 3 downto 0 do k := ord(s[small]); { when 15 faults: index 0 is outside the string's }
    16: for small := 4 to 4 do k := ord(s[small]); { when 16 faults: index 4 is outside the string's }
    17: begin x := 1e308; x := x * which; writeln(x - x) end; { when 17 faults: real overflow }
  end
end.
