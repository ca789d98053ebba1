program untyped;
var
  numbers: array [1..3] of integer;
  inner: ^integer;
  block: pointer;

procedure fill;
begin
  fillchar(numbers, sizeof(numbers), 1)
end;

begin
  fill;
  inner := @numbers[2];
  inner^ := 7; getmem(block, 40);
  freemem(block)
end.
