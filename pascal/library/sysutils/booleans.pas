{ Booleans as text. }
unit sysutils;
{$mode objfpc}{$H+}

interface

var
  { The first of each is what is written. While a list is empty, 'True' or 'False' stands for it. }
  trueboolstrs, falseboolstrs: array of string;

function booltostr(value: boolean; const iftrue, iffalse: string): string;
function booltostr(value: boolean; usewords: boolean = false): string;
function trystrtobool(const truth: string; out value: boolean): boolean;
function strtobool(const truth: string): boolean;
function strtobooldef(const truth: string; default: boolean): boolean;

implementation

function words_for(value: boolean): tstringarray;
begin
  if value then
    result := trueboolstrs
  else
    result := falseboolstrs;
  if length(result) = 0 then
    result := [booltostr(value, 'True', 'False')]
end;

function booltostr(value: boolean; const iftrue, iffalse: string): string;
begin
  if value then
    exit(iftrue);
  result := iffalse
end;

function booltostr(value: boolean; usewords: boolean): string;
begin
  if usewords then
    exit(words_for(value)[0]);
  result := booltostr(value, '-1', '0')
end;

function is_word_for(value: boolean; const truth: string): boolean;
var
  each: string;
begin
  result := false;
  for each in words_for(value) do
    result := result or (upcase(each) = upcase(truth))
end;

function trystrtobool(const truth: string; out value: boolean): boolean;
var
  number: extended;
begin
  result := trystrtofloat(truth, number);
  if result then
    value := number <> 0
  else
  begin
    value := is_word_for(true, truth);
    result := value or is_word_for(false, truth)
  end
end;

function strtobool(const truth: string): boolean;
begin
  if not trystrtobool(truth, result) then
    strata_refuse(truth, 'a boolean')
end;

function strtobooldef(const truth: string; default: boolean): boolean;
begin
  if not trystrtobool(truth, result) then
    result := default
end;

end.
