program arrays(output);
type name = packed array [1..5] of char; row = array [1..4] of integer;
var a, b: name; loose: array [0..9] of char; grid: array [-1..1, boolean] of integer;
    r: row; i: integer; c: char; counts: array [char] of 0..9;
procedure spoil(copy: row);
begin r[1] := 100; writeln(copy[1]:1) end;
function first(copy: row): integer;
begin copy[2] := 0; first := copy[1] end;
begin
  a := 'it''s '; b := a; b[5] := '!';
  writeln(a, '|', b, a < b, a = b, b >= 'it''s!');     { prints: it's |it's! truefalse true }
  for i := 0 to 9 do loose[i] := chr(ord('0') + i);
  pack(loose, 5, a); unpack(b, loose, 1);
  writeln(a, loose[0], loose[1], loose[5], loose[6]);  { prints: 567890i!6 }
  for i := 1 downto -1 do begin grid[i, false] := i; grid[i][true] := -i end;
  grid[0] := grid[-1];
  writeln(grid[0, false]:1, grid[0, true]:2);          { prints: -1 1 }
  for i := 1 to 4 do r[i] := i;
  spoil(r);                                            { prints: 1 }
  writeln(first(r):1, r[2]:2);                         { prints: 100 2 }
  for c := chr(0) to chr(255) do counts[c] := ord(c) mod 10;
  writeln(counts[chr(255)]:1);                         { prints: 5 }
  for i := maxint - 1 to maxint do write(maxint - i:1);
  for i := 5 to 4 do write('never');
  writeln                                              { prints: 10 }
end.
