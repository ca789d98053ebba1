program borrowed(output);
var c: reference to procedure; t: task;
procedure maker(ref r: integer; inout io: integer; name n: integer; procedure p);
  procedure one; begin r := 1 end;     { rejected: 'one' is used as a closure, so it cannot use 'r' }
  procedure two; begin io := 1 end;    { rejected: 'two' is used as a task, so it cannot use 'io' }
  procedure three; begin n := 1 end;   { rejected: 'three' is used as a closure, so it cannot use 'n' }
  procedure four; begin p end;         { rejected: 'four' is used as a task, so it cannot use 'p' }
begin c := @one; t := spawn two; c := @three; t := spawn four end;
begin end.
