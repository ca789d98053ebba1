const Limit = 3; Table: array[1..2] of byte = (1, 2, 3); { rejected: has 3 values, but array[1..2] of byte needs 2 }
type Wide = string[300]; { rejected: a short string holds 1 to 255 }
var n: integer; s: string; a: array of byte;
  m: integer = n; { rejected: a first value must be a constant }
procedure Show(const n: integer); begin n := 1 end; { rejected: is a const parameter }
procedure Show(c: char); begin end;
procedure Show(d: char); begin end; { rejected: already declared, on line 6 }
begin
  break; { rejected: can stand only in a loop }
  exit(1); { rejected: only a function's 'exit' takes a value }
  Show(1.5); { rejected: no routine called 'Show' takes arguments of these types }
  n := s; { rejected: cannot assign string to }
  setlength(a, 1, 2); { rejected: no further dimension }
  case n of 1..5: ; 4: end; { rejected: 4 is listed twice }
  for n in Limit do; { rejected: an array, a string, a set or a type }
  s := n.ToString; { rejected: only the common type helpers }
end.
