{ Random numbers. One seed gives the same as in Free Pascal. }
unit math;
{$mode objfpc}{$H+}

interface

function randomrange(from, upto: longint): longint;
function randomrange(from, upto: int64): int64;
function randomfrom(const values: array of longint): longint; overload;
function randomfrom(const values: array of int64): int64; overload;
function randomfrom(const values: array of double): double; overload;
function randg(middle, deviation: float): float;

implementation

function randomrange(from, upto: longint): longint;
begin
  result := random(int64(abs(upto - from))) + min(from, upto)
end;

function randomrange(from, upto: int64): int64; begin result := random(int64(abs(upto - from))) + min(from, upto) end;
function randomfrom(const values: array of longint): longint; begin result := values[random(length(values))] end;
function randomfrom(const values: array of int64): int64; begin result := values[random(length(values))] end;
function randomfrom(const values: array of double): double; begin result := values[random(length(values))] end;

{ Marsaglia's polar method. }
function randg(middle, deviation: float): float;
var
  x, square: float;
begin
  repeat
    x := 2 * random - 1;
    square := sqr(x) + sqr(2 * random - 1)
  until (square < 1) and (square > 0);
  result := sqrt(-2 * ln(square) / square) * x * deviation + middle
end;

end.
