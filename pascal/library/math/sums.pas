{ Sums and extremes of arrays. }
unit math;
{$mode objfpc}{$H+}

interface

function sum(const values: array of single): float;
function sum(const values: array of double): float;
function sum(const values: array of extended): float;
function sumint(const values: array of longint): int64;
function sumint(const values: array of int64): int64;
function sumofsquares(const values: array of single): float;
function sumofsquares(const values: array of double): float;
function sumofsquares(const values: array of extended): float;
function norm(const values: array of single): float;
function norm(const values: array of double): float;
function norm(const values: array of extended): float;
function mean(const values: array of single): float;
function mean(const values: array of double): float;
function mean(const values: array of extended): float;
function mean(const values: array of longint): float;
function mean(const values: array of int64): float;
function minvalue(const values: array of longint): longint;
function minvalue(const values: array of single): single;
function minvalue(const values: array of double): double;
function minvalue(const values: array of extended): extended;
function minintvalue(const values: array of longint): longint;
function maxvalue(const values: array of longint): longint;
function maxvalue(const values: array of single): single;
function maxvalue(const values: array of double): double;
function maxvalue(const values: array of extended): extended;
function maxintvalue(const values: array of longint): longint;

implementation

function sum(const values: array of single): float;
var
  each: single;
begin
  result := 0;
  for each in values do
    result := result + each
end;

function sum(const values: array of double): float;
var
  each: double;
begin
  result := 0;
  for each in values do
    result := result + each
end;

function sum(const values: array of extended): float;
var
  each: extended;
begin
  result := 0;
  for each in values do
    result := result + each
end;

function sumint(const values: array of longint): int64;
var
  each: longint;
begin
  result := 0;
  for each in values do
    result := result + each
end;

function sumint(const values: array of int64): int64;
var
  each: int64;
begin
  result := 0;
  for each in values do
    result := result + each
end;

function sumofsquares(const values: array of single): float;
var
  each: single;
begin
  result := 0;
  for each in values do
    result := result + sqr(each)
end;

function sumofsquares(const values: array of double): float;
var
  each: double;
begin
  result := 0;
  for each in values do
    result := result + sqr(each)
end;

function sumofsquares(const values: array of extended): float;
var
  each: extended;
begin
  result := 0;
  for each in values do
    result := result + sqr(each)
end;

function norm(const values: array of single): float; begin result := sqrt(sumofsquares(values)) end;
function norm(const values: array of double): float; begin result := sqrt(sumofsquares(values)) end;
function norm(const values: array of extended): float; begin result := sqrt(sumofsquares(values)) end;
function mean(const values: array of single): float; begin result := sum(values) / length(values) end;
function mean(const values: array of double): float; begin result := sum(values) / length(values) end;
function mean(const values: array of extended): float; begin result := sum(values) / length(values) end;

function mean(const values: array of longint): float;
begin
  result := sumint(values);
  result := result / length(values)
end;

function mean(const values: array of int64): float;
begin
  result := sumint(values);
  result := result / length(values)
end;

function minvalue(const values: array of longint): longint;
var
  each: longint;
begin
  result := values[0];
  for each in values do
    result := min(result, each)
end;

function minvalue(const values: array of single): single;
var
  each: single;
begin
  result := values[0];
  for each in values do
    result := min(result, each)
end;

function minvalue(const values: array of double): double;
var
  each: double;
begin
  result := values[0];
  for each in values do
    result := min(result, each)
end;

function minvalue(const values: array of extended): extended;
var
  each: extended;
begin
  result := values[0];
  for each in values do
    result := min(result, each)
end;

function minintvalue(const values: array of longint): longint; begin result := minvalue(values) end;

function maxvalue(const values: array of longint): longint;
var
  each: longint;
begin
  result := values[0];
  for each in values do
    result := max(result, each)
end;

function maxvalue(const values: array of single): single;
var
  each: single;
begin
  result := values[0];
  for each in values do
    result := max(result, each)
end;

function maxvalue(const values: array of double): double;
var
  each: double;
begin
  result := values[0];
  for each in values do
    result := max(result, each)
end;

function maxvalue(const values: array of extended): extended;
var
  each: extended;
begin
  result := values[0];
  for each in values do
    result := max(result, each)
end;

function maxintvalue(const values: array of longint): longint; begin result := maxvalue(values) end;

end.
