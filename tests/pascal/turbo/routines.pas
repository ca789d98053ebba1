{$mode objfpc}{$H+}
program Routines;
type
  Pair = record left: integer; name: string end;
  Operation = function(a, b: integer): integer;
  Letters = set of char;
var chosen: Operation; p: Pair; n: integer;

function Add(a, b: integer): integer; inline; begin result := a + b end;
function Most(x: integer; y: integer): integer; begin if x > y then exit(x); result := y end;
const Table: array[0..1] of Operation = (@Add, @Most);

function Kind(value: longint): string; overload; begin result := 'integer' end;
function Kind(value: double): string; overload; begin result := 'real' end;
function Kind(value: char): string; overload; begin result := 'char' end;
function Kind(const value: string; times: integer = 1): string; overload; forward;
function Kind(const value: string; times: integer = 1): string; begin result := 'string' + chr(48 + times) end;

function Make(left: integer; const name: string = 'none'): Pair;
  procedure Fill; begin result.name := name end;
begin Make.left := left; Fill end;

operator +(a, b: Pair) sum: Pair; begin sum := Make(a.left + b.left, a.name + b.name) end;
function Around(c: char): Letters; begin result := [pred(c)..succ(c)] end;
procedure Split(whole: integer; out high, low: integer); begin high := whole div 10; low := whole mod 10 end;

function Find(const wanted: string): integer;
var held: string; i: integer;
begin
  for i := 1 to 9 do begin
    held := held + 'a';
    with Make(i, held) do if name = wanted then exit(left)
  end;
  result := 0
end;

begin
  chosen := nil; write(assigned(chosen)); chosen := @Most;
  writeln(chosen(2, 5), Table[0](2, 5), chosen = Table[1]); { prints: FALSE57TRUE }
  writeln(Kind(1), Kind(1.5), Kind('a'), Kind('ab'), Kind('a', 2)); { prints: integerrealcharstring1string2 }
  p := Make(1) + Make(2, '!'); p := Make(p.left, p.name + p.name);
  writeln(p.left, p.name, Make(4).name); { prints: 3none!none!none }
  Split(42, n, p.left); Make(0);
  writeln(n, p.left, 'b' in Around('c'), Find('aaa'), Find('b')); { prints: 42TRUE30 }
end.
