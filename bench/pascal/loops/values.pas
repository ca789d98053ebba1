{ A small loop for each routine on numbers, sets, arrays and files. With no argument it lists them. }
{$mode objfpc}{$H+}
uses math;
type
  link = ^node;
  node = record next: link; key: int64 end;
var
  total: int64;
  letters, others: set of char;
  row, other_row: array of longint;
  fixed: array[0..63] of longint;
  p: link;
  lines: text;
  numbers: file of longint;
  line: string;
  n: longint;
  x: double;

procedure loop_div_mod;
var i: longint;
begin
  for i := 1 to 10000000 do
  begin
    total := total + i div (i and 7 + 1) + i mod (i and 15 + 3)
  end
end;

procedure loop_round_trunc;
var i: longint;
begin
  for i := 1 to 10000000 do
  begin
    x := i * 0.37; total := total + round(x) + trunc(x)
  end
end;

procedure loop_int_frac;
var i: longint;
begin
  for i := 1 to 3000000 do
  begin
    x := i * 0.25; total := total + trunc(int(x) + 4 * frac(x))
  end
end;

procedure loop_floor_ceil;
var i: longint;
begin
  for i := 1 to 3000000 do
  begin
    x := i * 0.25; total := total + floor(x) + ceil(x)
  end
end;

procedure loop_sqrt;
var i: longint;
begin
  for i := 1 to 10000000 do
  begin
    x := i; total := total + trunc(sqrt(x))
  end
end;

procedure loop_sin_cos;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    x := i; total := total + ord(sin(x) > cos(x))
  end
end;

procedure loop_exp_ln;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    x := i; total := total + ord(exp(ln(x) / 3) > 50.5)
  end
end;

procedure loop_power;
var i: longint;
begin
  for i := 1 to 500000 do
  begin
    x := i; total := total + ord(power(x, 0.3) > 20.5)
  end
end;

procedure loop_min_max;
var i: longint;
begin
  for i := 1 to 20000000 do
  begin
    total := total + min(i and 255, 77) + max(i and 63, 9)
  end
end;

procedure loop_random;
var i: longint;
begin
  for i := 1 to 5000000 do
  begin
    total := total + ord(random(100) >= 0)
  end
end;

procedure loop_set_member;
var i: longint;
begin
  for i := 1 to 20000000 do
  begin
    total := total + ord(chr(i and 127) in letters)
  end
end;

procedure loop_set_operators;
var i: longint;
begin
  for i := 1 to 5000000 do
  begin
    others := letters * ['c'..'x'] + [chr(i and 127)];
    total := total + ord(others <= letters)
  end
end;

procedure loop_new_dispose;
var i: longint;
begin
  for i := 1 to 5000000 do
  begin
    new(p); p^.key := i; total := total + p^.key; dispose(p)
  end
end;

procedure loop_setlength_new;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    other_row := nil;
    setlength(other_row, 1 + i and 15);
    total := total + length(other_row)
  end
end;

procedure loop_setlength_grow;
var i: longint;
begin
  for i := 1 to 3000000 do
  begin
    setlength(row, 1 + i and 1023); row[high(row)] := i; total := total + row[0]
  end
end;

procedure loop_array_copy;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    other_row := copy(row, 1, 1 + i and 7); total := total + length(other_row)
  end
end;

procedure loop_fillchar;
var i: longint;
begin
  for i := 1 to 5000000 do
  begin
    fillchar(fixed, 4 + i and 63, 1); total := total + fixed[0]
  end
end;

procedure loop_move;
var i: longint;
begin
  for i := 1 to 5000000 do
  begin
    fixed[0] := i; move(fixed[0], fixed[1], 4 + i and 31); total := total + fixed[1]
  end
end;

procedure loop_write_integer;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    if i = 1 then rewrite(lines); writeln(lines, i, ' ', i and 255:5); inc(total)
  end
end;

procedure loop_write_real;
var i: longint;
begin
  for i := 1 to 250000 do
  begin
    if i = 1 then rewrite(lines); x := i / 7; writeln(lines, x:0:3); inc(total)
  end
end;

procedure loop_read_line;
var i: longint;
begin
  for i := 1 to 1000000 do
  begin
    if i = 1 then begin rewrite(lines);
    for n := 1 to 1000 do writeln(lines, 'line number ', n) end;
    if i mod 1000 = 1 then reset(lines);
    readln(lines, line);
    total := total + length(line)
  end
end;

procedure loop_typed_file;
var i: longint;
begin
  for i := 1 to 100000 do
  begin
    if i = 1 then rewrite(numbers);
    write(numbers, i);
    seek(numbers, i - 1);
    read(numbers, n);
    total := total + n
  end
end;

{$i offer.inc}

begin
  setlength(row, 16); letters := ['a'..'m']; assign(lines, 'lines.txt'); assign(numbers, 'numbers.dat');
  offer('div_mod', @loop_div_mod);
  offer('round_trunc', @loop_round_trunc);
  offer('int_frac', @loop_int_frac);
  offer('floor_ceil', @loop_floor_ceil);
  offer('sqrt', @loop_sqrt);
  offer('sin_cos', @loop_sin_cos);
  offer('exp_ln', @loop_exp_ln);
  offer('power', @loop_power);
  offer('min_max', @loop_min_max);
  offer('random', @loop_random);
  offer('set_member', @loop_set_member);
  offer('set_operators', @loop_set_operators);
  offer('new_dispose', @loop_new_dispose);
  offer('setlength_new', @loop_setlength_new);
  offer('setlength_grow', @loop_setlength_grow);
  offer('array_copy', @loop_array_copy);
  offer('fillchar', @loop_fillchar);
  offer('move', @loop_move);
  offer('write_integer', @loop_write_integer);
  offer('write_real', @loop_write_real);
  offer('read_line', @loop_read_line);
  offer('typed_file', @loop_typed_file)
end.
