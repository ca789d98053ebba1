{ Angles, and the trigonometric functions that `system` lacks. }
unit math;
{$mode objfpc}{$H+}

interface

function degtorad(angle: float): float;
function radtodeg(angle: float): float;
function gradtorad(angle: float): float;
function radtograd(angle: float): float;
function degtograd(angle: float): float;
function gradtodeg(angle: float): float;
function cycletorad(angle: float): float;
function radtocycle(angle: float): float;
function degnormalize(angle: single): single;
function degnormalize(angle: double): double;
function degnormalize(angle: extended): extended;
procedure sincos(angle: single; out sine, cosine: single);
procedure sincos(angle: double; out sine, cosine: double);
procedure sincos(angle: extended; out sine, cosine: extended);
function tan(angle: float): float; external;
function cotan(angle: float): float;
function cot(angle: float): float;
function secant(angle: float): float;
function sec(angle: float): float;
function cosecant(angle: float): float;
function csc(angle: float): float;
function arcsin(value: float): float; external;
function arccos(value: float): float; external;
function arctan2(y, x: float): float; external;

implementation

function degtorad(angle: float): float; begin result := angle * (pi / 180) end;
function radtodeg(angle: float): float; begin result := angle * (180 / pi) end;
function gradtorad(angle: float): float; begin result := angle * (pi / 200) end;
function radtograd(angle: float): float; begin result := angle * (200 / pi) end;
function degtograd(angle: float): float; begin result := angle * (200 / 180.0) end;
function gradtodeg(angle: float): float; begin result := angle * (180 / 200.0) end;
function cycletorad(angle: float): float; begin result := angle * (2 * pi) end;
function radtocycle(angle: float): float; begin result := angle * (1 / (2 * pi)) end;

function degnormalize(angle: single): single;
begin
  result := angle - int(angle / 360) * 360;
  if result < 0 then
    result := result + 360
end;

function degnormalize(angle: double): double;
begin
  result := angle - int(angle / 360) * 360;
  if result < 0 then
    result := result + 360
end;

function degnormalize(angle: extended): extended;
begin
  result := angle - int(angle / 360) * 360;
  if result < 0 then
    result := result + 360
end;

procedure sincos(angle: single; out sine, cosine: single);
begin
  sine := sin(angle);
  cosine := cos(angle)
end;

procedure sincos(angle: double; out sine, cosine: double);
begin
  sine := sin(angle);
  cosine := cos(angle)
end;

procedure sincos(angle: extended; out sine, cosine: extended);
begin
  sine := sin(angle);
  cosine := cos(angle)
end;

function cotan(angle: float): float; begin result := cos(angle) / sin(angle) end;
function cot(angle: float): float; begin result := cotan(angle) end;
function secant(angle: float): float; begin result := 1 / cos(angle) end;
function sec(angle: float): float; begin result := secant(angle) end;
function cosecant(angle: float): float; begin result := 1 / sin(angle) end;
function csc(angle: float): float; begin result := cosecant(angle) end;

end.
