program additions(output);
type cell = record next: unique ^cell end; link = ^cell; action = reference to procedure;
var a, b: cell; p: link; c: action; t: task; n: integer;
    sized: array[1..n] of real;        { rejected: 'n' is a variable, but a constant is needed }
    over: integer absolute p;          { rejected: hold no pointers or files }
procedure copy(c: cell); begin end;    { rejected: a unique pointer cannot be copied }
procedure byVar(var n: integer); begin end;
function value: integer; begin value := 1 end;
begin
  a := b;                              { rejected: holds a unique pointer }
  a.next := p;                         { rejected: takes only nil, new or another unique }
  c := @value;                         { rejected: cannot assign }
  t := spawn byVar(n);                 { rejected: only value parameters }
  n := c();                            { rejected: expected a function here }
  resume(c);                           { rejected: expected a task here }
  n := low(n);                         { rejected: expected an array here }
  declare var inner: integer; begin end;
  inner := 1                           { rejected: 'inner' is not declared }
end.
