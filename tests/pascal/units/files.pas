{ The files and folders of sysutils. }
{$mode objfpc}{$H+}
uses sysutils;

procedure list(const pattern: string; attributes: longint);
var
  found: tsearchrec;
  lines: array of string;
  line: string;
  status, place: longint;
begin
  status := findfirst(pattern, attributes, found);
  while status = 0 do
  begin
    line := format('%s:%d:%d', [found.name, found.attr, found.size * ord(found.attr and fadirectory = 0)]);
    place := 0;
    while (place < length(lines)) and (lines[place] < line) do
      inc(place);
    insert(line, lines, place);
    status := findnext(found)
  end;
  findclose(found);
  writeln(pattern, ' ', line.join(' ', lines))
end;

var
  handle: longint;
  letters: array[1..8] of char = 'abcdefgh';
  moment: tdatetime;
  path: string;
  paths: array[1..5] of string = ('d/a.txt', 'd/.hidden', 'd/e/', 'none', '');
begin
  writeln(createdir('d'), createdir('d'), getlastoserror);
  writeln(forcedirectories('d/e/f/'), removedir('d'), removedir('d/e/f'));
  handle := filecreate('d/a.txt');
  writeln(filewrite(handle, letters, 8), fileseek(handle, -3, fsfromend), fileread(handle, letters, 8), letters);
  writeln(filetruncate(handle, 6), fileseek(handle, 0, fsfrombeginning), fileseek(handle, 2, fsfromcurrent));
  fileclose(handle);
  fileclose(filecreate('d/.hidden'));
  fileclose(filecreate('d/b.dat'));
  writeln(filecreate('none/a'), fileopen('none', fmopenread), getlastoserror, fileopen('d', fmopenread));
  writeln(filesetdate('d/a.txt', 1000000000), filesetdate('none', 0), ' ', fileage('d/a.txt'), fileage('none'));
  writeln(fileage('d/a.txt', moment), datetimetostr(moment));
  handle := fileopen('d/a.txt', fmopenread);
  writeln(filewrite(handle, letters, 1), ' ', filegetdate(handle), ' ', fileopen('d/a.txt', fmshareexclusive));
  fileclose(handle);
  for path in paths do
    writeln(fileexists(path), directoryexists(path), ' ', filegetattr(path), ' ', fileisreadonly(path));
  list('d/*', faanyfile);
  list('d/*', 0);
  list('d/?.t*', faanyfile);
  list('d/e', fadirectory);
  list('none/*', faanyfile);
  writeln(filesearch('a.txt', 'x:d'), '|', filesearch('a.txt', 'x'));
  writeln(exesearch('sh'), '|', exesearch('b.dat', 'd'));
  writeln(renamefile('d/a.txt', 'c'), renamefile('none', 'c'), deletefile('c'), deletefile('c'), deletefile('d'));
  writeln(setcurrentdir('d'), setcurrentdir('none'), getcurrentdir);
  writeln(gettempdir, ' ', gettempfilename('e', 'x'), ' ', disksize(0), diskfree(0) <= disksize(0));
  writeln('end')
end.
