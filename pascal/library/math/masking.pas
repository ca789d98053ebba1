{ Which errors of reals give an infinity or `nan`, and are no faults. }
unit math;
{$mode objfpc}{$H+}

interface

type
  tfpuexception = (exinvalidop, exdenormalized, exzerodivide, exoverflow, exunderflow, exprecision);
  tfpuexceptionmask = set of tfpuexception;

function getexceptionmask: tfpuexceptionmask;
{ Gives the mask from before. }
function setexceptionmask(const mask: tfpuexceptionmask): tfpuexceptionmask;

implementation

var
  { runtime/numbers/arithmetic.h has the same bits. }
  masked_errors: byte external;

function getexceptionmask: tfpuexceptionmask;
var
  each: tfpuexception;
begin
  result := [];
  for each in tfpuexception do
    if odd(masked_errors shr ord(each)) then
      include(result, each)
end;

function setexceptionmask(const mask: tfpuexceptionmask): tfpuexceptionmask;
var
  each: tfpuexception;
begin
  result := getexceptionmask;
  masked_errors := 0;
  for each in mask do
    inc(masked_errors, 1 shl ord(each))
end;

end.
