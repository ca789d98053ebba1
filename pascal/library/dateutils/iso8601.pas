{ Moments as ISO 8601 writes them: 2024-03-09T15:04:05.250+01:00. A moment is Greenwich's if `isuniversal`,
  and else local. }
unit dateutils;
{$mode objfpc}{$H+}

interface

function datetoiso8601(moment: tdatetime; isuniversal: boolean = true): string;
function tryiso8601todate(const standard: string; out moment: tdatetime; isuniversal: boolean = true): boolean;
function iso8601todate(const standard: string; isuniversal: boolean = true): tdatetime;

implementation

{ Takes so many digits, after the mark if that is there. With no such digits it takes nothing. }
function take_digits(var rest: string; const mark: string; count: longint; missing: word): word;
var
  skipped, i: longint;
begin
  skipped := length(mark) * ord(leftstr(rest, length(mark)) = mark);
  for i := skipped + 1 to skipped + count do
    if (i > length(rest)) or not (rest[i] in ['0'..'9']) then
      exit(missing);
  result := strtoint(copy(rest, skipped + 1, count));
  delete(rest, 1, skipped + count)
end;

{ Digits past the milliseconds are dropped. }
function take_fraction(var rest: string): word;
var
  count: longint = 1;
begin
  if (rest = '') or not (rest[1] in ['.', ',']) then
    exit(0);
  while (count < length(rest)) and (rest[count + 1] in ['0'..'9']) do
    inc(count);
  result := strtoint(leftstr(copy(rest, 2, count - 1) + '000', 3));
  delete(rest, 1, count)
end;

function take_moment(var rest: string; out moment: tdatetime): boolean;
var
  year, month, day, hour, minute, second: word;
begin
  year := take_digits(rest, '', 4, 0);
  month := take_digits(rest, '-', 2, 0);
  day := take_digits(rest, '-', 2, 0);
  if (rest = '') or not (rest[1] in ['T', ' ']) then
    exit(tryencodedate(year, month, day, moment));
  hour := take_digits(rest, rest[1], 2, hoursperday);
  minute := take_digits(rest, ':', 2, 0);
  second := take_digits(rest, ':', 2, 0);
  result := tryencodedatetime(year, month, day, hour, minute, second, take_fraction(rest), moment)
end;

function take_zone(var rest: string; out ahead: longint): boolean;
var
  mark: string;
begin
  ahead := 0;
  mark := leftstr(rest, 1);
  if mark = 'Z' then
    delete(rest, 1, 1)
  else if (mark = '+') or (mark = '-') then
  begin
    ahead := take_digits(rest, mark, 2, hoursperday) * minsperhour;
    inc(ahead, take_digits(rest, ':', 2, 0));
    ahead := ifthen(mark = '-', -ahead, ahead)
  end;
  result := abs(ahead) < minsperday
end;

function datetoiso8601(moment: tdatetime; isuniversal: boolean): string;
var
  ahead: int64;
begin
  result := formatdatetime('yyyy"-"mm"-"dd"T"hh":"nn":"ss"."zzz', moment);
  ahead := (datetimetounix(moment) - datetimetounix(moment, isuniversal)) div secspermin;
  if ahead = 0 then
    exit(result + 'Z');
  result := result + format('%s%.2d:%.2d', ['+-'[1 + ord(ahead < 0)], abs(ahead) div 60, abs(ahead) mod 60])
end;

function tryiso8601todate(const standard: string; out moment: tdatetime; isuniversal: boolean): boolean;
var
  rest: string;
  ahead: longint;
begin
  rest := standard;
  result := take_moment(rest, moment) and take_zone(rest, ahead) and (rest = '');
  if not result then
    moment := 0
  else if isuniversal then
    moment := incminute(moment, -ahead)
  else
    moment := universaltimetolocal(incminute(moment, -ahead))
end;

function iso8601todate(const standard: string; isuniversal: boolean): tdatetime;
begin
  if not tryiso8601todate(standard, result, isuniversal) then
    strata_refuse(standard, 'a date and time such as 1999-12-31T23:59:30Z')
end;

end.
