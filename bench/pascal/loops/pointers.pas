{ A small loop for each routine on untyped memory. With no argument it lists them. }
{$mode objfpc}{$H+}
type
  link = ^node;
  node = record next: link; key: int64 end;
var
  total: int64;
  p: link;
  block: pointer;
  cursor: pchar;
  long, long_line: ansistring;
  fixed: array[0..63] of longint;
  item: ^longint;

procedure loop_getmem_freemem;
var i: longint;
begin
  for i := 1 to 5000000 do
  begin
    getmem(p, 16 + i and 56); p^.key := i; total := total + p^.key; freemem(p)
  end
end;

procedure loop_new_beside_getmem;
var i: longint;
begin
  for i := 1 to 5000000 do
  begin
    new(p); p^.key := i; total := total + p^.key; dispose(p)
  end
end;

function with_scratch_object(key: longint): int64;
var scratch: link;
begin
  new(scratch); scratch^.key := key; scratch^.next := p;
  result := scratch^.key mod 7 + ord(scratch^.next = nil);
  dispose(scratch)
end;

procedure loop_local_object;
var i: longint;
begin
  for i := 1 to 10000000 do total := total + with_scratch_object(i)
end;

procedure loop_reallocmem;
var i: longint;
begin
  for i := 1 to 3000000 do
  begin
    reallocmem(block, 8 + i and 4095); pbyte(block)^ := 1; inc(total)
  end
end;

procedure loop_string_beside_getmem;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    long := copy(long_line, 1 + i and 15, 7); total := total + ord(long[2])
  end
end;

procedure loop_pchar_walk;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    cursor := pchar(long_line);
    while cursor^ <> #0 do begin total := total + ord(cursor^);
    inc(cursor) end
  end
end;

procedure loop_element_address;
var i: longint;
begin
  for i := 1 to 20000000 do
  begin
    item := @fixed[i and 63]; item^ := i; total := total + item^
  end
end;

procedure loop_move_block;
var i: longint;
begin
  for i := 1 to 3000000 do
  begin
    if i = 1 then getmem(block, 256);
    move(fixed, block^, 4 + i and 63);
    total := total + pbyte(block)^
  end
end;

{$i offer.inc}

begin
  long_line := 'the quick brown fox jumps over 13 lazy dogs';
  offer('getmem_freemem', @loop_getmem_freemem);
  offer('new_beside_getmem', @loop_new_beside_getmem);
  offer('local_object', @loop_local_object);
  offer('reallocmem', @loop_reallocmem);
  offer('string_beside_getmem', @loop_string_beside_getmem);
  offer('pchar_walk', @loop_pchar_walk);
  offer('element_address', @loop_element_address);
  offer('move_block', @loop_move_block)
end.
