{ `next` uses `count` after `make` has returned, so the record of `make` cannot lie on
  a stack. It moves to the heap, and lasts while a closure refers to it. }
{ static frames refuse it }
program closures(output);

type
  counter = reference to function: integer;

var
  first, second: counter;

function make(count: integer): counter;

  function next: integer;
  begin
    count := count + 1;
    next := count
  end;

begin
  make := @next
end;

begin
  first := make(0);
  second := make(10);             { another call, so another record }
  writeln(first():1);             { prints: 1 }
  writeln(second():1);            { prints: 11 }
  writeln(first():1);             { prints: 2 }
  first := nil;
  collect                         { reclaims the first record }
end.
