{$mode delphi}
program Delphi;
type Row = array[0..2] of integer; Box = record value: integer end; Step = function(n: integer): integer;
var r: ^Row; b: ^Box; calls: integer;
function Halve(n: integer): integer; begin Halve := n div 2 end;
function Apply(f: Step; n: integer): string; begin str(f(n), result) end;
function Count: integer; begin inc(calls); result := calls end;
begin
  new(r); new(b); r[1] := maxint; b.value := Count + Count;
  writeln(r^[1], b^.value, Apply(Halve, 9), length(stringofchar('x', 300) + 'y')); { prints: 214748364734301 }
  dispose(r); dispose(b); b := nil; dispose(b)
end.
