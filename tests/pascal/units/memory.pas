{ Blocks, addresses and jumps. }
{$mode objfpc}{$H+}
uses sysutils, strings;
var
  block: pointer;
  characters, other: pchar;
  used: qword;
  names: array[1..2] of string;
  place: jmp_buf;
begin
  used := getfpcheapstatus.currheapused;
  getmem(block, 100);
  writeln(getfpcheapstatus.currheapused > used, getheapstatus.totalallocated > 0, memsize(block) >= 100);
  pbyte(block)[99] := 7;
  reallocmem(block, 1000);
  writeln(pbyte(block)[99], ptruint(align(block + 1, 16)) mod 16, hexstr(pointer(255)));
  freemem(block);
  block := allocmem(10);
  writeln(pbyte(block)[9]);
  freemem(block, 10);
  characters := strings.stralloc(10);
  other := strings.strnew(strpcopy(characters, 'copied'));
  writeln(other, strings.strnew('') = nil);
  strings.strdispose(characters);
  strings.strdispose(other);
  other := sysutils.strnew('again');
  writeln(other);
  sysutils.strdispose(other);
  initialize(names);
  names[1] := 'held';
  finalize(names);
  writeln(length(names[1]));
  if setjmp(place) = 0 then
    longjmp(place, 1);
  writeln('end')
end.
