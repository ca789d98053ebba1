{ How much of its year, month, week, hour or minute has passed at a moment. }
unit dateutils;
{$mode objfpc}{$H+}

interface

function houroftheyear(moment: tdatetime): word;
function minuteoftheyear(moment: tdatetime): longword;
function secondoftheyear(moment: tdatetime): longword;
function millisecondoftheyear(moment: tdatetime): int64;
function hourofthemonth(moment: tdatetime): word;
function minuteofthemonth(moment: tdatetime): word;
function secondofthemonth(moment: tdatetime): longword;
function millisecondofthemonth(moment: tdatetime): longword;
function houroftheweek(moment: tdatetime): word;
function minuteoftheweek(moment: tdatetime): word;
function secondoftheweek(moment: tdatetime): longword;
function millisecondoftheweek(moment: tdatetime): longword;
function minuteofthehour(moment: tdatetime): word;
function secondofthehour(moment: tdatetime): word;
function secondoftheminute(moment: tdatetime): word;
function millisecondofthehour(moment: tdatetime): longword;
function millisecondoftheminute(moment: tdatetime): longword;
function millisecondofthesecond(moment: tdatetime): word;

implementation

function houroftheyear(moment: tdatetime): word;
begin
  result := (dayoftheyear(moment) - 1) * hoursperday + hourof(moment)
end;

function minuteoftheyear(moment: tdatetime): longword;
begin
  result := houroftheyear(moment) * minsperhour + minuteof(moment)
end;

function secondoftheyear(moment: tdatetime): longword;
begin
  result := minuteoftheyear(moment) * secspermin + secondof(moment)
end;

function millisecondoftheyear(moment: tdatetime): int64;
begin
  result := int64(secondoftheyear(moment)) * msecspersec + millisecondof(moment)
end;

function hourofthemonth(moment: tdatetime): word;
begin
  result := (dayof(moment) - 1) * hoursperday + hourof(moment)
end;

function minuteofthemonth(moment: tdatetime): word;
begin
  result := hourofthemonth(moment) * minsperhour + minuteof(moment)
end;

function secondofthemonth(moment: tdatetime): longword;
begin
  result := minuteofthemonth(moment) * secspermin + secondof(moment)
end;

function millisecondofthemonth(moment: tdatetime): longword;
begin
  result := secondofthemonth(moment) * msecspersec + millisecondof(moment)
end;

function houroftheweek(moment: tdatetime): word;
begin
  result := (dayoftheweek(moment) - 1) * hoursperday + hourof(moment)
end;

function minuteoftheweek(moment: tdatetime): word;
begin
  result := houroftheweek(moment) * minsperhour + minuteof(moment)
end;

function secondoftheweek(moment: tdatetime): longword;
begin
  result := minuteoftheweek(moment) * secspermin + secondof(moment)
end;

function millisecondoftheweek(moment: tdatetime): longword;
begin
  result := secondoftheweek(moment) * msecspersec + millisecondof(moment)
end;

function minuteofthehour(moment: tdatetime): word; begin result := minuteof(moment) end;
function secondofthehour(moment: tdatetime): word; begin result := minuteof(moment) * secspermin + secondof(moment) end;
function secondoftheminute(moment: tdatetime): word; begin result := secondof(moment) end;

function millisecondofthehour(moment: tdatetime): longword;
begin
  result := secondofthehour(moment) * msecspersec + millisecondof(moment)
end;

function millisecondoftheminute(moment: tdatetime): longword;
begin
  result := secondof(moment) * msecspersec + millisecondof(moment)
end;

function millisecondofthesecond(moment: tdatetime): word; begin result := millisecondof(moment) end;

end.
