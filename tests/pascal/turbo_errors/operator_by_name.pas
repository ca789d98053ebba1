{ An operator is chosen by its operands' types, which are known only once they are the caller's. }
{ options: --pass=name }
{$mode objfpc}
type pair = record x, y: longint end;
operator + (a, b: pair): pair; begin result.x := a.x + b.x; result.y := a.y + b.y end;
operator - (const a: pair): pair; begin result.x := -a.x; result.y := -a.y end;
operator not (a: pair): boolean; begin result := a.x = 0 end;
var p: pair;
begin
  p := -p;
  writeln(not p) { rejected: an operator cannot take its operands by name }
end.
