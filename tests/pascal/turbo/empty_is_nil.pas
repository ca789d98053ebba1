{ A dynamic array or a long string with no elements is nil, however it came to have none. }
{ options: --heap=pages --leaks }
{$mode objfpc}{$H+}
type Numbers = array of longint;
var a, b: Numbers; names: array of string; s, t: string; short: string[9];

begin
  a := [1, 2]; delete(a, 0, 2); writeln(a = nil, ' ', assigned(a));
  a := [1, 2]; b := a; delete(a, 0, 5); writeln(a = nil, ' ', length(b));
  a := b; delete(a, 1, 5); writeln(length(a), ' ', length(b));
  setlength(names, 1); names[0] := 'a' + chr(length(b) + 96); delete(names, 0, 1); writeln(names = nil);
  a := copy(b, 2, 1); write(a = nil, ' '); a := concat(a, a); write(a = nil, ' ');
  insert(a, a, 0); writeln(a = nil);
  s := 'ab'; delete(s, 1, 2); write(pointer(s) = nil, ' ');
  t := copy('abc', 5, 1); write(pointer(t) = nil, ' ');
  s := s + t; write(pointer(s) = nil, ' ');
  short := ''; s := short; write(pointer(s) = nil, ' ');
  s := ''; writeln(pointer(s) = nil, ' ', length(s), ' [', s, ']')
end.
{ prints: TRUE FALSE }
{ prints: TRUE 2 }
{ prints: 1 2 }
{ prints: TRUE }
{ prints: TRUE TRUE TRUE }
{ prints: TRUE TRUE TRUE TRUE TRUE 0 [] }
