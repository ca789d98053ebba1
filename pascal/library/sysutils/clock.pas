{ The clock, and the times of files, which count seconds from 1970 in Greenwich. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function now: tdatetime;
function date: tdatetime;
function time: tdatetime;
function currentyear: word;
procedure getlocaltime(out parts: tsystemtime);
function gettickcount64: qword;
function gettickcount: longword;
procedure sleep(milliseconds: int64); external;
{ The minutes that bring the local time to Greenwich's. }
function getlocaltimeoffset: longint;
function filedatetodatetime(filedate: longint): tdatetime;
function datetimetofiledate(recent: tdatetime): longint;
{ Between such seconds and those of the clock on the wall }
function strata_local_seconds(universal: int64): int64; external 'local_seconds';
function strata_universal_seconds(local: int64): int64; external 'universal_seconds';

implementation

function now: tdatetime; begin result := strata_milliseconds(true) / msecsperday + unixdatedelta end;
function date: tdatetime; begin result := int(now) end;
function time: tdatetime; begin result := frac(now) end;
function currentyear: word; begin result := strata_moment_part(now, 0) end;
procedure getlocaltime(out parts: tsystemtime); begin datetimetosystemtime(now, parts) end;
function gettickcount64: qword; begin result := strata_milliseconds(false) end;
function gettickcount: longword; begin result := longword(gettickcount64) end;

function getlocaltimeoffset: longint;
var
  local: int64;
begin
  local := strata_milliseconds(true) div msecspersec;
  result := (strata_universal_seconds(local) - local) div secspermin
end;

function filedatetodatetime(filedate: longint): tdatetime;
var
  local: int64;
begin
  local := strata_local_seconds(filedate) + unixdatedelta * secsperday;
  result := composedatetime(local div secsperday, local mod secsperday / secsperday)
end;

function datetimetofiledate(recent: tdatetime): longint;
var
  seconds: int64;
begin
  seconds := strata_universal_seconds(round(recent * msecsperday) div msecspersec - unixdatedelta * secsperday);
  if (seconds < low(longint)) or (seconds > high(longint)) then
    strata_raise('the date of a file is a longint, which holds only the years 1902 to 2037');
  result := seconds
end;

end.
