{ What Turbo Pascal 7 allowed, and Free Pascal still does in mode tp. }
{$mode tp}
program classic;
label inside, again, both;
type
  source = function: integer;
  shape = record
    case kind: (dot, line) of
      dot: (x: byte);
      line: (low, high: byte)
  end;
const
  bell = ^G;
  ending = 'a'^M^J'b';
var
  i, total: integer;
  next: source;
  cell: record count: integer; bytes: array[0..3] of byte end;
  pair: word absolute cell.bytes[2];
  text: pchar;
  raw: pointer absolute text;
  s: shape;

function three: integer; far;
begin
  three := 3
end;

procedure skip;
begin
  i := i + 2
end;

procedure shadow;
var total: integer;
begin
  total := 1;
  classic.total := 40;
  writeln(total + classic.total)
end;

begin
  for i := 1 to 6 do begin write(i); i := i + 1 end;
  writeln;                                              { prints: 135 }
  for i := 9 downto 1 do begin write(i); if i = 8 then i := -5 end;
  writeln;                                              { prints: 98 }
  for i := 1 to 9 do begin write(i); skip end;
  writeln;                                              { prints: 147 }
  for cell.count := 1 to 3 do write(cell.count);
  writeln;                                              { prints: 123 }
  shadow;                                               { prints: 41 }
  next := three;
  total := next * 2;
  if next = 3 then writeln(next, total, @next <> nil);  { prints: 36TRUE }
  @next := nil;
  writeln(assigned(next));                              { prints: FALSE }
  pair := $0102;
  raw := nil;
  writeln(cell.bytes[2], cell.bytes[3], text = nil);    { prints: 21TRUE }
  writeln(ord(bell), ' ', length(ending), ' ', ord(ending[2]), ' ', 2.e1:0:0);  { prints: 7 4 13 20 }
  i := 0;
  goto inside;
  while i < 3 do begin
    write('a');
inside:
    inc(i)
  end;
again: both:
  writeln                                               { prints: aa }
end.
