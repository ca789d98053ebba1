{ Parts of dates, and the spans between them. }
unit dateutils;
{$mode objfpc}

interface

function yearof(moment: tdatetime): word;
function monthof(moment: tdatetime): word;
function dayof(moment: tdatetime): word;
function dayoftheweek(moment: tdatetime): word;
function dayoftheyear(moment: tdatetime): word;
function daysinamonth(year, month: word): word;
function daysinayear(year: word): word;
function today: tdatetime;
function incday(moment: tdatetime; days: longint = 1): tdatetime;
function incweek(moment: tdatetime; weeks: longint = 1): tdatetime;
function millisecondsbetween(one, other: tdatetime): int64;
function secondsbetween(one, other: tdatetime): int64;
function minutesbetween(one, other: tdatetime): int64;
function hoursbetween(one, other: tdatetime): int64;
function daysbetween(one, other: tdatetime): int64;

implementation

uses
  sysutils;

function yearof(moment: tdatetime): word;
var
  year, month, day: word;
begin
  decodedate(moment, year, month, day);
  result := year
end;

function monthof(moment: tdatetime): word;
var
  year, month, day: word;
begin
  decodedate(moment, year, month, day);
  result := month
end;

function dayof(moment: tdatetime): word;
var
  year, month, day: word;
begin
  decodedate(moment, year, month, day);
  result := day
end;

function dayoftheweek(moment: tdatetime): word; begin result := (dayofweek(moment) + 5) mod 7 + 1 end;

function dayoftheyear(moment: tdatetime): word;
begin
  result := trunc(moment) - trunc(encodedate(yearof(moment), 1, 1)) + 1
end;

function daysinamonth(year, month: word): word; begin result := monthdays[isleapyear(year), month] end;
function daysinayear(year: word): word; begin result := 365 + ord(isleapyear(year)) end;
function today: tdatetime; begin result := date end;
function incday(moment: tdatetime; days: longint = 1): tdatetime; begin result := moment + days end;
function incweek(moment: tdatetime; weeks: longint = 1): tdatetime; begin result := moment + 7 * weeks end;
function millisecondsbetween(one, other: tdatetime): int64; begin result := round(abs(one - other) * msecsperday) end;
function secondsbetween(one, other: tdatetime): int64; begin result := millisecondsbetween(one, other) div 1000 end;
function minutesbetween(one, other: tdatetime): int64; begin result := millisecondsbetween(one, other) div 60000 end;
function hoursbetween(one, other: tdatetime): int64; begin result := millisecondsbetween(one, other) div 3600000 end;

function daysbetween(one, other: tdatetime): int64;
begin
  result := millisecondsbetween(one, other) div msecsperday
end;

end.
