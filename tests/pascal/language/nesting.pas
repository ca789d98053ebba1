{ static frames refuse it } { only: large heaps }
program nesting(output);
function manorboy(k: integer; function x1: integer; function x2: integer; function x3: integer;
                  function x4: integer; function x5: integer): integer;
  function b: integer;
  begin k := k - 1; b := manorboy(k, b, x1, x2, x3, x4) end;
begin
  if k <= 0 then manorboy := x4 + x5 else manorboy := b
end;
function one: integer; begin one := 1 end;
function minus: integer; begin minus := -1 end;
function zero: integer; begin zero := 0 end;
function isodd(n: integer): boolean; forward;
function iseven(n: integer): boolean;
begin if n = 0 then iseven := true else iseven := isodd(n - 1) end;
function isodd;
begin if n = 0 then isodd := false else isodd := iseven(n - 1) end;
function outer(a: integer): integer;
  var total: integer;
  procedure add(n: integer); begin total := total + n end;
  procedure middle(b: integer);
    procedure inner(c: integer);
      procedure finish; begin outer := total end;
    begin add(a * 100 + b * 10 + c); if c > 1 then inner(c - 1) else finish end;
  begin inner(2) end;
begin total := 0; middle(3) end;
begin
  writeln(manorboy(10, one, minus, minus, one, zero):1); { prints: -67 }
  writeln(manorboy(16, one, minus, minus, one, zero):1); { prints: -7244 }
  writeln(iseven(1000000), isodd(7));                    { prints: | true true| }
  writeln(outer(1):1)                                    { prints: 263 }
end.
