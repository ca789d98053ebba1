{ Ways with pointers that are sound, and that no check may stop. }
{ options: --heap=pages }
{ options: --heap=lea --frames=heap --nonlocal=display }
{ options: --heap=tlsf --frames=stack --no-checks }
{$mode objfpc}
type
  row = array[1..10000] of longint;
  packet = record count: longint; items: array[0..999] of word end;
  link = ^node;
  node = record next: link; value: longint end;
  cell = record case boolean of true: (address: link); false: (number: ptruint) end;
const
  table: array[0..2] of longint = (10, 20, 30);
  second: plongint = @table[1];
var
  some: ^row; sent: ^packet; name: ^string; walker: pchar; head: link; place: ^link;
  pun: cell; raw: pointer; i: longint; line: ansistring; counts: array of longint;

function total(const numbers: row; count: longint): longint;
var i: longint;
begin
  result := 0;
  for i := 1 to count do result += numbers[i]
end;

function sum(const numbers: array of longint): longint;
var each: longint;
begin
  result := 0;
  for each in numbers do result += each
end;

procedure swap_bytes(var one, other; size: longint);
type bytes = array[1..maxint] of byte;
var i: longint; held: byte;
begin
  for i := 1 to size do
  begin
    held := bytes(one)[i]; bytes(one)[i] := bytes(other)[i]; bytes(other)[i] := held
  end
end;

function depth(outer: plongint; n: longint): longint;
var own: longint;
begin
  own := outer^ + 1;
  if n = 0 then result := own else result := depth(@own, n - 1) + outer^
end;

function address_of(var whole: longint): plongint;
begin result := @whole end;

begin
  getmem(some, 3 * sizeof(longint));
  for i := 1 to 3 do some^[i] := i;
  reallocmem(some, 4 * sizeof(longint));
  some^[4] := 4;
  writeln(total(some^, 4), ' ', sum(some^[2..4]), ' ', sum(slice(some^, 2)));
  swap_bytes(some^[1], some^[4], sizeof(longint));
  writeln(some^[1], some^[4]);
  freemem(some);

  getmem(sent, sizeof(longint) + 2 * sizeof(word));
  with sent^ do begin count := 2; items[0] := 7; items[1] := 8; writeln(items[count - 1]) end;
  freemem(sent);

  getmem(name, 6);
  name^ := 'abc';
  name^ := name^ + 'de';
  writeln(name^, length(name^), copy(name^, 2, 2));
  freemem(name, 6);

  line := 'walk';
  walker := pchar(line);
  while walker^ <> #0 do inc(walker);
  writeln(walker - pchar(line), (walker - 1)^, walker > pchar(line));

  place := @head;
  for i := 1 to 3 do begin place^ := new(link); place^^.value := i; place := @place^^.next end;
  place^ := nil;
  raw := pointer(ptruint(@head^.next^.value) - ptruint(@link(nil)^.value));
  writeln(link(raw)^.value, raw = head^.next);
  pun.address := head;
  inc(pun.number, sizeof(link));
  writeln(plongint(pun.address)^, ' ', sizeof(cell));

  setlength(counts, 3);
  address_of(counts[1])^ := 5;
  i := 1;
  writeln(counts[1], ' ', depth(@i, 3), ' ', second[1], ' ', comparebyte(table, second[-1], sizeof(table)))
end.
{ prints: 10 9 3 }
{ prints: 41 }
{ prints: 8 }
{ prints: abcde5bc }
{ prints: 4kTRUE }
{ prints: 2TRUE }
{ prints: 1 8 }
{ prints: 5 11 30 0 }
