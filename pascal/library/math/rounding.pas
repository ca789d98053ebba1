{ Rounding, quotients and remainders. }
unit math;
{$mode objfpc}{$H+}

interface

function floor64(value: float): int64;
function ceil64(value: float): int64;
function floor(value: float): longint;
function ceil(value: float): longint;
{ To a multiple of 10 to the power `digit`. A half goes to the even one. }
function roundto(value: single; digit: troundtorange): single;
function roundto(value: double; digit: troundtorange): double;
function roundto(value: extended; digit: troundtorange): extended;
{ The same, but a half goes away from zero. }
function simpleroundto(value: single; digit: troundtorange = -2): single;
function simpleroundto(value: double; digit: troundtorange = -2): double;
function simpleroundto(value: extended; digit: troundtorange = -2): extended;
function fmod(dividend, divisor: single): single;
function fmod(dividend, divisor: double): double;
function fmod(dividend, divisor: extended): extended;
procedure divmod(dividend: longint; divisor: word; var quotient, remainder: word);
procedure divmod(dividend: longint; divisor: word; var quotient, remainder: smallint);
procedure divmod(dividend, divisor: longint; var quotient, remainder: longint);
procedure divmod(dividend, divisor: longword; var quotient, remainder: longword);

implementation

function floor64(value: float): int64; begin result := trunc(value) - ord(trunc(value) > value) end;
function ceil64(value: float): int64; begin result := trunc(value) + ord(trunc(value) < value) end;
function floor(value: float): longint; begin result := floor64(value) end;
function ceil(value: float): longint; begin result := ceil64(value) end;

function roundto(value: single; digit: troundtorange): single;
var
  step: single;
begin
  step := intpower(10, digit);
  result := round(value / step) * step
end;

function roundto(value: double; digit: troundtorange): double;
var
  step: double;
begin
  step := intpower(10, digit);
  result := round(value / step) * step
end;

function roundto(value: extended; digit: troundtorange): extended;
var
  step: extended;
begin
  step := intpower(10, digit);
  result := round(value / step) * step
end;

function simpleroundto(value: single; digit: troundtorange): single;
var
  scale, half: single;
begin
  scale := intpower(10, -digit);
  half := ord(value >= 0) - 0.5;
  result := int(value * scale + half) / scale
end;

function simpleroundto(value: double; digit: troundtorange): double;
var
  scale, half: double;
begin
  scale := intpower(10, -digit);
  half := ord(value >= 0) - 0.5;
  result := int(value * scale + half) / scale
end;

function simpleroundto(value: extended; digit: troundtorange): extended;
var
  scale, half: extended;
begin
  scale := intpower(10, -digit);
  half := ord(value >= 0) - 0.5;
  result := int(value * scale + half) / scale
end;

function fmod(dividend, divisor: single): single; begin result := dividend - divisor * int(dividend / divisor) end;
function fmod(dividend, divisor: double): double; begin result := dividend - divisor * int(dividend / divisor) end;
function fmod(dividend, divisor: extended): extended; begin result := dividend - divisor * int(dividend / divisor) end;

procedure divmod(dividend: longint; divisor: word; var quotient, remainder: word);
begin
  quotient := dividend div divisor;
  remainder := dividend mod divisor
end;

procedure divmod(dividend: longint; divisor: word; var quotient, remainder: smallint);
begin
  quotient := dividend div divisor;
  remainder := dividend mod divisor
end;

procedure divmod(dividend, divisor: longint; var quotient, remainder: longint);
begin
  quotient := dividend div divisor;
  remainder := dividend mod divisor
end;

procedure divmod(dividend, divisor: longword; var quotient, remainder: longword);
begin
  quotient := dividend div divisor;
  remainder := dividend mod divisor
end;

end.
