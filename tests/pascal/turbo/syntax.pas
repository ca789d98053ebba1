// No heading, declarations in any order, and the statements that ISO Pascal lacks.
const Size = 2 * 3 + 1; Greeting = 'a' + #66 + 'c'; Mask = $F0 or %11 or &4; Half = Size / 2;
var i: integer; c: char; total: longint = 5;
type Colour = (Red, Green, Blue); Level = (Low1 = 1, High5 = 5);
const Names: array[Colour] of string[5] = ('red', 'green', 'blue');
label again;
type Point = record x, y: integer; tag: string[3] end;
const Corners: array[1..2] of Point = ((x: 1; y: 2; tag: 'abcd'), (x: (1 + 2) * 2; y: -4));
  Vowels = ['a', 'e', 'i'];
var k: Colour; digits: set of 0..9; bytes: array[1..sizeof(longint)] of byte;

function Next: integer;
const calls: integer = 0;
begin inc(calls); Next := calls end;

function Classify(n: longint): char;
begin
  case n of
    low(longint)..-1: exit('-');
    1..9, 11: Classify := 's';
    10: ;
  else Classify := 'z'; if n > 0 then Classify := 'l'
  end;
  if n = 10 then result := 't'
end;

begin
  writeln(Size, Greeting, Mask, ' ', Half:0:1, length(bytes)); { prints: 7aBc247 3.54 }
  for i := 1 to 10 do begin
    if odd(i) then continue;
    if i > 6 then break;
    total += i
  end;
  writeln(total, ' ', i); { prints: 17 8 }
  i := 0;
  repeat inc(i); if i < 3 then continue; write(i) until i >= 4;
  while true do begin dec(i, 3); if i < 0 then break end;
  writeln(i); { prints: 34-2 }
  writeln(Classify(-5), Classify(0), Classify(11), Classify(10), Classify(99)); { prints: -zstl }
  for k in Colour do write(k, '=', Names[k], ' ');
  writeln(High5, ord(High5), Green:7, '.'); { prints: Red=red Green=green Blue=blue High55Green  . }
  for c in 'hi' do write(upcase(c));
  for c in Vowels do write(c);
  digits := [1, 2]; include(digits, 7); exclude(digits, 1);
  for i in digits >< [2, 3] do write(i);
  writeln; { prints: HIaei37 }
  with Corners[2] do writeln(Corners[1].tag, x, y, '[', tag, ']'); { prints: abc6-4[] }
  Next; Next;
  again: i := Next;
  if i < 4 then goto again;
  c := 'a'; inc(c, 2);
  writeln(i, c, pred(c), true, false:6); { prints: 4cbTRUE FALSE }
  bytes[3] := 0; inc(bytes[Next - 2], 5); writeln(bytes[3], Next); { prints: 56 }
  case Names[Green] of 'a'..'c': writeln(1); 'x', 'green': writeln(2); else writeln(3) end; { prints: 2 }
  {$define LOUD} {$ifdef LOUD} write('a'); {$if defined(QUIET) or (FPC_FULLVERSION < 30000)} ' no {$else}
  write('b'); {$else} write('c'); {$endif} {$else} garbage {$endif}
  writeln { nested { comments } nest }; { prints: ac }
end.
