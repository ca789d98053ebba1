program stored;
var
  price: currency;
  old: real48;
  flags: bitpacked array [1..10] of boolean;
  head: packed record mark: byte; wide: extended end;
  kept: ^integer;

procedure leave;
var own: integer;
begin
  own := 5; kept := @own
end;

begin
  price := -12.05; old := 1.5; head.mark := 1; head.wide := 0.25;
  fillchar(flags, sizeof(flags), 0); flags[2] := true; flags[9] := true;
  leave;
  price := price * 2
end.
