{ A small loop for each kind of statement and of call. With no argument it lists them. }
{$mode objfpc}{$H+}{$goto on}
type
  link = ^node;
  node = record next: link; key, weight: int64 end;
  step = function(n: longint): longint;
var
  total: int64;
  one, other: node;
  cells: array[0..63] of node;
  wide, other_wide: array[0..255] of longint;
  grid: array[0..31, 0..31] of longint;
  row: array of longint;
  cursor: link;
  steps: array[0..1] of step;
  names: array[0..3] of string = ('begin', 'end', 'while', 'else');
  vowels: set of char = ['a', 'e', 'i', 'o', 'u'];

procedure exchange(var a, b: longint);
var t: longint;
begin
  t := a; a := b; b := t
end;

function half(n: longint): longint; begin result := n div 2 end;
function successor(n: longint): longint; begin result := n + 1 end;

function outer(n: longint): longint;
var k, sum: longint;
  procedure add(m: longint); begin sum := sum + (n xor m) and 255 end;
begin
  sum := 0;
  for k := 1 to 10 do add(k);
  result := sum
end;

function paths(across, down: longint): longint;
begin
  if (across = 0) or (down = 0) then result := 1 else result := paths(across - 1, down) + paths(across, down - 1)
end;

function sum_of(const terms: array of longint): int64;
var k: longint;
begin
  result := 0;
  for k := 0 to high(terms) do result := result + terms[k]
end;

function shorter(a, b: string): string;
begin
  if length(a) < length(b) then result := a else result := b
end;

procedure loop_assign_record;
var i: longint;
begin
  for i := 1 to 20000000 do
  begin
    one.key := i; other := one; cells[i and 63] := other; total := total + cells[i and 31].key
  end
end;

procedure loop_assign_array;
var i: longint;
begin
  for i := 1 to 3000000 do
  begin
    wide[i and 255] := i; other_wide := wide; total := total + other_wide[i and 127]
  end
end;

procedure loop_index_matrix;
var i: longint;
begin
  for i := 1 to 30000000 do
  begin
    grid[i and 31, i shr 5 and 31] := i; total := total + grid[i shr 3 and 31, i and 31]
  end
end;

procedure loop_if_chain;
var i: longint;
begin
  for i := 1 to 30000000 do
  begin
    if i and 3 = 0 then inc(total) else if (i and 4 = 0) and (total > 9) then dec(total, 2) else inc(total, 5)
  end
end;

procedure loop_case_integer;
var i: longint;
begin
  for i := 1 to 20000000 do
  begin
    case i and 15 of 0: inc(total); 1, 2: inc(total, i); 3..7: dec(total, 3); 9: total := total div 2 else inc(total, 7) end
  end
end;

procedure loop_case_string;
var i: longint;
begin
  for i := 1 to 2000000 do
  begin
    case names[i and 3] of 'begin': inc(total); 'end', 'else': inc(total, 2) else inc(total, 3) end
  end
end;

procedure loop_for_array;
var i, k: longint;
begin
  for i := 1 to 300000 do
  begin
    for k := 0 to 255 do total := total + wide[k] xor i
  end
end;

procedure loop_for_dynamic;
var i, k: longint;
begin
  for i := 1 to 300000 do
  begin
    for k := 0 to high(row) do row[k] := row[k] xor i; total := total + row[7]
  end
end;

procedure loop_for_in;
var i: longint; letter: char;
begin
  for i := 1 to 1000000 do
  begin
    for letter in names[i and 3] do inc(total, ord(letter)); for letter in vowels do inc(total)
  end
end;

procedure loop_while;
var i, k: longint;
begin
  for i := 1 to 300000 do
  begin
    k := i; while k > 1 do begin k := k - k div 8 - 1; inc(total) end
  end
end;

procedure loop_repeat;
var i, k: longint;
begin
  for i := 1 to 3000000 do
  begin
    k := i; repeat total := total + k mod 10; k := k div 10 until k = 0
  end
end;

procedure loop_goto;
label again;
var i, k: longint;
begin
  for i := 1 to 3000000 do
  begin
    k := 0;
    again: inc(k, 3); total := total + k xor i; if k < 50 then goto again
  end
end;

procedure loop_with_pointer;
var i: longint;
begin
  for i := 1 to 30000000 do
  begin
    with cursor^ do begin key := i; total := total + key; cursor := next end
  end
end;

procedure loop_call_var;
var i: longint;
begin
  for i := 1 to 30000000 do
  begin
    exchange(wide[i and 255], wide[i and 63]); wide[i and 15] := i; total := total + wide[9]
  end
end;

procedure loop_call_variable;
var i: longint;
begin
  for i := 1 to 30000000 do
  begin
    total := total + steps[i and 1](i)
  end
end;

procedure loop_call_nested;
var i: longint;
begin
  for i := 1 to 3000000 do
  begin
    total := total + outer(i)
  end
end;

procedure loop_call_recursive;
var i: longint;
begin
  for i := 1 to 3000 do
  begin
    total := total + paths(7, 7 + i and 1)
  end
end;

procedure loop_call_open_array;
var i: longint;
begin
  for i := 1 to 10000000 do
  begin
    total := total + sum_of([i, 2, 3, i and 7])
  end
end;

procedure loop_call_string;
var i: longint;
begin
  for i := 1 to 5000000 do
  begin
    total := total + length(shorter(names[i and 3], names[i shr 2 and 3]))
  end
end;

{$i offer.inc}

begin
  setlength(row, 256); steps[0] := @half; steps[1] := @successor;
  new(cursor); new(cursor^.next); cursor^.next^.next := cursor;
  offer('assign_record', @loop_assign_record);
  offer('assign_array', @loop_assign_array);
  offer('index_matrix', @loop_index_matrix);
  offer('if_chain', @loop_if_chain);
  offer('case_integer', @loop_case_integer);
  offer('case_string', @loop_case_string);
  offer('for_array', @loop_for_array);
  offer('for_dynamic', @loop_for_dynamic);
  offer('for_in', @loop_for_in);
  offer('while', @loop_while);
  offer('repeat', @loop_repeat);
  offer('goto', @loop_goto);
  offer('with_pointer', @loop_with_pointer);
  offer('call_var', @loop_call_var);
  offer('call_variable', @loop_call_variable);
  offer('call_nested', @loop_call_nested);
  offer('call_recursive', @loop_call_recursive);
  offer('call_open_array', @loop_call_open_array);
  offer('call_string', @loop_call_string)
end.
