{ The parts of a moment, and moments from their parts. }
unit dateutils;
{$mode objfpc}{$H+}

interface

function yearof(moment: tdatetime): word;
function monthof(moment: tdatetime): word;
function dayof(moment: tdatetime): word;
function hourof(moment: tdatetime): word;
function minuteof(moment: tdatetime): word;
function secondof(moment: tdatetime): word;
function millisecondof(moment: tdatetime): word;
function dateof(moment: tdatetime): tdatetime;
function timeof(moment: tdatetime): tdatetime;
function ispm(moment: tdatetime): boolean;
function isinleapyear(moment: tdatetime): boolean;
function monthoftheyear(moment: tdatetime): word;
function dayofthemonth(moment: tdatetime): word;
function dayoftheweek(moment: tdatetime): word;
function dayoftheyear(moment: tdatetime): word;
function nthdayofweek(moment: tdatetime): word;
function houroftheday(moment: tdatetime): word;
function minuteoftheday(moment: tdatetime): word;
function secondoftheday(moment: tdatetime): longword;
function millisecondoftheday(moment: tdatetime): longword;
function daysinayear(year: word): word;
function daysinamonth(year, month: word): word;
function daysinyear(moment: tdatetime): word;
function daysinmonth(moment: tdatetime): word;
function today: tdatetime;
function yesterday: tdatetime;
function tomorrow: tdatetime;
function istoday(moment: tdatetime): boolean;

function isvaliddate(year, month, day: word): boolean;
{ 24:00, the end of a day, is valid too. }
function isvalidtime(hour, minute, second, millisecond: word): boolean;
function isvaliddatetime(year, month, day, hour, minute, second, millisecond: word): boolean;
function tryencodedatetime(year, month, day, hour, minute, second, millisecond: word; out moment: tdatetime): boolean;
function encodedatetime(year, month, day, hour, minute, second, millisecond: word): tdatetime;
procedure decodedatetime(moment: tdatetime; out year, month, day, hour, minute, second, millisecond: word);
function encodedateday(year, yearday: word): tdatetime;
function isvaliddateday(year, yearday: word): boolean;
procedure decodedateday(moment: tdatetime; out year, yearday: word);

implementation

function yearof(moment: tdatetime): word; begin result := strata_moment_part(moment, 0) end;
function monthof(moment: tdatetime): word; begin result := strata_moment_part(moment, 1) end;
function dayof(moment: tdatetime): word; begin result := strata_moment_part(moment, 2) end;
function hourof(moment: tdatetime): word; begin result := strata_moment_part(moment, 3) end;
function minuteof(moment: tdatetime): word; begin result := strata_moment_part(moment, 4) end;
function secondof(moment: tdatetime): word; begin result := strata_moment_part(moment, 5) end;
function millisecondof(moment: tdatetime): word; begin result := strata_moment_part(moment, 6) end;
function dateof(moment: tdatetime): tdatetime; begin result := trunc(moment) end;
function timeof(moment: tdatetime): tdatetime; begin result := frac(moment) end;
function ispm(moment: tdatetime): boolean; begin result := hourof(moment) >= 12 end;
function isinleapyear(moment: tdatetime): boolean; begin result := isleapyear(yearof(moment)) end;
function monthoftheyear(moment: tdatetime): word; begin result := monthof(moment) end;
function dayofthemonth(moment: tdatetime): word; begin result := dayof(moment) end;
function dayoftheweek(moment: tdatetime): word; begin result := (dayofweek(moment) + 5) mod daysperweek + 1 end;

function dayoftheyear(moment: tdatetime): word;
var
  year, month, day: word;
begin
  decodedate(moment, year, month, day);
  result := trunc(encodedate(year, month, day) - encodedate(year, 1, 1)) + 1
end;

function nthdayofweek(moment: tdatetime): word; begin result := (dayof(moment) - 1) div daysperweek + 1 end;
function houroftheday(moment: tdatetime): word; begin result := hourof(moment) end;
function minuteoftheday(moment: tdatetime): word; begin result := hourof(moment) * minsperhour + minuteof(moment) end;

function secondoftheday(moment: tdatetime): longword;
begin
  result := minuteoftheday(moment) * secspermin + secondof(moment)
end;

function millisecondoftheday(moment: tdatetime): longword;
begin
  result := secondoftheday(moment) * msecspersec + millisecondof(moment)
end;

function daysinayear(year: word): word; begin result := 365 + ord(isleapyear(year)) end;

function daysinamonth(year, month: word): word;
begin
  if (month < 1) or (month > monthsperyear) then
    strata_raise(format('%d is no month', [month]));
  result := monthdays[isleapyear(year), month]
end;

function daysinyear(moment: tdatetime): word; begin result := daysinayear(yearof(moment)) end;
function daysinmonth(moment: tdatetime): word; begin result := daysinamonth(yearof(moment), monthof(moment)) end;
function today: tdatetime; begin result := date end;
function yesterday: tdatetime; begin result := date - 1 end;
function tomorrow: tdatetime; begin result := date + 1 end;
function istoday(moment: tdatetime): boolean; begin result := trunc(moment) = date end;

function isvaliddate(year, month, day: word): boolean;
var
  moment: tdatetime;
begin
  result := tryencodedate(year, month, day, moment)
end;

function isvalidtime(hour, minute, second, millisecond: word): boolean;
var
  moment: tdatetime;
begin
  result := tryencodetime(hour, minute, second, millisecond, moment) or
            (hour = hoursperday) and (minute + second + millisecond = 0)
end;

function isvaliddatetime(year, month, day, hour, minute, second, millisecond: word): boolean;
begin
  result := isvaliddate(year, month, day) and isvalidtime(hour, minute, second, millisecond)
end;

function tryencodedatetime(year, month, day, hour, minute, second, millisecond: word; out moment: tdatetime): boolean;
var
  clock: tdatetime;
begin
  result := tryencodedate(year, month, day, moment) and tryencodetime(hour, minute, second, millisecond, clock);
  if result then
    moment := composedatetime(moment, clock)
end;

function encodedatetime(year, month, day, hour, minute, second, millisecond: word): tdatetime;
begin
  result := composedatetime(encodedate(year, month, day), encodetime(hour, minute, second, millisecond))
end;

procedure decodedatetime(moment: tdatetime; out year, month, day, hour, minute, second, millisecond: word);
begin
  decodedate(moment, year, month, day);
  decodetime(moment, hour, minute, second, millisecond)
end;

function encodedateday(year, yearday: word): tdatetime;
begin
  if (yearday < 1) or (yearday > daysinayear(year)) then
    strata_raise(format('the year %d has no day %d', [year, yearday]));
  result := encodedate(year, 1, 1) + yearday - 1
end;

function isvaliddateday(year, yearday: word): boolean;
begin
  result := isvaliddate(year, 1, 1) and (yearday >= 1) and (yearday <= daysinayear(year))
end;

procedure decodedateday(moment: tdatetime; out year, yearday: word);
begin
  year := yearof(moment);
  yearday := dayoftheyear(moment)
end;

end.
