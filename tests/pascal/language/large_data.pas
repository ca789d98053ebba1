{ options: --heap=pages }
program largedata(output);
type block = array [1..400000000] of integer;
var one, two: block;
function deep(n: integer): integer;
begin if n = 0 then deep := 0 else deep := 1 + deep(n - 1) end;
procedure roomy;
  var local: array [1..2000000] of integer; i: integer;
begin
  for i := 1 to 2000000 do local[i] := i;
  writeln(local[deep(1000000)]:1)
end;
begin
  one[400000000] := 1; two[400000000] := 2;
  writeln(one[400000000] + two[400000000]:1);  { prints: 3 }
  roomy                                        { prints: 1000000 }
end.
