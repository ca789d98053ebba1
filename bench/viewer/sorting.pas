{ Many stores into one long array. }
program sorting(output);

const
  count = 1160;

var
  a: array [1..count] of integer;
  i, j, held: integer;

begin
  for i := 1 to count do
    a[i] := i * 7919 mod 1009;
  for i := 2 to count do
  begin
    held := a[i];
    j := i;
    while (j > 1) and (a[j - 1] > held) do
    begin
      a[j] := a[j - 1];
      j := j - 1
    end;
    a[j] := held
  end;
  writeln(a[count]:1)
end.
