{ Dates and times, as numbers and as text. runtime/system/calendar.h says what the numbers mean. }
unit sysutils;
{$mode objfpc}{$H+}

interface

const
  monthdays: array[boolean, 1..12] of word = ((31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31),
                                              (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31));

{ `part` counts from 0: year, month, day, hour, minute, second, millisecond, day of the week. }
function strata_moment_part(moment: tdatetime; part: longint): word; external 'moment_part';
function isleapyear(year: word): boolean;
function tryencodedate(year, month, day: word; out moment: tdatetime): boolean;
function tryencodetime(hour, minute, second, millisecond: word; out moment: tdatetime): boolean;
function encodedate(year, month, day: word): tdatetime;
function encodetime(hour, minute, second, millisecond: word): tdatetime;
function composedatetime(moment, clock: tdatetime): tdatetime;
procedure replacedate(var moment: tdatetime; other: tdatetime);
procedure replacetime(var moment: tdatetime; clock: tdatetime);
procedure decodedate(moment: tdatetime; out year, month, day: word);
procedure decodetime(moment: tdatetime; out hour, minute, second, millisecond: word);
{ Sunday is 1. }
function dayofweek(moment: tdatetime): longint;
function decodedatefully(moment: tdatetime; out year, month, day, weekday: word): boolean;
procedure incamonth(var year, month, day: word; steps: longint = 1);
function incmonth(moment: tdatetime; steps: longint = 1): tdatetime;
procedure datetimetosystemtime(moment: tdatetime; out parts: tsystemtime);
function systemtimetodatetime(const parts: tsystemtime): tdatetime;
function datetimetotimestamp(moment: tdatetime): ttimestamp;
function timestamptodatetime(const stamp: ttimestamp): tdatetime;
function timestamptomsecs(const stamp: ttimestamp): comp;

function formatdatetime(const layout: string; moment: tdatetime; const settings: tformatsettings): string;
function formatdatetime(const layout: string; moment: tdatetime): string;
procedure datetimetostring(out written: string; const layout: string; moment: tdatetime);
function datetostr(moment: tdatetime; const settings: tformatsettings): string;
function timetostr(moment: tdatetime; const settings: tformatsettings): string;
function datetimetostr(moment: tdatetime; const settings: tformatsettings; showsmidnight: boolean = false): string;
function datetostr(moment: tdatetime): string;
function timetostr(moment: tdatetime): string;
function datetimetostr(moment: tdatetime; showsmidnight: boolean = false): string;
function msecstotimestamp(elapsed: comp): ttimestamp;

implementation

function date_pattern(pattern: anytext; moment: tdatetime; const settings): string; external;

function isleapyear(year: word): boolean;
begin
  result := (year mod 4 = 0) and ((year mod 100 <> 0) or (year mod 400 = 0))
end;

function tryencodedate(year, month, day: word; out moment: tdatetime): boolean;
var
  earlier, days: longint;
begin
  moment := 0;
  result := (year >= 1) and (year <= 9999) and (month >= 1) and (month <= 12) and (day >= 1) and
            (day <= monthdays[isleapyear(year), month]);
  if not result then
    exit;
  days := (year - 1) * 365 + (year - 1) div 4 - (year - 1) div 100 + (year - 1) div 400 + day;
  for earlier := 1 to month - 1 do
    inc(days, monthdays[isleapyear(year), earlier]);
  moment := days - datedelta
end;

function tryencodetime(hour, minute, second, millisecond: word; out moment: tdatetime): boolean;
begin
  moment := 0;
  result := (hour < hoursperday) and (minute < minsperhour) and (second < secspermin) and (millisecond < msecspersec);
  if result then
    moment := (((hour * minsperhour + minute) * secspermin + second) * msecspersec + millisecond) / msecsperday
end;

function encodedate(year, month, day: word): tdatetime;
begin
  if not tryencodedate(year, month, day, result) then
    strata_raise(format('%d-%d-%d is no date', [year, month, day]))
end;

function encodetime(hour, minute, second, millisecond: word): tdatetime;
begin
  if not tryencodetime(hour, minute, second, millisecond, result) then
    strata_raise(format('%d:%d:%d.%d is no time', [hour, minute, second, millisecond]))
end;

function composedatetime(moment, clock: tdatetime): tdatetime;
begin
  if moment < 0 then
    exit(trunc(moment) - abs(frac(clock)));
  result := trunc(moment) + abs(frac(clock))
end;

procedure replacedate(var moment: tdatetime; other: tdatetime); begin moment := composedatetime(other, moment) end;
procedure replacetime(var moment: tdatetime; clock: tdatetime); begin moment := composedatetime(moment, clock) end;

procedure decodedate(moment: tdatetime; out year, month, day: word);
begin
  year := strata_moment_part(moment, 0);
  month := strata_moment_part(moment, 1);
  day := strata_moment_part(moment, 2)
end;

procedure decodetime(moment: tdatetime; out hour, minute, second, millisecond: word);
begin
  hour := strata_moment_part(moment, 3);
  minute := strata_moment_part(moment, 4);
  second := strata_moment_part(moment, 5);
  millisecond := strata_moment_part(moment, 6)
end;

function dayofweek(moment: tdatetime): longint; begin result := strata_moment_part(moment, 7) end;

function decodedatefully(moment: tdatetime; out year, month, day, weekday: word): boolean;
begin
  decodedate(moment, year, month, day);
  weekday := dayofweek(moment);
  result := isleapyear(year)
end;

procedure incamonth(var year, month, day: word; steps: longint);
var
  months: int64;
begin
  if (month < 1) or (month > 12) then
    strata_raise(format('%d is no month', [month]));
  months := year * 12 + month - 1 + steps;
  if (months < 12) or (months >= 10000 * 12) then
    strata_raise(format('%d months from %d-%d lies outside the years 1 to 9999', [steps, year, month]));
  year := months div 12;
  month := months mod 12 + 1;
  if day > monthdays[isleapyear(year), month] then
    day := monthdays[isleapyear(year), month]
end;

function incmonth(moment: tdatetime; steps: longint): tdatetime;
var
  year, month, day: word;
begin
  decodedate(moment, year, month, day);
  incamonth(year, month, day, steps);
  result := composedatetime(encodedate(year, month, day), moment)
end;

procedure datetimetosystemtime(moment: tdatetime; out parts: tsystemtime);
begin
  decodedate(moment, parts.year, parts.month, parts.day);
  decodetime(moment, parts.hour, parts.minute, parts.second, parts.millisecond);
  parts.dayofweek := dayofweek(moment) - 1
end;

function systemtimetodatetime(const parts: tsystemtime): tdatetime;
begin
  with parts do
    result := composedatetime(encodedate(year, month, day), encodetime(hour, minute, second, millisecond))
end;

function datetimetotimestamp(moment: tdatetime): ttimestamp;
var
  elapsed: int64;
begin
  elapsed := trunc(abs(moment) * msecsperday + 0.5);
  result.time := elapsed mod msecsperday;
  result.date := datedelta + trunc(moment) + elapsed div msecsperday - abs(trunc(moment))
end;

function timestamptodatetime(const stamp: ttimestamp): tdatetime;
begin
  result := composedatetime(stamp.date - datedelta, stamp.time / msecsperday)
end;

function timestamptomsecs(const stamp: ttimestamp): comp;
begin
  result := int64(stamp.date) * msecsperday + stamp.time
end;

function formatdatetime(const layout: string; moment: tdatetime; const settings: tformatsettings): string;
begin
  result := date_pattern(layout, moment, settings)
end;

function formatdatetime(const layout: string; moment: tdatetime): string;
begin
  result := date_pattern(layout, moment, formatsettings)
end;

procedure datetimetostring(out written: string; const layout: string; moment: tdatetime);
begin
  written := formatdatetime(layout, moment)
end;

function datetostr(moment: tdatetime; const settings: tformatsettings): string;
begin
  result := date_pattern(settings.shortdateformat, moment, settings)
end;

function timetostr(moment: tdatetime; const settings: tformatsettings): string;
begin
  result := date_pattern(settings.longtimeformat, moment, settings)
end;

function datetimetostr(moment: tdatetime; const settings: tformatsettings; showsmidnight: boolean): string;
begin
  if showsmidnight then
    exit(date_pattern('f', moment, settings));
  result := date_pattern('c', moment, settings)
end;

function datetostr(moment: tdatetime): string; begin result := formatdatetime('ddddd', moment) end;
function timetostr(moment: tdatetime): string; begin result := formatdatetime('tt', moment) end;

function datetimetostr(moment: tdatetime; showsmidnight: boolean): string;
begin
  result := datetimetostr(moment, formatsettings, showsmidnight)
end;

function msecstotimestamp(elapsed: comp): ttimestamp;
begin
  result.date := trunc(elapsed) div msecsperday;
  result.time := trunc(elapsed) mod msecsperday
end;

end.
