program undefined(input, output);
type shape = (round, square); word3 = packed array [1..3] of char;
  tagged = record case kind: shape of round: (radius: integer); square: (side: integer; next: ^integer) end;
  plain = record case boolean of true: (a, b: integer); false: (c: integer) end;
var which, i, n: integer; t, u: tagged; v: plain; p: ^tagged; q, r: ^integer; w: word3; x: real;
    f: file of integer; row, copy: array [1..2] of integer; s: set of char;
procedure fresh(first: boolean);
  var local: integer;
begin if first then local := 1 else n := local end; { when 1 faults: 'local' is used while its value is undefined }
procedure moves(var element: integer);
begin put(f) end;                                   { when 2 faults: while a var parameter or 'with' uses its buffer }
begin
  read(which); row[1] := 1; copy := row; t.kind := round; t.radius := 1; rewrite(f); x := 1e300;
  case which of
    0: begin u := t; new(p); p^.kind := square; dispose(p, square); writeln(copy[1] + u.radius:1) end; { prints: 2 }
    1: begin fresh(true); fresh(false) end;
    2: begin f^ := 1; moves(f^) end;
    3: n := copy[2];                                { when 3 faults: 'copy[2]' is used while }
    4: begin for i := 1 to 2 do; n := i end;        { when 4 faults: 'i' is used while }
    5: n := t.side;                                 { when 5 faults: variant that is not active }
    6: t.side := 1;                                 { when 6 faults: variant that is not active }
    7: begin t.kind := square; new(t.next); t.kind := round; t.kind := square; t.next^ := 1 end; { when 7 faults: undefined }
    8: begin v.a := 1; v.b := 1; v.c := 1; v.a := 1; n := v.b end; { when 8 faults: undefined }
    9: begin v.a := 1; n := v.c end;                { when 9 faults: not active }
    10: begin new(p, round); p^.kind := square end; { when 10 faults: changes the variant that 'new' chose }
    11: begin new(p, round); dispose(p) end;        { when 11 faults: the same variants }
    12: begin new(p, round); p^ := t end;           { when 12 faults: only field by field }
    13: begin new(q); n := q^ end;                  { when 13 faults: undefined }
    14: begin new(q); r := q; dispose(q); if r = nil then end; { when 14 faults: dangling }
    15: begin w[1] := 'a'; write(w) end;            { when 15 faults: undefined }
    16: put(f);                                     { when 16 faults: undefined }
    17: begin reset(f); n := f^ end;                { when 17 faults: undefined }
    18: write(1:which - 18);                        { when 18 faults: field width is 0 }
    19: write(x:1:0);                               { when 19 faults: decimal places is 0 }
    20: x := x * x;                                 { when 20 faults: real overflow }
    21: s := s + ['a']                              { when 21 faults: undefined }
  end
end.
