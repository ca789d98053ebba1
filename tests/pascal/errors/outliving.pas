program outliving(output);
label 1;
var c: reference to procedure; t: task;
    small: char;
    large: integer absolute small;     { rejected: takes 8 bytes, but 'small' has only 1 }
procedure maker(var n: integer);
  procedure touch; begin n := 1 end;   { rejected: 'indirect' is used as a closure, so it cannot use 'n' }
  procedure indirect; begin touch end;
  procedure own(var m: integer); procedure fine; begin m := 1 end; begin fine end;
  procedure harmless; var k: integer; begin own(k) end;
begin c := @indirect; c := @harmless end;
procedure leave; begin goto 1 end;     { rejected: 'leave' is used as a task, so it cannot leave by goto }
begin t := spawn leave; 1: end.
