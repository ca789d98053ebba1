{ Under a collector, a cast through `pointer` may not see an object's pointers as anything else. }
{ options: --heap=copying --stress }
{ options: --heap=generational }
{ options: --heap=refcount }
type
  link = ^node;
  node = record next: link; value: int64 end;
  longer = record next: link; value, more: int64 end;
  numbers = record first, second: int64 end;
  row = array[1..100] of int64;
var which: integer; raw: pointer; short: link; long: ^longer; plain: ^numbers; some: ^row;

procedure poke(var bytes); begin row(bytes)[3] := 1 end; { when 6 faults: overrun }

begin
  readln(which);
  new(short); new(long); new(plain);
  long^.value := 7;
  raw := long;
  if link(raw)^.value <> 7 then halt(1);
  case which of
    1: begin raw := short; plain := raw; plain^.first := 8 end; { when 1 faults: would use a pointer in it as plain data }
    2: begin raw := plain; short := raw; short^.next := nil end; { when 2 faults: their sizes or their pointers differ }
    3: begin raw := short; long := raw; long^.more := 1 end; { when 3 faults: their sizes or their pointers differ }
    4: begin raw := plain; some := raw; some^[3] := 1 end; { when 4 faults: overrun }
    5: begin getmem(short, sizeof(node)); short^.next := nil end; { when 5 faults: only an object from new }
    6: poke(plain^);
    7: begin getmem(some, 8); some^[2] := 1 end; { when 7 faults: a block of 8 bytes }
    8: begin raw := plain; some := raw; fillchar(some^, 17, 1) end; { when 8 faults: needs 17 bytes }
  end
end.
