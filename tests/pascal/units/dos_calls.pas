{ The unit dos. }
uses dos;
var
  f: file;
  found: searchrec;
  parts: datetime;
  stamp: longint;
  attributes, year, month, day, weekday, hour, minute, second, hundredth: word;
  switch: boolean;
begin
  assign(f, 'a.txt');
  getfattr(f, attributes);
  writeln(doserror);
  rewrite(f, 1);
  blockwrite(f, parts, 5);
  unpacktime($2A6B5C21, parts);
  packtime(parts, stamp);
  setftime(f, stamp);
  getftime(f, stamp);
  writeln(doserror, ' ', stamp);
  close(f);
  getfattr(f, attributes);
  setfattr(f, attributes);
  writeln(doserror, ' ', attributes);
  setfattr(f, volumeid);
  writeln(doserror);
  findfirst('*.txt', anyfile, found);
  writeln(doserror, ' ', found.name, ' ', found.size, ' ', found.time, ' ', found.attr);
  findnext(found);
  writeln(doserror);
  findclose(found);
  writeln(fsearch('a.txt', ''), '|', fsearch('sh', '/none;/bin'), '|', fsearch('none', '/bin'));
  writeln(getenv('GREETING'), getenv('NONE'), ' ', envcount, ' ', envstr(1), envstr(envcount + 1));
  flush(output);
  swapvectors;
  exec('/bin/echo', 'one "two  three"');
  exec('/bin/false', '');
  writeln(doserror, ' ', dosexitcode);
  exec('/none', '');
  writeln(doserror <> 0);
  getdate(year, month, day, weekday);
  gettime(hour, minute, second, hundredth);
  writeln(year > 2020, month in [1..12], day in [1..31], weekday < 7, hour < 24, hundredth < 100, getmscount > 0);
  setcbreak(false); getcbreak(switch); write(switch);
  setverify(true); getverify(switch); writeln(switch);
  writeln(disksize(0), diskfree(0) <= disksize(0));
  writeln('end')
end.
