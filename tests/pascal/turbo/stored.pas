{ The reals and booleans that are not stored as they are computed. }
type
  header = packed record magic: word; size: longint; wide: extended end;
  nibbles = bitpacked array[0..3] of 0..15;
var
  price, rate: currency; big: comp; truth: longbool; small: bytebool; head: header; digits: nibbles; i: longint;
begin
  price := 0.1;
  for i := 1 to 9 do price := price + 0.1;
  rate := 1.23456;
  writeln(price = 1, ' ', rate:0:4, ' ', price * rate * 3:0:4, ' ', rate / 7:0:4, price);
  big := 7;
  big := big / 2;
  writeln(big:0:1, ' ', sizeof(big), ' ', sizeof(rate), ' ', sizeof(real48));
  truth := true;
  small := bytebool(2);
  writeln(ord(truth), ' ', small and truth, ' ', not small, ' ', sizeof(truth));
  head.wide := 1 / 3;
  writeln(sizeof(head), ' ', head.wide:0:18);
  for i := 0 to 3 do digits[i] := 12 + i;
  writeln(hexstr(word(digits), 4), ' ', bitsizeof(digits[1]))
end.
{ prints: TRUE 1.2346 3.7038 0.1764 1.000000000000000000E+00 }
{ prints: 4.0 8 8 6 }
{ prints: -1 TRUE FALSE 4 }
{ prints: 16 0.333333333333333315 }
{ prints: FEDC 4 }
