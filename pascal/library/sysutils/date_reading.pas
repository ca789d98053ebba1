{ Dates and times from text. Each routine follows `formatsettings`, unless it is given others. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function strata_full_year(year: longint; const settings: tformatsettings): longint;
function trystrtodate(const dated: string; out moment: tdatetime; const settings: tformatsettings): boolean;
function trystrtotime(const clocked: string; out moment: tdatetime; const settings: tformatsettings): boolean;
function trystrtodatetime(const stamped: string; out moment: tdatetime; const settings: tformatsettings): boolean;
function strtodate(const dated: string; const settings: tformatsettings): tdatetime;
function strtotime(const clocked: string; const settings: tformatsettings): tdatetime;
function strtodatetime(const stamped: string; const settings: tformatsettings): tdatetime;
function strtodate(const dated, order: string; separator: char): tdatetime;
function strtodate(const dated: string; separator: char): tdatetime;
function strtodate(const dated: string): tdatetime;
function strtotime(const clocked: string): tdatetime;
function strtodatetime(const stamped: string): tdatetime;
function trystrtodate(const dated: string; out moment: tdatetime): boolean;
function trystrtotime(const clocked: string; out moment: tdatetime): boolean;
function trystrtodatetime(const stamped: string; out moment: tdatetime): boolean;
function strtodatedef(const dated: string; default: tdatetime): tdatetime;
function strtotimedef(const clocked: string; default: tdatetime): tdatetime;
function strtodatetimedef(const stamped: string; default: tdatetime): tdatetime;

implementation

type
  tnumbers = array of longint;

{ Empty unless the text is numbers with a separator between each two. Blanks may stand around each. }
function numbers_in(const written: string; separator: char; out widths: tnumbers): tnumbers;
const
  largest = 9999;
var
  each: char;
  is_ended: boolean = false;
begin
  result := [0];
  widths := [0];
  for each in trim(written) do
    if (each in ['0'..'9']) and (result[high(result)] <= largest) and not is_ended then
    begin
      result[high(result)] := 10 * result[high(result)] + ord(each) - ord('0');
      inc(widths[high(widths)])
    end
    else if (each = separator) and (widths[high(widths)] > 0) then
    begin
      setlength(result, length(result) + 1);
      setlength(widths, length(result));
      is_ended := false
    end
    else if each = ' ' then
      is_ended := widths[high(widths)] > 0
    else
      exit(nil);
  if widths[high(widths)] = 0 then
    result := nil
end;

{ The letters Y, M and D as the short date has them; or, of fewer numbers, those that they stand for. }
function order_of(const settings: tformatsettings; count: longint): string;
var
  each: char;
begin
  result := '';
  for each in upcase(settings.shortdateformat) do
    if (pos(each, copy('DMY', 1, count)) > 0) and (pos(each, result) = 0) then
      result := result + each
end;

{ The first year that ends in these two digits, from the start of the settings' window on. }
function strata_full_year(year: longint; const settings: tformatsettings): longint;
var
  first: longint;
begin
  first := currentyear - settings.twodigityearcenturywindow;
  result := first div 100 * 100 + year;
  if (result < first) and (settings.twodigityearcenturywindow > 0) then
    inc(result, 100)
end;

function trystrtodate(const dated: string; out moment: tdatetime; const settings: tformatsettings): boolean;
var
  numbers, widths: tnumbers;
  order: string;
  year, month, day: word;
  i: longint;
begin
  moment := 0;
  numbers := numbers_in(dated, settings.dateseparator, widths);
  order := order_of(settings, length(numbers));
  if (order = '') or (length(order) <> length(numbers)) then
    exit(false);
  decodedate(date, year, month, day);
  for i := 0 to high(numbers) do
    if numbers[i] > high(word) then
      exit(false)
    else if order[i + 1] = 'D' then
      day := numbers[i]
    else if order[i + 1] = 'M' then
      month := numbers[i]
    else if widths[i] > 2 then
      year := numbers[i]
    else
      year := strata_full_year(numbers[i], settings);
  result := tryencodedate(year, month, day, moment)
end;

{ Takes a word such as PM off either end. }
function takes_word(var clocked: string; const wanted: string): boolean;
begin
  result := wanted <> '';
  if result and sametext(leftstr(clocked, length(wanted)), wanted) then
    delete(clocked, 1, length(wanted))
  else if result and sametext(rightstr(clocked, length(wanted)), wanted) then
    setlength(clocked, length(clocked) - length(wanted))
  else
    result := false
end;

function trystrtotime(const clocked: string; out moment: tdatetime; const settings: tformatsettings): boolean;
var
  rest: string;
  numbers, widths: tnumbers;
  is_early, is_late: boolean;
  point, number: longint;
begin
  moment := 0;
  rest := trim(clocked);
  is_early := takes_word(rest, settings.timeamstring) or takes_word(rest, 'AM');
  is_late := not is_early and (takes_word(rest, settings.timepmstring) or takes_word(rest, 'PM'));
  point := pos(settings.decimalseparator, rest);
  if point > 0 then
    rest[point] := settings.timeseparator;
  numbers := numbers_in(rest, settings.timeseparator, widths);
  if (numbers = nil) or (length(numbers) > 4) or ((point > 0) <> (length(numbers) = 4)) then
    exit(false);
  for number in numbers do
    if number >= msecspersec then
      exit(false);
  setlength(numbers, 4);
  if is_early or is_late then
  begin
    if (numbers[0] < 1) or (numbers[0] > 12) then
      exit(false);
    numbers[0] := numbers[0] mod 12 + 12 * ord(is_late)
  end;
  result := tryencodetime(numbers[0], numbers[1], numbers[2], numbers[3], moment)
end;

{ A date, a time, or a date, a blank and a time. }
function trystrtodatetime(const stamped: string; out moment: tdatetime; const settings: tformatsettings): boolean;
var
  both: string;
  blank: int64;
  clock: tdatetime;
begin
  both := trim(stamped);
  if trystrtodate(both, moment, settings) then
    exit(true);
  if pos(settings.timeseparator, both) = 0 then
    exit(false);
  blank := pos(' ', both);
  if trystrtodate(leftstr(both, blank), moment, settings) and trystrtotime(copy(both, blank), clock, settings) then
  begin
    moment := composedatetime(moment, clock);
    exit(true)
  end;
  result := trystrtotime(both, moment, settings)
end;

function strtodate(const dated: string; const settings: tformatsettings): tdatetime;
begin
  if not trystrtodate(dated, result, settings) then
    strata_refuse(dated, 'a date such as ' + datetostr(encodedate(1999, 12, 31), settings))
end;

function strtotime(const clocked: string; const settings: tformatsettings): tdatetime;
begin
  if not trystrtotime(clocked, result, settings) then
    strata_refuse(clocked, 'a time such as ' + timetostr(encodetime(23, 59, 30, 0), settings))
end;

function strtodatetime(const stamped: string; const settings: tformatsettings): tdatetime;
begin
  if not trystrtodatetime(stamped, result, settings) then
    strata_refuse(stamped, 'a date and time such as ' + datetimetostr(encodedate(1999, 12, 31) + 0.75, settings))
end;

function strtodate(const dated, order: string; separator: char): tdatetime;
var
  settings: tformatsettings;
begin
  settings := formatsettings;
  settings.shortdateformat := order;
  settings.dateseparator := separator;
  result := strtodate(dated, settings)
end;

function strtodate(const dated: string; separator: char): tdatetime;
begin
  result := strtodate(dated, shortdateformat, separator)
end;

function strtodate(const dated: string): tdatetime; begin result := strtodate(dated, formatsettings) end;
function strtotime(const clocked: string): tdatetime; begin result := strtotime(clocked, formatsettings) end;
function strtodatetime(const stamped: string): tdatetime; begin result := strtodatetime(stamped, formatsettings) end;

function trystrtodate(const dated: string; out moment: tdatetime): boolean;
begin
  result := trystrtodate(dated, moment, formatsettings)
end;

function trystrtotime(const clocked: string; out moment: tdatetime): boolean;
begin
  result := trystrtotime(clocked, moment, formatsettings)
end;

function trystrtodatetime(const stamped: string; out moment: tdatetime): boolean;
begin
  result := trystrtodatetime(stamped, moment, formatsettings)
end;

function strtodatedef(const dated: string; default: tdatetime): tdatetime;
begin
  if not trystrtodate(dated, result) then
    result := default
end;

function strtotimedef(const clocked: string; default: tdatetime): tdatetime;
begin
  if not trystrtotime(clocked, result) then
    result := default
end;

function strtodatetimedef(const stamped: string; default: tdatetime): tdatetime;
begin
  if not trystrtodatetime(stamped, result) then
    result := default
end;

end.
