{ Free Pascal's modifiers and hints, conversions, and loops over several dimensions. }
{$mode objfpc}
program declarations;
type
  colour = (red, green, blue);
  old = longint deprecated 'use longint';
  action = function(n: integer): integer; cdecl;
  table = record
    run: action;
    other: procedure; stdcall;
    &type: byte platform;
  end;
  fraction = record top, bottom: integer end;
const
  limit = 3 experimental;
  grid: array[colour, -1..0, 'a'..'b'] of byte =
    (((1, 2), (3, 4)), ((5, 6), (7, 8)), ((9, 10), (11, 12)));
threadvar
  count: integer;
var
  shared: longint = 5; cvar; public;
  hook: function(n: integer): integer; cdecl = nil;
  t: table;
  f: fraction;
  b: byte;
  pair: array['a'..'b'] of byte;
  x: real;

function double(n: integer): integer; cdecl; [public, alias: 'twice'];
begin
  result := 2 * n
end;

operator := (n: integer): fraction;
begin
  result.top := n;
  result.bottom := 1
end;

operator explicit (f: fraction): real;
begin
  result := f.top / f.bottom
end;

operator * (a, b: fraction): fraction; inline;
begin
  result.top := a.top * b.top;
  result.bottom := a.bottom * b.bottom
end;

procedure show(const f: fraction); platform;
begin
  writeln(f.top, '/', f.bottom)
end;

begin
  hook := @double;
  t.run := hook;
  t.&type := limit;
  count := t.run(shared);
  writeln(count, ' ', t.&type);                   { prints: 10 3 }
  f := 3;
  f.bottom := 4;
  show(f * 2);                                    { prints: 6/4 }
  show(7);                                        { prints: 7/1 }
  x := real(f);
  writeln(x:0:2);                                 { prints: 0.75 }
  for b in grid do begin
    if b = 11 then break;
    write(b)
  end;
  writeln;                                        { prints: 12345678910 }
  for pair in grid do write(pair['b'], ';');
  writeln                                         { prints: 2;4;6;8;10;12; }
end.
