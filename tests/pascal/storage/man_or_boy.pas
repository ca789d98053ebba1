{ static frames refuse it } { only: large heaps }
program manOrBoy(output);
var k: integer;
function a(k: integer; name x1, x2, x3, x4, x5: integer): integer;
  function b: integer;
  begin k := k - 1; b := a(k, b, x1, x2, x3, x4) end;
begin if k <= 0 then a := x4 + x5 else a := b end;
function c(k: integer; function x1: integer; function x2: integer; function x3: integer;
           function x4: integer; function x5: integer): integer;
  function d: integer;
  begin k := k - 1; d := c(k, d, x1, x2, x3, x4) end;
begin if k <= 0 then c := x4 + x5 else c := d end;
function one: integer; begin one := 1 end;
function minus: integer; begin minus := -1 end;
function zero: integer; begin zero := 0 end;
begin
  for k := 0 to 12 do write(a(k, 1, -1, -1, 1, 0):1, ' ');
  writeln;   { prints: |1 0 -2 0 1 0 1 -1 -10 -30 -67 -138 -291 | }
  writeln(c(20, one, minus, minus, one, zero):1)   { prints: -175416 }
end.
