{ Storage that is seen as two types, where the C compiler is told that most places have only one.
  Each routine stores by one name, then by the other, and reads the first again. }
{$mode objfpc}{$H+}
type
  triple = record x, y, z: longint end;
  reals = record x, y, z: single end;
  either = record case boolean of true: (whole: longint); false: (fraction: single) end;
  bits = set of 0..255;
  words = array[0..7] of longint;
  wholes = array of longint;
  fractions = array of single;
  action = function(var whole: longint; var fraction: single): longint;
const one = $3F800000; { 1.0 as a single }
var
  number: longint; over: single absolute number; both: either; table: words; three: triple;
  items: wholes; others: fractions; bytes: array of byte; text: string;
  p: ^single; q: ^reals; unseen: action; i: longint;

function by_cast(var whole: longint; var fraction: single): longint;
begin whole := 1; fraction := 1; result := whole end;

function by_variant(var whole: longint; var fraction: single): longint;
begin whole := 1; fraction := 1; result := whole end;

function by_absolute(var whole: longint; var fraction: single): longint;
begin whole := 1; fraction := 1; result := whole end;

function by_value(var whole: longint; var fraction: single): longint;
begin whole := 1; fraction := 1; result := whole end;

function second(var whole: longint; var fraction: single): longint;
begin whole := 1; fraction := 1; result := whole end;

function first(var whole: longint; var fraction: single): longint;
begin result := second(whole, fraction) end;

function by_pointer(var whole: longint): longint;
begin whole := 1; p^ := 1; result := whole end;

function by_untyped(var whole: longint; var any): longint;
begin whole := 1; single(any) := 1; result := whole end;

function by_open_array(var list: array of longint; var fraction: single): longint;
begin list[0] := 1; fraction := 1; result := list[0] end;

function by_record(var whole: triple; const source: reals): longint;
begin whole.y := 1; q^ := source; result := whole.y end;

function by_field(var whole: triple): longint;
begin whole.y := 1; q^.y := 1; result := whole.y end;

function by_set(var list: words; member: byte): longint;
begin list[0] := 1; include(bits(list), member); result := list[0] end;

function by_items(const a: wholes; const b: fractions): longint;
begin a[0] := 1; b[0] := 1; result := a[0] end;

function by_byte(var part: byte): longint;
begin bytes[0] := 1; part := 2; result := bytes[0] end;

function by_shrinking: longint;
var k: longint;
begin
  result := 0;
  for k := 0 to 3 do begin bytes[0] := k; inc(result, length(bytes)); setlength(bytes, 4 - k) end
end;

const ones: reals = (x: 1; y: 1; z: 1);
begin
  { A loop, so that none of this counts as code that runs once. }
  for i := 0 to paramcount do
  begin
    writeln(by_cast(number, psingle(@number)^) = one); { prints: TRUE }
    writeln(by_variant(both.whole, both.fraction) = one); { prints: TRUE }
    writeln(by_absolute(number, over) = one); { prints: TRUE }
    unseen := @by_value;
    writeln(unseen(number, over) = one); { prints: TRUE }
    writeln(first(number, over) = one); { prints: TRUE }
    p := @number;
    writeln(by_pointer(number) = one); { prints: TRUE }
    writeln(by_untyped(number, number) = one); { prints: TRUE }
    writeln(by_open_array(table, psingle(@table[0])^) = one); { prints: TRUE }
    q := @three;
    writeln(by_record(three, ones) = one, by_field(three) = one); { prints: TRUETRUE }
    writeln(by_set(table, 1 + i)); { prints: 3 }
    setlength(bytes, 5);
    writeln(by_byte(bytes[0]), ' ', by_shrinking); { prints: 2 14 }
    setlength(items, 1);
    move(items, others, sizeof(items));
    writeln(by_items(items, others) = one); { prints: TRUE }
    move(text, others, sizeof(others))
  end
end.
{ options: --heap=pages }
