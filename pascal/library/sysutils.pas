{ Conversions, strings, dates and files. What would raise an exception in Free Pascal is a fault. }
unit sysutils;
{$mode objfpc}{$H+}

interface

type
  tbytes = array of byte;
  tbytearray = array[0..32767] of byte;
  pbytearray = ^tbytearray;
  tstringarray = array of string;
  tsyscharset = set of char;
  tfilename = string;
  tprocedure = procedure;
  tfloatformat = (ffgeneral, ffexponent, fffixed, ffnumber, ffcurrency);
  treplaceflags = set of (rfreplaceall, rfignorecase);
  tsearchrec = record
    name: string;
    size: int64;
    attr: longint;
    { The search: where, what to pass over, and the names that are left from `position` on. }
    folder, names: string;
    excludeattr: longint;
    position: int64
  end;

const
  emptystr = '';
  pathdelim = '/';
  fareadonly = 1;
  fahidden = 2;
  fadirectory = 16;
  faarchive = 32;
  faanyfile = 511;
  hoursperday = 24;
  minsperday = 24 * 60;
  secsperday = 60 * minsperday;
  msecsperday = 1000 * secsperday;
  longmonthnames: array[1..12] of string[9] = ('January', 'February', 'March', 'April', 'May', 'June', 'July',
    'August', 'September', 'October', 'November', 'December');
  longdaynames: array[1..7] of string[9] = ('Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday',
    'Saturday');
  monthdays: array[boolean, 1..12] of word = ((31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31),
                                              (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31));

{ Numbers and text }
function inttostr(value: int64): string;
function inttostr(value: qword): string;
function inttohex(value: longint; digits: longint): string;
function inttohex(value: int64; digits: longint): string;
function inttohex(value: qword; digits: longint): string;
function trystrtoint(const digits: string; out value: longint): boolean;
function trystrtoint64(const digits: string; out value: int64): boolean;
function trystrtofloat(const digits: string; out value: double): boolean;
function trystrtofloat(const digits: string; out value: extended): boolean;
function strtoint(const digits: string): longint;
function strtoint64(const digits: string): int64;
function strtoqword(const digits: string): qword;
function strtofloat(const digits: string): extended;
function strtointdef(const digits: string; default: longint): longint;
function strtoint64def(const digits: string; default: int64): int64;
function strtofloatdef(const digits: string; default: extended): extended;
function floattostrf(value: extended; style: tfloatformat; precision, digits: longint): string;
  external 'float_text';
function floattostr(value: extended): string;
function floattostr(value: single): string;
function formatfloat(const pattern: string; value: extended): string;
function booltostr(value: boolean; usewords: boolean = false): string;
function booltostr(value: boolean; const iftrue, iffalse: string): string;
function format(pattern: anytext; values: anyvalues): string; external;

{ Strings }
function ansipos(wanted, within: anytext; from: int64 = 1): int64; external 'position_in';
function uppercase(const whole: string): string;
function ansiuppercase(const whole: string): string;
function ansilowercase(const whole: string): string;
function trim(const whole: string): string;
function trimleft(const whole: string): string;
function trimright(const whole: string): string;
function leftstr(const whole: string; count: int64): string;
function rightstr(const whole: string; count: int64): string;
function comparestr(const one, other: string): longint;
function comparetext(const one, other: string): longint;
function ansicomparestr(const one, other: string): longint;
function ansicomparetext(const one, other: string): longint;
function sametext(const one, other: string): boolean;
function quotedstr(const whole: string): string;
function stringreplace(const whole, old, replacement: string; flags: treplaceflags): string;
function charinset(character: char; const characters: tsyscharset): boolean;
function comparemem(one, other: pointer; count: int64): boolean;

{ Dates count days from the 30th of December 1899, and times are fractions of a day. }
function now: tdatetime;
function date: tdatetime;
function time: tdatetime;
function gettickcount64: qword;
function gettickcount: longword;
procedure sleep(milliseconds: int64); external;
function isleapyear(year: word): boolean;
function encodedate(year, month, day: word): tdatetime;
function encodetime(hour, minute, second, millisecond: word): tdatetime;
procedure decodedate(moment: tdatetime; out year, month, day: word);
procedure decodetime(moment: tdatetime; out hour, minute, second, millisecond: word);
function dayofweek(moment: tdatetime): longint;
function formatdatetime(const pattern: string; moment: tdatetime): string;
function datetostr(moment: tdatetime): string;
function timetostr(moment: tdatetime): string;
function datetimetostr(moment: tdatetime): string;

{ Files }
function fileexists(path: anytext; isfolder: boolean = false): boolean; external 'path_is';
function directoryexists(path: anytext; isfolder: boolean = true): boolean; external 'path_is';
function deletefile(path: anytext): boolean; external 'remove_path';
function extractfilename(const path: string): string;
function extractfilepath(const path: string): string;
function extractfileext(const path: string): string;
function changefileext(const path, extension: string): string;
function extractfiledir(const path: string): string;
function includetrailingpathdelimiter(const path: string): string;
function excludetrailingpathdelimiter(const path: string): string;
function concatpaths(const paths: array of string): string;
function filegetattr(const path: string): longint;
function findfirst(const pattern: string; attributes: longint; out search: tsearchrec): longint;
function findnext(var search: tsearchrec): longint;
procedure findclose(var search: tsearchrec);
function gettempdir: string;
function gettempfilename: string;
function getenvironmentvariable(name: anytext): string; external 'environment';

{ The type helpers: the compiler turns `value.name(...)` into `helper_name(value, ...)`. }
function helper_tostring(value: int64): string;
function helper_tostring(value: qword): string;
function helper_tostring(value: extended): string;
function helper_tointeger(const whole: string): longint;
function helper_toint64(const whole: string): int64;
function helper_todouble(const whole: string): double;
function helper_length(const whole: string): int64;
function helper_isempty(const whole: string): boolean;
function helper_toupper(const whole: string): string;
function helper_tolower(const whole: string): string;
function helper_trim(const whole: string): string;
function helper_trimleft(const whole: string): string;
function helper_trimright(const whole: string): string;
function helper_contains(const whole, part: string): boolean;
function helper_indexof(const whole, part: string; from: int64 = 0): int64;
function helper_startswith(const whole, part: string): boolean;
function helper_endswith(const whole, part: string): boolean;
function helper_substring(const whole: string; from: int64; count: int64 = maxlongint): string;
function helper_replace(const whole, old, replacement: string): string;
function helper_padleft(const whole: string; width: int64; filler: char = ' '): string;
function helper_padright(const whole: string; width: int64; filler: char = ' '): string;
function helper_split(const whole: string; const separators: array of char): tstringarray;

implementation

function inttostr(value: int64): string; begin str(value, result) end;
function inttostr(value: qword): string; begin str(value, result) end;
function inttohex(value: longint; digits: longint): string; begin result := format('%.*x', [digits, value]) end;
function inttohex(value: int64; digits: longint): string; begin result := format('%.*x', [digits, value]) end;
function inttohex(value: qword; digits: longint): string; begin result := format('%.*x', [digits, value]) end;

function trystrtoint(const digits: string; out value: longint): boolean;
begin
  val(digits, value);
  result := strata_val_position = 0
end;

function trystrtoint64(const digits: string; out value: int64): boolean;
begin
  val(digits, value);
  result := strata_val_position = 0
end;

function trystrtofloat(const digits: string; out value: double): boolean;
begin
  val(trim(digits), value);
  result := strata_val_position = 0
end;

function trystrtofloat(const digits: string; out value: extended): boolean;
begin
  val(trim(digits), value);
  result := strata_val_position = 0
end;

procedure require_number(const digits, wanted: string);
begin
  if strata_val_position <> 0 then
    strata_raise('''' + digits + ''' is not ' + wanted)
end;

function strtoint(const digits: string): longint;
begin
  result := strtoint64(digits)
end;

function strtoint64(const digits: string): int64;
begin
  val(digits, result);
  require_number(digits, 'an integer')
end;

function strtoqword(const digits: string): qword;
begin
  val(digits, result);
  require_number(digits, 'a qword')
end;

function strtofloat(const digits: string): extended;
begin
  val(trim(digits), result);
  require_number(digits, 'a real number')
end;

function strtointdef(const digits: string; default: longint): longint;
begin
  if not trystrtoint(digits, result) then
    result := default
end;

function strtoint64def(const digits: string; default: int64): int64;
begin
  if not trystrtoint64(digits, result) then
    result := default
end;

function strtofloatdef(const digits: string; default: extended): extended;
begin
  if not trystrtofloat(digits, result) then
    result := default
end;

function floattostr(value: extended): string; begin result := floattostrf(value, ffgeneral, 15, 0) end;
function floattostr(value: single): string; begin result := floattostrf(value, ffgeneral, 10, 0) end;

function count_of(wanted: char; const within: string): longint;
var
  each: char;
begin
  result := 0;
  for each in within do
    inc(result, ord(each = wanted))
end;

{ The digits for a run of 0, #, comma and point. }
function fill_places(const places: string; value: extended): string;
var
  point, optional, i: longint;
  whole, fraction: string;
begin
  point := pos('.', places + '.');
  whole := copy(places, 1, point - 1);
  fraction := copy(places, point + 1);
  optional := count_of('#', fraction);
  result := floattostrf(value, fffixed, 18, count_of('0', fraction) + optional);
  for i := 1 to optional do
    if result[length(result)] = '0' then
      delete(result, length(result), 1);
  if result[length(result)] = '.' then
    delete(result, length(result), 1);
  if (result[1] = '0') and (pos('0', whole) = 0) then
    delete(result, 1, 1);
  result := stringofchar('0', count_of('0', whole) + 1 - pos('.', result + '.')) + result;
  i := pos('.', result + '.') - 3;
  while (pos(',', whole) > 0) and (i > 1) do
  begin
    insert(',', result, i);
    dec(i, 3)
  end
end;

{ The pattern is one run of places, with any text before and after it. }
function formatfloat(const pattern: string; value: extended): string;
const
  places = ['0', '#', ',', '.'];
var
  first, last: longint;
begin
  first := 1;
  while (first <= length(pattern)) and not (pattern[first] in places) do
    inc(first);
  last := first;
  while (last <= length(pattern)) and (pattern[last] in places) do
    inc(last);
  if first = last then
    exit(floattostr(value));
  if (pos(';', pattern) > 0) or (uppercase(copy(pattern, last, 2)) = 'E+') then
    strata_raise('formatfloat supports no sections or exponents here; use floattostrf');
  result := stringofchar('-', ord(value < 0)) + copy(pattern, 1, first - 1) +
            fill_places(copy(pattern, first, last - first), abs(value)) + copy(pattern, last)
end;

function booltostr(value: boolean; const iftrue, iffalse: string): string;
begin
  if value then
    exit(iftrue);
  result := iffalse
end;

function booltostr(value: boolean; usewords: boolean): string;
begin
  if usewords then
    exit(booltostr(value, 'True', 'False'));
  result := booltostr(value, '-1', '0')
end;

function uppercase(const whole: string): string; begin result := upcase(whole) end;
function ansiuppercase(const whole: string): string; begin result := upcase(whole) end;
function ansilowercase(const whole: string): string; begin result := lowercase(whole) end;
function trim(const whole: string): string; begin result := trimleft(trimright(whole)) end;

function trimleft(const whole: string): string;
var
  first: int64;
begin
  first := 1;
  while (first <= length(whole)) and (whole[first] <= ' ') do
    inc(first);
  if first = 1 then
    exit(whole);
  result := copy(whole, first)
end;

function trimright(const whole: string): string;
var
  last: int64;
begin
  last := length(whole);
  while (last > 0) and (whole[last] <= ' ') do
    dec(last);
  if last = length(whole) then
    exit(whole);
  result := copy(whole, 1, last)
end;

function leftstr(const whole: string; count: int64): string; begin result := copy(whole, 1, count) end;

function rightstr(const whole: string; count: int64): string;
begin
  result := copy(whole, length(whole) - count + 1, count)
end;

function comparestr(const one, other: string): longint;
var
  i: int64;
begin
  i := 1;
  while (i <= length(one)) and (i <= length(other)) do
  begin
    if one[i] <> other[i] then
      exit(ord(one[i]) - ord(other[i]));
    inc(i)
  end;
  result := length(one) - length(other)
end;

function comparetext(const one, other: string): longint; begin result := comparestr(upcase(one), upcase(other)) end;
function ansicomparestr(const one, other: string): longint; begin result := comparestr(one, other) end;
function ansicomparetext(const one, other: string): longint; begin result := comparetext(one, other) end;
function sametext(const one, other: string): boolean; begin result := comparetext(one, other) = 0 end;

function quotedstr(const whole: string): string;
begin
  result := '''' + stringreplace(whole, '''', '''''', [rfreplaceall]) + ''''
end;

function stringreplace(const whole, old, replacement: string; flags: treplaceflags): string;
var
  searched, wanted: string;
  first, found: int64;
begin
  searched := whole;
  wanted := old;
  if rfignorecase in flags then
  begin
    searched := upcase(whole);
    wanted := upcase(old)
  end;
  first := 1;
  repeat
    found := pos(wanted, searched, first);
    if found = 0 then
      break;
    result := result + copy(whole, first, found - first) + replacement;
    first := found + length(old)
  until not (rfreplaceall in flags);
  result := result + copy(whole, first)
end;

function charinset(character: char; const characters: tsyscharset): boolean;
begin
  result := character in characters
end;

function comparemem(one, other: pointer; count: int64): boolean;
begin
  result := comparebyte(one^, other^, count) = 0
end;

const
  days_before_1970 = 25569;
  days_since_year_1 = 693594;

function now: tdatetime; begin result := strata_milliseconds(true) / msecsperday + days_before_1970 end;
function date: tdatetime; begin result := int(now) end;
function time: tdatetime; begin result := frac(now) end;
function gettickcount64: qword; begin result := strata_milliseconds(false) end;
function gettickcount: longword; begin result := longword(gettickcount64) end;

function isleapyear(year: word): boolean;
begin
  result := (year mod 4 = 0) and ((year mod 100 <> 0) or (year mod 400 = 0))
end;

function days_in(year, month: word): longint;
begin
  result := monthdays[isleapyear(year), month]
end;

function encodedate(year, month, day: word): tdatetime;
var
  earlier, days: longint;
begin
  if (year < 1) or (year > 9999) or not (month in [1..12]) or (day < 1) or (day > days_in(year, month)) then
    strata_raise(format('%d-%d-%d is no date', [year, month, day]));
  days := (year - 1) * 365 + (year - 1) div 4 - (year - 1) div 100 + (year - 1) div 400 + day;
  for earlier := 1 to month - 1 do
    inc(days, days_in(year, earlier));
  result := days - days_since_year_1
end;

function encodetime(hour, minute, second, millisecond: word): tdatetime;
begin
  if (hour > 23) or (minute > 59) or (second > 59) or (millisecond > 999) then
    strata_raise(format('%d:%d:%d.%d is no time', [hour, minute, second, millisecond]));
  result := (((hour * 60 + minute) * 60 + second) * 1000 + millisecond) / msecsperday
end;

procedure decodedate(moment: tdatetime; out year, month, day: word);
var
  rest: longint;
begin
  year := (trunc(moment) + days_since_year_1) div 366 + 1;
  while (year < 9999) and (encodedate(year + 1, 1, 1) <= trunc(moment)) do
    inc(year);
  rest := trunc(moment) - trunc(encodedate(year, 1, 1));
  month := 1;
  while rest >= days_in(year, month) do
  begin
    dec(rest, days_in(year, month));
    inc(month)
  end;
  day := rest + 1
end;

procedure decodetime(moment: tdatetime; out hour, minute, second, millisecond: word);
var
  elapsed: longint;
begin
  elapsed := round(abs(frac(moment)) * msecsperday) mod msecsperday;
  hour := elapsed div 3600000;
  minute := elapsed div 60000 mod 60;
  second := elapsed div 1000 mod 60;
  millisecond := elapsed mod 1000
end;

{ Sunday is 1. }
function dayofweek(moment: tdatetime): longint;
begin
  result := (trunc(moment) + days_since_year_1) mod 7 + 1
end;

{ A number of one or two letters, or a name of three or four. }
function named_or_numbered(number, letters: longint; const name: string): string;
begin
  if letters <= 2 then
    exit(format('%.*d', [letters, number]));
  result := name;
  if letters = 3 then
    setlength(result, 3)
end;

function date_field(letter: char; count: longint; moment: tdatetime): string;
var
  year, month, day, hour, minute, second, millisecond: word;
begin
  decodedate(moment, year, month, day);
  decodetime(moment, hour, minute, second, millisecond);
  case letter of
    'Y': result := rightstr(format('%.4d', [year]), 2 + 2 * ord(count > 2));
    'M': result := named_or_numbered(month, count, longmonthnames[month]);
    'D': result := named_or_numbered(day, count, longdaynames[dayofweek(moment)]);
    'H': result := format('%.*d', [1 + ord(count > 1), hour]);
    'N': result := format('%.*d', [1 + ord(count > 1), minute]);
    'S': result := format('%.*d', [1 + ord(count > 1), second]);
    'Z': result := format('%.*d', [1 + 2 * ord(count > 1), millisecond])
  end
end;

{ After hours, m means minutes. Text in quotes stands as it is. }
function formatdatetime(const pattern: string; moment: tdatetime): string;
var
  first, next: int64;
  letter, previous: char;
begin
  first := 1;
  previous := ' ';
  while first <= length(pattern) do
  begin
    letter := upcase(pattern[first]);
    next := first + 1;
    if letter in ['"', ''''] then
    begin
      next := pos(letter, pattern + letter, next) + 1;
      result := result + copy(pattern, first + 1, next - first - 2)
    end
    else if letter in ['Y', 'M', 'D', 'H', 'N', 'S', 'Z'] then
    begin
      while (next <= length(pattern)) and (upcase(pattern[next]) = letter) do
        inc(next);
      if (letter = 'M') and (previous = 'H') then
        letter := 'N';
      result := result + date_field(letter, next - first, moment);
      previous := letter
    end
    else if letter = '/' then
      result := result + '-'
    else
      result := result + pattern[first];
    first := next
  end
end;

function datetostr(moment: tdatetime): string; begin result := formatdatetime('d/m/yy', moment) end;
function timetostr(moment: tdatetime): string; begin result := formatdatetime('hh:nn:ss', moment) end;

function datetimetostr(moment: tdatetime): string;
begin
  result := datetostr(moment);
  if frac(moment) <> 0 then
    result := result + ' ' + timetostr(moment)
end;

function last_of(const wanted: tsyscharset; const path: string): int64;
begin
  result := length(path);
  while (result > 0) and not (path[result] in wanted) do
    dec(result)
end;

function extractfilename(const path: string): string; begin result := copy(path, last_of(['/', '\'], path) + 1) end;
function extractfilepath(const path: string): string; begin result := copy(path, 1, last_of(['/', '\'], path)) end;

function extractfileext(const path: string): string;
begin
  if last_of(['.'], extractfilename(path)) > 1 then
    result := copy(path, last_of(['.'], path))
end;

function changefileext(const path, extension: string): string;
begin
  result := copy(path, 1, length(path) - length(extractfileext(path))) + extension
end;

function includetrailingpathdelimiter(const path: string): string;
begin
  result := excludetrailingpathdelimiter(path) + '/'
end;

function excludetrailingpathdelimiter(const path: string): string;
begin
  result := copy(path, 1, length(path) - ord(rightstr(path, 1) = '/'))
end;

function extractfiledir(const path: string): string;
begin
  result := extractfilepath(path);
  if length(result) > 1 then
    setlength(result, length(result) - 1)
end;

function concatpaths(const paths: array of string): string;
var
  i: longint;
begin
  result := '';
  for i := 0 to high(paths) do
    if i = 0 then
      result := paths[i]
    else
      result := includetrailingpathdelimiter(result) + copy(paths[i], 1 + ord(leftstr(paths[i], 1) = '/'))
end;

function path_bytes(path: anytext): int64; external;
function is_writable(path: anytext): boolean; external;
function matching_names(folder, pattern: anytext): string; external;

function filegetattr(const path: string): longint;
var
  name: string;
begin
  if path_bytes(path) < 0 then
    exit(-1);
  name := extractfilename(path);
  result := faarchive + fadirectory * ord(directoryexists(path)) + fareadonly * ord(not is_writable(path));
  if (leftstr(name, 1) = '.') and (name <> '.') and (name <> '..') then
    inc(result, fahidden)
end;

function findfirst(const pattern: string; attributes: longint; out search: tsearchrec): longint;
begin
  search.folder := extractfilepath(pattern);
  search.names := matching_names(search.folder + '.', extractfilename(pattern));
  search.excludeattr := not attributes and (fahidden or fadirectory);
  search.position := 1;
  result := findnext(search)
end;

function findnext(var search: tsearchrec): longint;
begin
  with search do
    while position <= length(names) do
    begin
      name := copy(names, position, pos('/', names, position) - position);
      inc(position, length(name) + 1);
      size := path_bytes(folder + name);
      attr := filegetattr(folder + name);
      if (size >= 0) and (attr and excludeattr = 0) then
        exit(0)
    end;
  result := -1
end;

procedure findclose(var search: tsearchrec);
begin
  search.names := ''
end;

function gettempdir: string;
begin
  result := getenvironmentvariable('TMPDIR');
  if result = '' then
    result := '/tmp';
  result := includetrailingpathdelimiter(result)
end;

{ A name that is free now. As in Free Pascal, the file is not made. }
function gettempfilename: string;
var
  number: longint = 0;
begin
  repeat
    result := format('%sTMP%.5d.tmp', [gettempdir, number]);
    inc(number)
  until path_bytes(result) < 0
end;

function helper_tostring(value: int64): string; begin result := inttostr(value) end;
function helper_tostring(value: qword): string; begin result := inttostr(value) end;
function helper_tostring(value: extended): string; begin result := floattostr(value) end;
function helper_tointeger(const whole: string): longint; begin result := strtoint(whole) end;
function helper_toint64(const whole: string): int64; begin result := strtoint64(whole) end;
function helper_todouble(const whole: string): double; begin result := strtofloat(whole) end;
function helper_length(const whole: string): int64; begin result := length(whole) end;
function helper_isempty(const whole: string): boolean; begin result := whole = '' end;
function helper_toupper(const whole: string): string; begin result := uppercase(whole) end;
function helper_tolower(const whole: string): string; begin result := ansilowercase(whole) end;
function helper_trim(const whole: string): string; begin result := trim(whole) end;
function helper_trimleft(const whole: string): string; begin result := trimleft(whole) end;
function helper_trimright(const whole: string): string; begin result := trimright(whole) end;
function helper_contains(const whole, part: string): boolean; begin result := pos(part, whole) > 0 end;

function helper_indexof(const whole, part: string; from: int64 = 0): int64;
begin
  result := pos(part, whole, from + 1) - 1
end;

function helper_startswith(const whole, part: string): boolean;
begin
  result := leftstr(whole, length(part)) = part
end;

function helper_endswith(const whole, part: string): boolean;
begin
  result := rightstr(whole, length(part)) = part
end;

function helper_substring(const whole: string; from: int64; count: int64 = maxlongint): string;
begin
  result := copy(whole, from + 1, count)
end;

function helper_replace(const whole, old, replacement: string): string;
begin
  result := stringreplace(whole, old, replacement, [rfreplaceall])
end;

function helper_padleft(const whole: string; width: int64; filler: char = ' '): string;
begin
  result := stringofchar(filler, width - length(whole)) + whole
end;

function helper_padright(const whole: string; width: int64; filler: char = ' '): string;
begin
  result := whole + stringofchar(filler, width - length(whole))
end;

function helper_split(const whole: string; const separators: array of char): tstringarray;
var
  each, separator: char;
  ends: tsyscharset = [];
begin
  for separator in separators do
    include(ends, separator);
  setlength(result, 1);
  for each in whole do
    if each in ends then
      setlength(result, length(result) + 1)
    else
      result[high(result)] := result[high(result)] + each
end;

end.
