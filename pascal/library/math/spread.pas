{ How far the values of an array lie from their mean. `popn` treats them as a whole population, and
  the others as a sample of one. }
unit math;
{$mode objfpc}{$H+}

interface

function totalvariance(const values: array of single): float;
function totalvariance(const values: array of double): float;
function totalvariance(const values: array of extended): float;
function variance(const values: array of single): float;
function variance(const values: array of double): float;
function variance(const values: array of extended): float;
function popnvariance(const values: array of single): float;
function popnvariance(const values: array of double): float;
function popnvariance(const values: array of extended): float;
function stddev(const values: array of single): float;
function stddev(const values: array of double): float;
function stddev(const values: array of extended): float;
function popnstddev(const values: array of single): float;
function popnstddev(const values: array of double): float;
function popnstddev(const values: array of extended): float;
procedure meanandstddev(const values: array of single; var middle, deviation: float);
procedure meanandstddev(const values: array of double; var middle, deviation: float);
procedure meanandstddev(const values: array of extended; var middle, deviation: float);

implementation

function totalvariance(const values: array of single): float;
var
  each: single;
  middle: float;
begin
  result := 0;
  middle := mean(values);
  for each in values do
    result := result + sqr(each - middle)
end;

function totalvariance(const values: array of double): float;
var
  each: double;
  middle: float;
begin
  result := 0;
  middle := mean(values);
  for each in values do
    result := result + sqr(each - middle)
end;

function totalvariance(const values: array of extended): float;
var
  each: extended;
  middle: float;
begin
  result := 0;
  middle := mean(values);
  for each in values do
    result := result + sqr(each - middle)
end;

function variance(const values: array of single): float;
begin
  result := totalvariance(values) / max(length(values) - 1, 1)
end;

function variance(const values: array of double): float;
begin
  result := totalvariance(values) / max(length(values) - 1, 1)
end;

function variance(const values: array of extended): float;
begin
  result := totalvariance(values) / max(length(values) - 1, 1)
end;

function popnvariance(const values: array of single): float; begin result := totalvariance(values) / length(values) end;
function popnvariance(const values: array of double): float; begin result := totalvariance(values) / length(values) end;

function popnvariance(const values: array of extended): float;
begin
  result := totalvariance(values) / length(values)
end;

function stddev(const values: array of single): float; begin result := sqrt(variance(values)) end;
function stddev(const values: array of double): float; begin result := sqrt(variance(values)) end;
function stddev(const values: array of extended): float; begin result := sqrt(variance(values)) end;
function popnstddev(const values: array of single): float; begin result := sqrt(popnvariance(values)) end;
function popnstddev(const values: array of double): float; begin result := sqrt(popnvariance(values)) end;
function popnstddev(const values: array of extended): float; begin result := sqrt(popnvariance(values)) end;

procedure meanandstddev(const values: array of single; var middle, deviation: float);
begin
  middle := mean(values);
  deviation := stddev(values)
end;

procedure meanandstddev(const values: array of double; var middle, deviation: float);
begin
  middle := mean(values);
  deviation := stddev(values)
end;

procedure meanandstddev(const values: array of extended; var middle, deviation: float);
begin
  middle := mean(values);
  deviation := stddev(values)
end;

end.
