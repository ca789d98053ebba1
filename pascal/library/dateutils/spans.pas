{ Steps in time, and the spans between moments. }
unit dateutils;
{$mode objfpc}{$H+}

interface

function incyear(moment: tdatetime; steps: longint = 1): tdatetime;
function incweek(moment: tdatetime; steps: longint = 1): tdatetime;
function incday(moment: tdatetime; steps: longint = 1): tdatetime;
function inchour(moment: tdatetime; steps: int64 = 1): tdatetime;
function incminute(moment: tdatetime; steps: int64 = 1): tdatetime;
function incsecond(moment: tdatetime; steps: int64 = 1): tdatetime;
function incmillisecond(moment: tdatetime; steps: int64 = 1): tdatetime;

function dayspan(one, other: tdatetime): double;
function yearspan(one, other: tdatetime): double;
function monthspan(one, other: tdatetime): double;
function weekspan(one, other: tdatetime): double;
function hourspan(one, other: tdatetime): double;
function minutespan(one, other: tdatetime): double;
function secondspan(one, other: tdatetime): double;
function millisecondspan(one, other: tdatetime): double;
function millisecondsbetween(one, other: tdatetime): int64;
function secondsbetween(one, other: tdatetime): int64;
function minutesbetween(one, other: tdatetime): int64;
function hoursbetween(one, other: tdatetime): int64;
function daysbetween(one, other: tdatetime): longint;
function weeksbetween(one, other: tdatetime): longint;
procedure periodbetween(one, other: tdatetime; out years, months, days: word);
{ These count by the calendar if `exactly`, and else in months and years of average length. }
function monthsbetween(one, other: tdatetime; exactly: boolean = false): longint;
function yearsbetween(one, other: tdatetime; exactly: boolean = false): longint;
function withinpastdays(one, other: tdatetime; count: longint): boolean;

function samedatetime(one, other: tdatetime): boolean;
function samedate(one, other: tdatetime): boolean;
function issameday(one, other: tdatetime): boolean;
function sametime(one, other: tdatetime): boolean;
function comparedatetime(one, other: tdatetime): tvaluerelationship;
function comparedate(one, other: tdatetime): tvaluerelationship;
function comparetime(one, other: tdatetime): tvaluerelationship;

function datetimetounix(moment: tdatetime; isuniversal: boolean = true): int64;
function unixtodatetime(seconds: int64; isuniversal: boolean = true): tdatetime;
function universaltimetolocal(moment: tdatetime): tdatetime;
function localtimetouniversal(moment: tdatetime): tdatetime;
function datetimetojuliandate(moment: tdatetime): double;
function juliandatetodatetime(julian: double): tdatetime;
function withinpastyears(one, other: tdatetime; count: longint): boolean;
function withinpastmonths(one, other: tdatetime; count: longint): boolean;
function withinpastweeks(one, other: tdatetime; count: longint): boolean;
function withinpasthours(one, other: tdatetime; count: int64): boolean;
function withinpastminutes(one, other: tdatetime; count: int64): boolean;
function withinpastseconds(one, other: tdatetime; count: int64): boolean;
function withinpastmilliseconds(one, other: tdatetime; count: int64): boolean;
function issamemonth(one, other: tdatetime): boolean;
function datetimeinrange(moment, first, last: tdatetime; takesends: boolean = true): boolean;
function dateinrange(moment, first, last: tdatetime; takesends: boolean = true): boolean;
function datetimetomodifiedjuliandate(moment: tdatetime): double;
function modifiedjuliandatetodatetime(julian: double): tdatetime;

implementation

const
  half_millisecond = onemillisecond / 2;
  julian_days = 2415018.5;
  modified_julian_days = 2400000.5;

{ Below zero a moment's fraction counts forwards while its days count back. This gives a number that
  grows with time, and `moment_at` undoes it. }
function on_line(moment: tdatetime): tdatetime;
begin
  if moment >= 0 then
    exit(moment);
  result := trunc(moment) - frac(moment)
end;

function moment_at(place: tdatetime): tdatetime;
var
  day: int64;
begin
  if place >= 0 then
    exit(place);
  day := floor64(place + half_millisecond);
  result := composedatetime(day, (place - day) * ord(place > day))
end;

function incyear(moment: tdatetime; steps: longint): tdatetime;
var
  year, month, day: word;
begin
  decodedate(moment, year, month, day);
  incamonth(year, month, day, steps * monthsperyear);
  result := recodedate(moment, year, month, day)
end;

function incweek(moment: tdatetime; steps: longint): tdatetime;
begin
  result := moment_at(on_line(moment) + steps * daysperweek)
end;

function incday(moment: tdatetime; steps: longint): tdatetime; begin result := moment_at(on_line(moment) + steps) end;

function inchour(moment: tdatetime; steps: int64): tdatetime;
begin
  result := moment_at(on_line(moment) + steps / hoursperday)
end;

function incminute(moment: tdatetime; steps: int64): tdatetime;
begin
  result := moment_at(on_line(moment) + steps / minsperday)
end;

function incsecond(moment: tdatetime; steps: int64): tdatetime;
begin
  result := moment_at(on_line(moment) + steps / secsperday)
end;

function incmillisecond(moment: tdatetime; steps: int64): tdatetime;
begin
  result := moment_at(on_line(moment) + steps / msecsperday)
end;

function dayspan(one, other: tdatetime): double; begin result := abs(on_line(one) - on_line(other)) end;
function yearspan(one, other: tdatetime): double; begin result := dayspan(one, other) / approxdaysperyear end;
function monthspan(one, other: tdatetime): double; begin result := dayspan(one, other) / approxdayspermonth end;
function weekspan(one, other: tdatetime): double; begin result := dayspan(one, other) / daysperweek end;
function hourspan(one, other: tdatetime): double; begin result := dayspan(one, other) * hoursperday end;
function minutespan(one, other: tdatetime): double; begin result := dayspan(one, other) * minsperday end;
function secondspan(one, other: tdatetime): double; begin result := dayspan(one, other) * secsperday end;
function millisecondspan(one, other: tdatetime): double; begin result := dayspan(one, other) * msecsperday end;

function millisecondsbetween(one, other: tdatetime): int64;
begin
  result := trunc((dayspan(one, other) + half_millisecond) * msecsperday)
end;

function secondsbetween(one, other: tdatetime): int64;
begin
  result := millisecondsbetween(one, other) div msecspersec
end;

function minutesbetween(one, other: tdatetime): int64; begin result := secondsbetween(one, other) div secspermin end;
function hoursbetween(one, other: tdatetime): int64; begin result := minutesbetween(one, other) div minsperhour end;
function daysbetween(one, other: tdatetime): longint; begin result := hoursbetween(one, other) div hoursperday end;
function weeksbetween(one, other: tdatetime): longint; begin result := daysbetween(one, other) div daysperweek end;

procedure periodbetween(one, other: tdatetime; out years, months, days: word);
var
  first, last: tdatetime;
  whole_months: longint;
begin
  first := min(one, other);
  last := max(one, other);
  whole_months := (yearof(last) - yearof(first)) * monthsperyear + monthof(last) - monthof(first);
  if dayof(last) >= dayof(first) then
    days := dayof(last) - dayof(first)
  else
  begin
    dec(whole_months);
    days := daysinmonth(first) - dayof(first) + dayof(last)
  end;
  years := whole_months div monthsperyear;
  months := whole_months mod monthsperyear
end;

function monthsbetween(one, other: tdatetime; exactly: boolean): longint;
var
  years, months, days: word;
begin
  if not exactly then
    exit(trunc((dayspan(one, other) + half_millisecond) / approxdayspermonth));
  periodbetween(one, other, years, months, days);
  result := years * monthsperyear + months
end;

function yearsbetween(one, other: tdatetime; exactly: boolean): longint;
begin
  result := monthsbetween(one, other, exactly) div monthsperyear
end;

function withinpastdays(one, other: tdatetime; count: longint): boolean;
begin
  result := daysbetween(one, other) <= count
end;

function samedatetime(one, other: tdatetime): boolean; begin result := millisecondsbetween(one, other) = 0 end;
function samedate(one, other: tdatetime): boolean; begin result := trunc(one) = trunc(other) end;
function issameday(one, other: tdatetime): boolean; begin result := samedate(one, other) end;
function sametime(one, other: tdatetime): boolean; begin result := comparetime(one, other) = equalsvalue end;

function comparedatetime(one, other: tdatetime): tvaluerelationship;
begin
  result := sign(on_line(one) - on_line(other)) * ord(not samedatetime(one, other))
end;

function comparedate(one, other: tdatetime): tvaluerelationship; begin result := sign(trunc(one) - trunc(other)) end;

function comparetime(one, other: tdatetime): tvaluerelationship;
begin
  result := sign(int64(millisecondoftheday(one)) - millisecondoftheday(other))
end;

function datetimetounix(moment: tdatetime; isuniversal: boolean): int64;
begin
  result := (floor64(on_line(moment) + half_millisecond) - unixdatedelta) * secsperday + secondoftheday(moment);
  if not isuniversal then
    result := strata_universal_seconds(result)
end;

function unixtodatetime(seconds: int64; isuniversal: boolean): tdatetime;
begin
  if not isuniversal then
    seconds := strata_local_seconds(seconds);
  result := incsecond(unixdatedelta, seconds)
end;

function universaltimetolocal(moment: tdatetime): tdatetime;
begin
  result := incsecond(moment, strata_local_seconds(datetimetounix(moment)) - datetimetounix(moment))
end;

function localtimetouniversal(moment: tdatetime): tdatetime;
begin
  result := incsecond(moment, datetimetounix(moment, false) - datetimetounix(moment))
end;

function datetimetojuliandate(moment: tdatetime): double; begin result := on_line(moment) + julian_days end;
function juliandatetodatetime(julian: double): tdatetime; begin result := moment_at(julian - julian_days) end;

function withinpastyears(one, other: tdatetime; count: longint): boolean;
begin
  result := yearsbetween(one, other) <= count
end;

function withinpastmonths(one, other: tdatetime; count: longint): boolean;
begin
  result := monthsbetween(one, other) <= count
end;

function withinpastweeks(one, other: tdatetime; count: longint): boolean;
begin
  result := weeksbetween(one, other) <= count
end;

function withinpasthours(one, other: tdatetime; count: int64): boolean;
begin
  result := hoursbetween(one, other) <= count
end;

function withinpastminutes(one, other: tdatetime; count: int64): boolean;
begin
  result := minutesbetween(one, other) <= count
end;

function withinpastseconds(one, other: tdatetime; count: int64): boolean;
begin
  result := secondsbetween(one, other) <= count
end;

function withinpastmilliseconds(one, other: tdatetime; count: int64): boolean;
begin
  result := millisecondsbetween(one, other) <= count
end;

function issamemonth(one, other: tdatetime): boolean;
begin
  result := (yearof(one) = yearof(other)) and (monthof(one) = monthof(other))
end;

function datetimeinrange(moment, first, last: tdatetime; takesends: boolean): boolean;
begin
  result := (comparedatetime(moment, first) >= ord(not takesends)) and
            (comparedatetime(last, moment) >= ord(not takesends))
end;

function dateinrange(moment, first, last: tdatetime; takesends: boolean): boolean;
begin
  result := datetimeinrange(dateof(moment), dateof(first), dateof(last), takesends)
end;

function datetimetomodifiedjuliandate(moment: tdatetime): double;
begin
  result := datetimetojuliandate(moment) - modified_julian_days
end;

function modifiedjuliandatetodatetime(julian: double): tdatetime;
begin
  result := juliandatetodatetime(julian + modified_julian_days)
end;

end.
