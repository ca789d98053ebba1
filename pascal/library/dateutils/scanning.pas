{ Moments from text in a given layout, whose letters are those of `formatdatetime`. }
unit dateutils;
{$mode objfpc}{$H+}

interface

function scandatetime(const layout, written: string; const settings: tformatsettings): tdatetime;
function scandatetime(const layout, written: string): tdatetime;

implementation

type
  tscan = record
    { What is left of the text, and the parts found so far, in the order of `part_letters`. }
    rest: string;
    parts: array[1..7] of longint;
    fits: boolean
  end;

const
  part_letters = 'YMDHNSZ';
  hour_part = 4;

function takes(var scan: tscan; const wanted: string): boolean;
begin
  result := sametext(leftstr(scan.rest, length(wanted)), wanted);
  if result then
    delete(scan.rest, 1, length(wanted))
end;

function take_number(var scan: tscan; most_digits: longint): longint;
var
  count: longint = 0;
begin
  while (count < min(most_digits, length(scan.rest))) and (scan.rest[count + 1] in ['0'..'9']) do
    inc(count);
  scan.fits := scan.fits and (count > 0);
  result := strtointdef(leftstr(scan.rest, count), 0);
  delete(scan.rest, 1, count)
end;

{ Its place among the names, from 1. }
function take_name(var scan: tscan; const names: array of shortstring): longint;
var
  i: longint;
begin
  for i := 0 to high(names) do
    if takes(scan, names[i]) then
      exit(i + 1);
  scan.fits := false;
  result := 0
end;

procedure take_field(var scan: tscan; letter: char; letters: longint; const settings: tformatsettings);
const
  most_digits: array[1..7] of longint = (4, 2, 2, 2, 2, 2, 3);
var
  part: longint;
begin
  part := pos(letter, part_letters);
  if (letter = 'M') and (letters = 3) then
    scan.parts[part] := take_name(scan, settings.shortmonthnames)
  else if (letter = 'M') and (letters > 3) then
    scan.parts[part] := take_name(scan, settings.longmonthnames)
  else if (letter = 'D') and (letters = 3) then
    take_name(scan, settings.shortdaynames)
  else if (letter = 'D') and (letters > 3) then
    take_name(scan, settings.longdaynames)
  else if (letter = 'Y') and (letters <= 2) then
    scan.parts[part] := strata_full_year(take_number(scan, 2), settings)
  else
    scan.parts[part] := take_number(scan, most_digits[part])
end;

procedure take_half_of_day(var scan: tscan);
begin
  scan.parts[hour_part] := scan.parts[hour_part] mod 12;
  if takes(scan, 'PM') then
    inc(scan.parts[hour_part], 12)
  else if not takes(scan, 'AM') then
    scan.fits := false
end;

{ Takes what the start of the layout stands for, and gives how many of its characters that was. }
function take_piece(var scan: tscan; const layout: string; var last_letter: char;
    const settings: tformatsettings): longint;
var
  letter: char;
begin
  letter := layout[1];
  result := 1;
  if pos(letter, part_letters) > 0 then
  begin
    while copy(layout, result + 1, 1) = letter do
      inc(result);
    if (letter = 'M') and (last_letter = 'H') then
      letter := 'N';
    take_field(scan, letter, result, settings);
    last_letter := letter
  end
  else if (leftstr(layout, 5) = 'AM/PM') or (leftstr(layout, 4) = 'AMPM') then
  begin
    take_half_of_day(scan);
    result := pos('P', layout) + 1
  end
  else if letter in ['"', ''''] then
  begin
    result := pos(letter, layout + letter, 2);
    scan.fits := scan.fits and takes(scan, copy(layout, 2, result - 2))
  end
  else if letter = '/' then
    scan.fits := scan.fits and takes(scan, settings.dateseparator)
  else if letter = ':' then
    scan.fits := scan.fits and takes(scan, settings.timeseparator)
  else
    scan.fits := scan.fits and takes(scan, letter)
end;

function scandatetime(const layout, written: string; const settings: tformatsettings): tdatetime;
var
  scan: tscan = (rest: ''; parts: (0, 0, 0, 0, 0, 0, 0); fits: true);
  left: string;
  last_letter: char = ' ';
begin
  scan.rest := written;
  left := upcase(layout);
  while (left <> '') and scan.fits do
    delete(left, 1, take_piece(scan, left, last_letter, settings));
  if not scan.fits then
    strata_refuse(written, 'a date or time in the layout ''' + layout + '''');
  with scan do
  begin
    result := encodetime(parts[4], parts[5], parts[6], parts[7]);
    if parts[1] + parts[2] + parts[3] > 0 then
      result := composedatetime(encodedate(parts[1], parts[2], parts[3]), result)
  end
end;

function scandatetime(const layout, written: string): tdatetime;
begin
  result := scandatetime(layout, written, formatsettings)
end;

end.
