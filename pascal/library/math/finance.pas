{ Equal payments at a fixed rate of interest. Money that is paid out is negative, so each routine solves
  present * growth + payment * annuity + future = 0, where growth is (1 + rate) ** periods. }
unit math;
{$mode objfpc}{$H+}

interface

type
  tpaymenttime = (ptendofperiod, ptstartofperiod);

function futurevalue(rate: float; periods: longint; paid, present: float; when: tpaymenttime): float;
function presentvalue(rate: float; periods: longint; paid, future: float; when: tpaymenttime): float;
function payment(rate: float; periods: longint; present, future: float; when: tpaymenttime): float;
function numberofperiods(rate, paid, present, future: float; when: tpaymenttime): float;

implementation

{ What a payment of 1 in each period is worth at the end. }
function annuity(rate: float; periods: longint; when: tpaymenttime): float;
begin
  if rate = 0 then
    exit(periods);
  result := (intpower(1 + rate, periods) - 1) / rate * (1 + rate * ord(when = ptstartofperiod))
end;

function futurevalue(rate: float; periods: longint; paid, present: float; when: tpaymenttime): float;
begin
  result := -(present * intpower(1 + rate, periods) + paid * annuity(rate, periods, when))
end;

function presentvalue(rate: float; periods: longint; paid, future: float; when: tpaymenttime): float;
begin
  result := -(future + paid * annuity(rate, periods, when)) / intpower(1 + rate, periods)
end;

function payment(rate: float; periods: longint; present, future: float; when: tpaymenttime): float;
begin
  result := -(future + present * intpower(1 + rate, periods)) / annuity(rate, periods, when)
end;

function numberofperiods(rate, paid, present, future: float; when: tpaymenttime): float;
var
  above, below: float;
begin
  if rate = 0 then
    exit(-(present + future) / paid);
  paid := paid * (1 + rate * ord(when = ptstartofperiod));
  above := paid - future * rate;
  below := paid + present * rate;
  if (below = 0) or (sign(above) * sign(below) < 0) then
    exit(infinity);
  result := ln(above / below) / ln(1 + rate)
end;

end.
