var i, sum, given: integer; ready: boolean;

function forgetful: integer; begin end; { warns: never sets its result }
procedure fetch(var n: integer); begin n := 1 end;
procedure add;
var total, k, sometimes: integer;
begin
  for k := 1 to 3 do total := total + k; { warns: 'total' is used before it is set }
  for k := 1 to 3 do if k > 1 then write(sometimes) else sometimes := k
end;

begin
  fetch(given);
  ready := given > 0;
  for i := 1 to 3 do; { warns: gives the loop an empty body }
    sum := given;
  while not ready do; { warns: gives the loop an empty body }
  { warns: ends the 'if' with an empty body } if ready then;
    writeln(sum); { prints: 1 }
  if sum = 0 then;
  while not ready do { nothing };
end.
