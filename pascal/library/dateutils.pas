{ Parts of dates, and the spans between them. The routines are in the files of dateutils/, by topic.
  A week starts on Monday, which is 1. }
unit dateutils;
{$mode objfpc}{$H+}

interface

uses
  sysutils, math;

const
  daysperweek = 7;
  weeksperfortnight = 2;
  monthsperyear = 12;
  yearsperdecade = 10;
  yearspercentury = 100;
  yearspermillennium = 1000;
  daymonday = 1;
  daytuesday = 2;
  daywednesday = 3;
  daythursday = 4;
  dayfriday = 5;
  daysaturday = 6;
  daysunday = 7;
  monthjanuary = 1;
  monthfebruary = 2;
  monthmarch = 3;
  monthapril = 4;
  monthmay = 5;
  monthjune = 6;
  monthjuly = 7;
  monthaugust = 8;
  monthseptember = 9;
  monthoctober = 10;
  monthnovember = 11;
  monthdecember = 12;
  onehour = tdatetime(1.0) / hoursperday;
  oneminute = tdatetime(1.0) / minsperday;
  onesecond = tdatetime(1.0) / secsperday;
  onemillisecond = tdatetime(1.0) / msecsperday;
  approxdayspermonth = tdatetime(30.4375);
  approxdaysperyear = tdatetime(365.25);
  recodeleavefieldasis = high(word);

implementation

end.
