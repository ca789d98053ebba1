{ Small things whose meaning Free Pascal settles. }
{ options: --heap=pages }
{ options: --heap=lea --frames=heap --no-checks }
{$mode objfpc}
uses math;
type
  numbers = array of longint;
  action = function: longint;
var
  chosen: action; source: text; from_zero: array[0..3] of char; from_one: array[1..4] of char; power: longint;

function seven: longint; begin result := 7 end;
function kind(const values: array of longint): char; begin result := 'o' end;
function kind(const values: numbers): char; begin result := 'd' end;

begin
  chosen := @seven;
  writeln(pointer(@chosen) = pointer(chosen), ' ', chosen());
  power := 4;
  writeln(-1 ** power, ' ', (-1) ** power, ' ', kind([1]), kind(numbers.create(1)));
  assign(source, 'lines.txt');
  rewrite(source);
  writeln(source, 'abcdef');
  writeln(source, 'abcdef');
  reset(source);
  readln(source, from_zero);
  readln(source, from_one);
  close(source);
  writeln(from_zero, ' ', from_one)
end.
{ prints: FALSE 7 }
{ prints: -1 1 od }
{ prints: abc abcd }
