{ A long string or a dynamic array is a pointer to a block on the heap, which counts its
  shares. Assigning one copies nothing. Writing to a shared string copies it first;
  writing to a shared array does not. }
{$mode objfpc}{$H+}
program sharing;

var
  first, second: string;
  squares, same: array of integer;

function doubled(const word: string): string;
begin
  result := word + word
end;

begin
  first := doubled('ab');
  second := first;                { one block, two shares }
  second[1] := 'X';               { now two blocks }
  writeln(first, ' ', second);    { prints: abab Xbab }

  setlength(squares, 4);
  same := squares;
  same[2] := 4;
  writeln(squares[2]);            { prints: 4 }
  same := nil;
  squares := nil                  { the last share frees the block }
end.
