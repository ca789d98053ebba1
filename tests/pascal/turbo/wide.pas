{ Wide strings, and arrays of const. }
{ options: --heap=pages }
{ options: --heap=best-fit --frames=heap }
{$mode objfpc}{$H+}
var wide: unicodestring; letter: widechar; bytes: string; buffer: array[0..7] of char;

procedure show(const values: array of const);
var i: integer;
begin
  for i := 0 to high(values) do
    with values[i] do
      case vtype of
        vtinteger: write(vinteger, ' ');
        vtint64: write(vint64^, ' ');
        vtboolean: write(vboolean, ' ');
        vtextended: write(vextended^:0:2, ' ');
        vtchar: write(vchar, ' ');
        vtpchar: write(vpchar, ' ');
        vtansistring: write(pchar(vansistring), ' ');
      end;
  writeln(length(values))
end;

begin
  wide := 'a' + #$20AC + 'b';
  letter := wide[2];
  bytes := utf8encode(wide);
  writeln(length(wide), ' ', ord(letter), ' ', length(bytes), ' ', utf8decode(bytes) = wide);
  delete(wide, 2, 1);
  insert('xy', wide, 2);
  writeln(wide, ' ', pos('y', wide), ' ', copy(wide, 2, 2):4, ' ', wide < 'b');
  case wide of 'axyb': writeln('found') else writeln('lost') end;
  buffer := 'chars';
  bytes := 'text';
  show([1, 5000000000, true, 2.5, 'c', bytes, buffer]);
  show([])
end.
{ prints: 3 8364 5 TRUE }
{ prints: axyb 3   xy TRUE }
{ prints: found }
{ prints: 1 5000000000 TRUE 2.50 c text chars 7 }
{ prints: 0 }
