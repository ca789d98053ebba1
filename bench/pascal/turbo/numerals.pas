{ Short strings, as Turbo Pascal has them: long arithmetic on digits, and permutations. }
program numerals;

var palindromes, found: longint;

function reversed(digits: string): string;
var i: integer; turned: string;
begin
  turned := '';
  for i := length(digits) downto 1 do turned := turned + digits[i];
  reversed := turned
end;

function sum(left, right: string): string;
var i, carry: integer; digits: string;
begin
  digits := ''; carry := 0;
  for i := length(left) downto 1 do
  begin
    carry := carry + ord(left[i]) + ord(right[i]) - 2 * ord('0');
    digits := chr(ord('0') + carry mod 10) + digits;
    carry := carry div 10
  end;
  if carry > 0 then digits := '1' + digits;
  sum := digits
end;

procedure permute(chosen, rest: string);
var i: integer; others: string;
begin
  if (rest = '') and (pos('cab', chosen) > 0) then inc(found);
  for i := 1 to length(rest) do
  begin
    others := rest;
    delete(others, i, 1);
    permute(chosen + copy(rest, i, 1), others)
  end
end;

var n: longint; steps: integer; digits: string;
begin
  palindromes := 0; found := 0;
  for n := 1 to 60000 do
  begin
    str(n, digits);
    steps := 0;
    repeat
      digits := sum(digits, reversed(digits));
      inc(steps)
    until (steps = 40) or (digits = reversed(digits));
    if steps < 40 then inc(palindromes)
  end;
  permute('', 'abcdefghi');
  writeln(palindromes, ' ', found)
end.
