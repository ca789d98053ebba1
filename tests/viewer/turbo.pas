program turbo;
uses tally, sysutils;
type
  pair = record name: string[8]; weight: extended end;
const
  primes: array [1..3] of integer = (2, 3, 5);
var
  total: integer;
  big: array [1..3000000] of longint;
  short: string;
  long: ansistring;
  grid: array of array of byte;
  item: pair;
  unused: boolean;
  letter: char;
  huge: qword;

function greeting(const whom: string): string;
const
  calls: integer = 10;
begin
  inc(calls);
  greeting := 'hello ' + whom
end;

function sum(values: array of integer): integer;
begin
  sum := values[0] + values[high(values)]
end;

begin
  short := greeting('it''s');
  long := 'literal';
  long := long + inttostr(42);
  setlength(grid, 2, 3);
  grid[1, 2] := 7;
  big[2999999] := 9;
  item.name := 'far too long';
  item.weight := -2.5;
  primes[2] := sum(primes);
  huge := high(qword);
  Add(5);
  total := strtoint('x')
end.
