{ `sscanf`. In its pattern %d stands for a longint, %f for an extended, %s for a word, as an ansistring,
  and %c for a character. It gives how many it found. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function sscanf(const fields, shape: string; const targets: array of pointer): longint;

implementation

{ Skips blanks, and takes a run of those characters. }
function take_run(var rest: string; const among: tsyscharset): string;
var
  count: int64 = 0;
begin
  rest := rest.trimleft([' ']);
  while (count < length(rest)) and (rest[count + 1] in among) do
    inc(count);
  result := copy(rest, 1, count);
  delete(rest, 1, count)
end;

function scan_field(var rest: string; letter: char; target: pointer): boolean;
var
  field: string;
begin
  case letter of
    'd': field := take_run(rest, ['+', '-']) + take_run(rest, ['0'..'9']);
    'f': field := take_run(rest, ['0'..'9', '+', '-', 'e', 'E', decimalseparator]);
    's': field := take_run(rest, [#0..#255] - [' ']);
    'c': field := copy(rest, 1, 1)
  else
    strata_raise('sscanf knows %d, %f, %s and %c, but not %' + letter)
  end;
  result := field <> '';
  if result then
    case letter of
      'd': plongint(target)^ := strtoint(field);
      'f': pextended(target)^ := strtofloat(field);
      's': pansistring(target)^ := field;
      'c': pchar(target)^ := field[1]
    end;
  delete(rest, 1, ord(letter = 'c'))
end;

function sscanf(const fields, shape: string; const targets: array of pointer): longint;
var
  rest: string;
  i: int64 = 1;
begin
  result := 0;
  rest := fields;
  while (i < length(shape)) and (result < length(targets)) do
  begin
    if shape[i] = '%' then
    begin
      inc(i);
      if not scan_field(rest, shape[i], targets[result]) then
        exit;
      inc(result)
    end
    else if shape[i] <> ' ' then
      delete(rest, 1, pos(shape[i], rest + shape[i]));
    inc(i)
  end
end;

end.
