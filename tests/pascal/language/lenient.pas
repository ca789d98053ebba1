{ What real programs do, and only --strict refuses. }
{ options: --heap=pages } { options: --no-checks }
program lenient(output);
var pas_call, count: integer;
type digit = 1..9;
  pun = record case integer of 1: (whole: integer); 2: (low: 0..255) end;
  mixed = record case boolean of true: (p: ^integer); false: (n: integer) end;
var u: pun; m: mixed; never, copy: digit; f: file of integer; t: text;
procedure skip; begin count := 100 end;
function twice(n: integer): integer; forward;
function twice(n: integer): integer; begin for n := 1 to n do twice := 2 * n end;
begin
  u.whole := 258; writeln(u.low:0);        { prints: 2 }
  new(m.p); writeln(m.n <> 0);             { prints: | true| }
  copy := never;
  rewrite(f); reset(f); pas_call := f^;
  rewrite(t); reset(t); writeln(ord(t^):1); { prints: 32 }
  for count := 1 to 3 do begin write(count:1); skip end;
  writeln(twice(4) * -1:3, 2.5:0:0, '')    { prints: 123 -83 }
end.
