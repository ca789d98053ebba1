{ The arguments, the environment, the clock and the program's end. }
{$mode objfpc}{$H+}{$assertions on}
uses sysutils, dateutils;

procedure say_end;
begin
  writeln(exitcode, ' end')
end;

procedure tell(const message, path: shortstring; line: longint; address: pointer);
begin
  writeln(message, ' ', extractfileext(path), ' ', line)
end;

var
  parts: tsystemtime;
  start: qword;
  before: tdatetime;
begin
  writeln(paramcount, paramstr(0), paramstr(2), paramstr(3), system.paramstr(1), argc, argv[2], argv[3] = nil);
  writeln(applicationname, getprocessid > 0, findcmdlineswitch('v'), findcmdlineswitch('V'),
          findcmdlineswitch('V', ['-'], true));
  writeln(getenvironmentvariable('GREETING'), getenvironmentvariablecount, getenvironmentstring(1), getuserdir);
  writeln(syserrormessage(2));
  flush(output);
  writeln(executeprocess('/bin/echo', 'one "two  three"'), executeprocess('/bin/sh', ['-c', 'exit 7']));
  start := gettickcount64;
  before := now;
  sleep(30);
  writeln(gettickcount64 - start >= 30, millisecondsbetween(now, before) >= 29, longword(start) <> gettickcount);
  getlocaltime(parts);
  writeln(secondsbetween(systemtimetodatetime(parts), now) < 60, currentyear - parts.year, getlocaltimeoffset);
  writeln(abs(now - date - time) < 1.001, today - yesterday > 0.5, tomorrow - today > 0.5);
  randomize;
  writeln(random(1));
  asserterrorproc := @tell;
  assert(paramcount = 0, 'no arguments');
  addexitproc(@say_end);
  halt(5)
end.
