{ static frames refuse it }
program additions(input, output);
type cell = record value: integer end;
var choice, i: integer; t: task; c: reference to procedure; u: unique ^cell; p: ^cell;
procedure set1(name x: integer);
begin x := 1 end;                      { when 1 faults: its argument is not a variable }
procedure nothing; begin end;
procedure selfish;
begin resume(t) end;                   { when 3 faults: cannot resume 't': it is already running }
function deep(n: integer): integer;
begin deep := deep(n + 1) div 2 end;   { when 5 faults: a task's stack is small }
procedure dive; begin i := deep(1) end;
procedure sized(n: integer);
var a: array[1..n] of integer;         { when 8 faults: cannot have the bounds 1..-1 } { when 9 faults: stack overflow }
begin a[1] := 0 end;                   { when 10 faults: index 1 is outside the array's bounds 1..0 }
procedure borrow(var n: integer);
begin u := nil end;                    { when 12 faults: still uses it }
procedure kill(var n: integer);
begin dispose(p) end;                  { when 13 faults: still in use }
procedure hand(name n: integer); begin kill(n) end;
begin
  read(choice);
  case choice of
    0: ;
    1: set1(choice + 1);
    2: begin t := spawn nothing; resume(t); resume(t) end;   { when 2 faults: it has finished }
    3: begin t := spawn selfish; resume(t) end;
    4: suspend;                        { when 4 faults: 'suspend' needs a task }
    5: begin t := spawn dive; resume(t) end;
    6: resume(t);                      { when 6 faults: the task 't' is nil }
    7: c();                            { when 7 faults: cannot call 'c': it is nil }
    8: sized(-1);
    9: sized(1000000000);
    10: sized(0);
    11: begin new(u); p := u; u := nil; p^.value := 1 end;   { when 11 faults: disposed on line 35 }
    12: begin new(u); borrow(u^.value) end;
    13: begin new(p); hand(p^.value) end
  end
end.
