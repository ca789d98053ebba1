{ Routines on text whose arguments are too particular to be seeded. }
{$mode objfpc}{$H+}
uses cwstring, sysutils, strutils;

procedure log(const pattern: string; const values: array of const);
begin
  writeln(format(pattern, values))
end;

var
  name: string;
  brief: string[5];
  whole: longint;
  number: extended;
  first, second: double;
  letter: char;
  matches: sizeintarray;
  place: int64;
begin
  first := 1.5;
  second := 2.5;
  brief := 'brief';
  log('%d %d %.1f %.1f %m %s %s %s %p %s', [1, high(int64), first, second, currency(2.675), 'c', brief,
      pchar('pointed'), pointer(255), unicodestring('wide')]);
  log('%s', [pwidechar('far')]);
  setstring(brief, pchar('abcdefgh'), 3);
  writeln(brief);
  writeln(sscanf('ab 1.5 -12,x!', '%s %f %d,%c', [@name, @number, @whole, @letter]), name, number:4:1, whole, letter);
  writeln(sscanf('x', '%d', [@whole]));
  writeln(findmatchesboyermoorecasesensitive('one Two two two', 'two', matches, true));
  for place in matches do
    writeln(place);
  writeln(findmatchesboyermoorecaseinsensitive('one Two two', 'two', matches, false), length(matches), matches[0]);
  name := #$D0#$B6'a'#$C3#$89;
  writeln(ansiuppercase(name), ansilowercase(name), uppercase(name), ansisametext(name, ansiuppercase(name)));
  allowdirectoryseparators := ['\'];
  allowdriveseparators := [':'];
  name := 'C:a/b\c';
  writeln(extractfiledrive(name), '|', extractfiledir(name));
  writeln(extractfilename('C:a/b'), '|', extractfiledir('C:\a'));
  writeln('end')
end.
