{ The driver of each program here. With no argument it lists the loops; with a loop's name it runs
  that one and prints the program's `total`. }
type action = procedure;

procedure offer(const name: string; loop: action);
begin
  if paramcount = 0 then writeln(name)
  else if paramstr(1) = name then begin loop; writeln(total) end
end;
