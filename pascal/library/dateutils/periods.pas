{ Where years, months, weeks and days start and end. Each ends at its last millisecond. A week belongs to
  the year of its Thursday, as in ISO 8601. }
unit dateutils;
{$mode objfpc}{$H+}

interface

function startoftheday(moment: tdatetime): tdatetime;
function endoftheday(moment: tdatetime): tdatetime;
function startofaday(year, month, day: word): tdatetime;
function endofaday(year, month, day: word): tdatetime;
function startofamonth(year, month: word): tdatetime;
function endofamonth(year, month: word): tdatetime;
function startofthemonth(moment: tdatetime): tdatetime;
function endofthemonth(moment: tdatetime): tdatetime;
function startofayear(year: word): tdatetime;
function endofayear(year: word): tdatetime;
function startoftheyear(moment: tdatetime): tdatetime;
function endoftheyear(moment: tdatetime): tdatetime;
function startoftheweek(moment: tdatetime): tdatetime;
function endoftheweek(moment: tdatetime): tdatetime;
function weekoftheyear(moment: tdatetime): word;
function weekof(moment: tdatetime): word;
function weekofthemonth(moment: tdatetime): word;
function weeksinayear(year: word): word;
function weeksinyear(moment: tdatetime): word;
function encodedateweek(year, week: word; weekday: word = daymonday): tdatetime;
procedure decodedateweek(moment: tdatetime; out year, week, weekday: word);
function startofaweek(year, week: word; weekday: word = daymonday): tdatetime;
function endofaweek(year, week: word; weekday: word = daysunday): tdatetime;

implementation

function startoftheday(moment: tdatetime): tdatetime; begin result := trunc(moment) end;
function endoftheday(moment: tdatetime): tdatetime; begin result := recodetime(moment, 23, 59, 59, 999) end;
function startofaday(year, month, day: word): tdatetime; begin result := encodedate(year, month, day) end;
function endofaday(year, month, day: word): tdatetime; begin result := endoftheday(encodedate(year, month, day)) end;
function startofamonth(year, month: word): tdatetime; begin result := encodedate(year, month, 1) end;

function endofamonth(year, month: word): tdatetime;
begin
  result := endofaday(year, month, daysinamonth(year, month))
end;

function startofthemonth(moment: tdatetime): tdatetime;
begin
  result := startofamonth(yearof(moment), monthof(moment))
end;

function endofthemonth(moment: tdatetime): tdatetime; begin result := endofamonth(yearof(moment), monthof(moment)) end;
function startofayear(year: word): tdatetime; begin result := encodedate(year, 1, 1) end;
function endofayear(year: word): tdatetime; begin result := endofaday(year, 12, 31) end;
function startoftheyear(moment: tdatetime): tdatetime; begin result := startofayear(yearof(moment)) end;
function endoftheyear(moment: tdatetime): tdatetime; begin result := endofayear(yearof(moment)) end;

function startoftheweek(moment: tdatetime): tdatetime;
begin
  result := trunc(moment) - dayoftheweek(moment) + daymonday
end;

function endoftheweek(moment: tdatetime): tdatetime;
begin
  result := endoftheday(startoftheweek(moment) + daysunday - daymonday)
end;

function thursday_of(moment: tdatetime): tdatetime;
begin
  result := startoftheweek(moment) + daythursday - daymonday
end;

function weekoftheyear(moment: tdatetime): word;
begin
  result := (dayoftheyear(thursday_of(moment)) - 1) div daysperweek + 1
end;

function weekof(moment: tdatetime): word; begin result := weekoftheyear(moment) end;
function weekofthemonth(moment: tdatetime): word; begin result := nthdayofweek(thursday_of(moment)) end;

{ The last week holds the 28th of December, and the first the 4th of January. }
function weeksinayear(year: word): word; begin result := weekof(encodedate(year, 12, 28)) end;
function weeksinyear(moment: tdatetime): word; begin result := weeksinayear(yearof(moment)) end;

function encodedateweek(year, week: word; weekday: word): tdatetime;
begin
  if (week < 1) or (week > weeksinayear(year)) or (weekday < daymonday) or (weekday > daysunday) then
    strata_raise(format('the year %d has no week %d with a day %d', [year, week, weekday]));
  result := startoftheweek(encodedate(year, 1, 4)) + (week - 1) * daysperweek + weekday - daymonday
end;

procedure decodedateweek(moment: tdatetime; out year, week, weekday: word);
begin
  year := yearof(thursday_of(moment));
  week := weekof(moment);
  weekday := dayoftheweek(moment)
end;

function startofaweek(year, week: word; weekday: word): tdatetime;
begin
  result := encodedateweek(year, week, weekday)
end;

function endofaweek(year, week: word; weekday: word): tdatetime;
begin
  result := endoftheday(encodedateweek(year, week, weekday))
end;

end.
