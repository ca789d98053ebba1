{ always: --scope=dynamic }
program clash(output);
var x: integer;
procedure show; begin writeln(x) end;   { faults: the newest 'x' has another type }
procedure other; var x: real; begin show end;
begin other end.
