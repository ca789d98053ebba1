{ `declare` opens a scope in the middle of a routine. The two blocks are never active
  together, so under --blocks=merged `small` and `large` share space in one record.
  Under --blocks=separate each block has a record of its own. }
program blocks(output);

procedure both;
var
  x: integer;
begin
  x := 1;
  declare
    var small: integer;
  begin
    small := 10;
    x := x + small
  end;
  declare
    var large: array [1..4] of integer;
  begin
    large[4] := 100;
    x := x + large[4]
  end;
  writeln(x:1)                    { prints: 111 }
end;

begin
  both
end.
