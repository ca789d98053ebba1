{ Untyped memory that hides no pointer, which every heap allows. }
program Untyped;
type Bytes = array[0..3] of byte; Row = array[0..99] of word;
var l: longint; f: single; block: ^Row; p: ^word; raw: pointer; numbers: array[1..4] of word; name: pchar;

procedure Exchange(var a, b; size: word);
var held: Bytes;
begin move(a, held, size); move(b, a, size); move(held, b, size) end;

function First(const anything): byte;
begin First := Bytes(anything)[0] end;

begin
  l := $01020304; f := 1; Bytes(l)[3] := 0;
  writeln(hexstr(l, 8), ' ', hexstr(longint(f), 8), ' ', First(l)); { prints: 00020304 3F800000 4 }
  fillchar(numbers, sizeof(numbers), 1); numbers[4] := 9; Exchange(numbers[1], numbers[4], 2);
  writeln(numbers[1], ' ', numbers[4]); { prints: 9 257 }
  getmem(block, 3 * sizeof(word)); block^[2] := 7; reallocmem(block, sizeof(Row)); block^[99] := 8;
  raw := block; p := raw; inc(p, 2); writeln(p^, p[97], raw = pointer(block)); { prints: 78TRUE }
  freemem(raw);
  name := 'text'; writeln(name, name[1], strlen(name + 1), string(name) + '!'); { prints: texte3text! }
end.
