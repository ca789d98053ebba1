{$mode objfpc}{$H+}
program Arrays;
type
  Numbers = array of integer;
  Tree = record name: string; children: array of Tree end;
  Cell = ^integer;
var
  a, b: Numbers; grid: array of array of byte; names: array of string; root, copied: Tree;
  fixed: array[5..7] of integer = (5, 6, 7); cells: array of Cell; i: integer;

function Sum(const values: array of integer): integer;
var each: integer;
begin result := 0; for each in values do inc(result, each) end;

procedure Double(var values: array of integer);
var i: integer;
begin for i := 0 to high(values) do values[i] := 2 * values[i] end;

function Joined(parts: array of string): string;
var part: string;
begin parts[0] := '<'; result := ''; for part in parts do result += part end;

function Squares(count: integer): Numbers;
var i: integer;
begin setlength(result, count); for i := 0 to count - 1 do result[i] := sqr(i) end;

{ The element's array is given up while the parameter still refers to it. }
procedure Outlive(var element: integer);
begin a := nil; b := Squares(4); element := 1 end;

begin
  setlength(a, 3); b := a; b[1] := 7; write(a[1], length(a), high(a));
  setlength(b, 4); b[1] := 8; writeln(a[1], b[1], b[3], a = b); { prints: 732780FALSE }
  writeln(Sum(a), ' ', Sum(fixed), ' ', Sum([1, 2]), Sum([]), ' ', Sum(fixed[6..7]), ' ', Sum(Squares(4))); { prints: 7 18 30 13 14 }
  Double(fixed); Double(a); writeln(fixed[5], a[1], Squares(5)[4]); { prints: 101416 }
  a := [1, 2] + Squares(3); insert(9, a, 1); delete(a, 3, 1); b := copy(a, 1, 3);
  for i in a do write(i); write(' '); for i in b do write(i); writeln; { prints: 19214 921 }
  a := fixed; Outlive(a[2]); writeln(length(a), b[2]); { prints: 04 }
  setlength(grid, 2, 3); grid[1, 2] := 5; setlength(grid[0], 1);
  writeln(length(grid[0]), length(grid[1]), grid[1][2]); { prints: 135 }
  for i := 1 to 20 do begin setlength(names, i); names[i - 1] := chr(96 + i) + '.' end;
  setlength(names, 3); insert(names, names, 1); delete(names, 0, 1);
  writeln(Joined(names), names[0], Joined(['x', 'yz'])); { prints: <b.c.b.c.a.<yz }
  root.name := 'r'; setlength(root.children, 2); setlength(root.children[1].children, 1);
  root.children[1].name := names[0] + '1'; root.children[1].children[0].name := 'leaf';
  copied := root; root := root.children[1]; copied := default(Tree);
  writeln(root.name, root.children[0].name, length(copied.children)); { prints: a.1leaf0 }
  for i := 0 to 9 do begin setlength(cells, i + 1); new(cells[i]); cells[i]^ := i end;
  for i := 0 to 9 do begin write(cells[i]^); dispose(cells[i]) end;
  writeln { prints: 0123456789 }
end.
