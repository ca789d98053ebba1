program sets(output);
type colour = (red, green, blue); huge = set of 0..65535;
var c: set of colour; h, g: huge; n: set of -70..70; far: set of 1000000..1000100;
    small: set of 1..9; letters: set of char; i, j: integer;
function size(s: huge): integer;
  var i, count: integer;
begin
  count := 0;
  for i := -5 to 70000 do if i in s then count := count + 1;
  size := count
end;
begin
  c := [red..blue] - [green];
  writeln(red in c, green in c, c <= [red, blue], c >= [green], c <> []); { prints: | truefalse truefalse true| }
  h := [0, 63..130, 65535]; i := 64; g := h * [i..i * 1000];
  writeln(size(h):1, size(g):3, size(h - g):2, size([]):2, size([9..1]):2); { prints: 70 67 3 0 0 }
  h := h + [i * 100]; h := h - [i]; h := h - [-i];
  writeln(6400 in h, 64 in h);                                  { prints: | truefalse| }
  n := [-70, -1..1, 70]; small := n * [1..9];
  writeln(-70 in n, -2 in n, small = [1], small <= n);          { prints: | truefalse true true| }
  i := 1000050; far := [1000000, i..i + 2];
  writeln(1000052 in far, 1000053 in far, 0 in far);            { prints: | truefalsefalse| }
  i := 1; j := maxint;
  writeln([i] = small, [i, j] = small, [i, j] >= small, [j] <= small); { prints: | truefalse truefalse| }
  small := small * [i, j] - [j]; writeln(small = [1]);          { prints: | true| }
  j := 300; small := [i..j] - [4..j];
  writeln(small = [1..3], [i..j] = [i..j - 1] + [j], j in [i..j] - [i]); { prints: | true true true| }
  letters := ['a'..'z', chr(255)];
  writeln(chr(255) in letters, 'A' in letters, 'q' in ['a', 'e', 'q', 'z']) { prints: | truefalse true| }
end.
