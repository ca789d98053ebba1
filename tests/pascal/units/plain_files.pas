{ The routines on files that file_machine.pas does not call. }
{$mode objfpc}
var
  f: text;
  folder: string;
  number: longint;
  room: array[1..16] of byte;
begin
  mkdir('d');
  chdir('d');
  getdir(0, folder);
  chdir('..');
  rmdir('d');
  writeln(folder);
  assignfile(f, 'a');
  settextbuf(f, room);
  rewrite(f);
  settextlineending(f, '|');
  writeln(f, 1);
  closefile(f);
  reset(f);
  readln(f, folder);
  writeln(folder);
  read(number);
  writeln(number, eoln, seekeoln, seekeof, eof);
  writeln('end')
end.
