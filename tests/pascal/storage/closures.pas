{ static frames refuse it }
program closures(output);
type counter = reference to function: integer;
     action = reference to procedure(n: integer);
     adder = reference to function(n: integer): integer;
     maker = reference to function(n: integer): adder;
     link = ^cell; cell = record value: integer; next: link; call: counter end;
     row = array[1..2] of integer;
var c, d: counter; add: action; p: link; r: row; m: maker; all: array[1..2] of counter;
function make(start: integer): counter;
  function next: integer; begin start := start + 1; next := start end;
begin make := @next end;
procedure pair(var get: counter; var put: action);
var list: link;
  procedure push(n: integer); var q: link; begin new(q); q^.value := n; q^.next := list; list := q end;
  function sum: integer; var q: link; t: integer;
  begin t := 0; q := list; while q <> nil do begin t := t + q^.value; q := q^.next end; sum := t end;
begin get := @sum; put := @push end;
function deep(a: integer): maker;
  function middle(b: integer): adder;
    function helper: integer; begin helper := a * 100 end;
    function inner(c: integer): integer; begin inner := helper + b * 10 + c end;
  begin middle := @inner end;
begin deep := @middle end;
function keep(r: row; n: integer): counter;
var v: array[1..n] of link; f: text;
  function look: integer; var k: integer; begin reset(f); read(f, k); look := r[2] + v[n]^.value + k end;
begin new(v[n]); v[n]^.value := 20; rewrite(f); writeln(f, 300); keep := @look end;
function plain: integer; begin plain := 7 end;
function once: counter;
var n: integer;
  function last: integer; begin c := nil; collect; n := n + 1; last := n end;
begin n := 40; once := @last end;
begin
  c := make(0); d := make(10);
  writeln(c():1, c():2, d():3, c():2);               { prints: 1 2 11 3 }
  pair(c, add); add(3); add(4); collect;
  writeln(c():1);                                    { prints: 7 }
  m := deep(1); writeln(m(2)(3):1, deep(4)(5)(6):4); { prints: 123 456 }
  r[2] := 1; c := keep(r, 3); r[2] := 9; collect;
  writeln(c():1);                                    { prints: 321 }
  new(p); p^.call := @plain; all[2] := make(5);
  with p^ do writeln(call():1, all[2]():2, all[1] = nil);   { prints: 7 6 true }
  c := once; writeln(c():1)                          { prints: 41 }
end.
