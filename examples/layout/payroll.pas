{ A program with one variable of each class, for `strata layout`. }
program payroll(output);

type
  long = -2147483648..2147483647;
  entry = record
    grade: char;
    hours: long;
    shift: char;
    rate: real
  end;

var
  staff: ^entry;
  paid: boolean;

function wage(var e: entry): real;
own calls: integer;
begin
  calls := calls + 1;
  wage := e.hours * e.rate
end;

procedure heading(width: integer);
var dashes: array[1..width] of char;
    i: integer;
begin
  for i := 1 to width do dashes[i] := '-';
  for i := 1 to width do write(dashes[i]);
  writeln
end;

procedure pay;
var sum: real;
begin
  sum := wage(staff^);
  writeln(sum:8:2);
  paid := true
end;

begin
  new(staff);
  staff^.hours := 38;
  staff^.rate := 21.5;
  heading(8);
  pay;
  dispose(staff)
end.
