{$mode objfpc}
program Texts;
uses sysutils, strutils;
type Node = record name: ansistring; short: string[4]; next: ^Node end;
var short: string; tiny: string[3]; long, other, kept: ansistring; i: integer;
  letters: array[1..4] of char; list, cell: ^Node; words: array[1..3] of ansistring;

function Twice(s: ansistring): ansistring;
begin s := s + s; result := s end;

function Initial(const s: string): string;
begin result := copy(s, 1, 1) + '.' end;

{ The argument is the very variable that this changes. }
procedure Overwrite(const old: ansistring);
begin long := 'new' + inttostr(length(old)); other := 'x'; writeln(old, long) end;

procedure Swap(var a, b: char);
var c: char;
begin c := a; a := b; b := c end;

begin
  short := 'hello'; tiny := short + '!'; short := short + ' ' + short;
  writeln(short, length(short), tiny, ord(tiny[0]), high(tiny)); { prints: hello hello11hel33 }
  for i := 1 to 30 do short := short + '0123456789';
  writeln(length(short)); { prints: 255 }
  long := 'abc'; other := long; other[1] := 'X'; long := long + 'd' + long;
  writeln(long, ' ', other, ' ', Twice(other), other); { prints: abcdabc Xbc XbcXbcXbc }
  kept := long; Swap(long[1], long[2]); writeln(long, ' ', kept); { prints: bacdabc abcdabc }
  insert(long, long, 3); delete(long, 1, 2); delete(long, 20, 1); writeln(long); { prints: bacdabccdabc }
  short := 'world'; insert('--', short, 2); delete(short, 6, 9); setlength(short, 4);
  writeln(short, pos('-o', short), pos('z', short), copy(short, 0, 2), copy(long, 11, 99)); { prints: w--o30w-bc }
  writeln('a' < 'ab', long > 'b', short = 'w--o', tiny <> 'hel', concat('a', tiny, 'b')); { prints: TRUETRUETRUEFALSEahelb }
  long := Twice('ab'); kept := ''; Overwrite(long); { prints: ababnew4 }
  letters := 'wxyz'; long := letters; writeln(Initial(long), Initial('q'), letters:5); { prints: w.q. wxyz }
  list := nil;
  for i := 1 to 3 do begin
    new(cell); cell^.name := 'n' + inttostr(i); cell^.short := cell^.name + 'xyz';
    cell^.next := list; list := cell; words[i] := list^.short + list^.name
  end;
  list^.next^.name[1] := 'N'; list^.name := list^.name + list^.next^.name;
  while list <> nil do begin write(list^.name, ' '); cell := list; list := list^.next; dispose(cell) end;
  for long in words do write(long, ' ');
  fillchar(words, sizeof(words), 0); writeln(length(words[2])); { prints: n3N2 N2 n1 n1xyn1 n2xyn2 n3xyn3 0 }
  writeln(format('%5d|%-4s|%.2f|%x|%n', [42, tiny, 1.005, 255, 12345.678])); { prints: |   42|hel |1.01|FF|12,345.68| }
  writeln(trim('  a b '), uppercase(tiny), strtoint('12') + 1, floattostr(0.25), reversestring('abc')); { prints: a bHEL130.25cba }
  writeln(stringreplace('a-b-c', '-', '+', [rfReplaceAll]), dupestring('ab', 2), padleft('x', 3)); { prints: a+b+cabab  x }
  writeln(formatdatetime('dddd d mmm yyyy hh:mm', encodedate(2024, 2, 29) + 0.75), formatfloat(' #,##0.0#', 1234.5)); { prints: Thursday 29 Feb 2024 18:00 1,234.5 }
end.
