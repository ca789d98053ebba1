{ val's signs, radices and letter cases. Each pair is the value and the code, as in Free Pascal. }
{$mode objfpc}
procedure signed(digits: shortstring);
var value: shortint; code: word;
begin
  val(digits, value, code);
  write(value, '/', code, ' ')
end;

procedure unsigned(digits: shortstring);
var value: qword; code: word;
begin
  val(digits, value, code);
  write(value, '/', code, ' ')
end;

var number: double; code: word;
begin
  signed('-128'); signed('-0'); signed('-'); signed('--1'); signed('-1-');
  writeln('.'); { prints: -128/0 0/0 0/2 0/2 0/3 . }
  signed('$7f'); signed('$7F'); signed('0x1a'); signed('0X1A'); signed('x1'); signed('X1');
  writeln('.'); { prints: 127/0 127/0 26/0 26/0 1/0 1/0 . }
  signed('-&17'); signed(' %101'); signed('%2'); signed('&8'); signed('0x');
  writeln('.'); { prints: -15/0 5/0 0/2 0/2 0/3 . }
  signed('$g'); signed('$G'); signed('$@'); signed('$`'); signed('$/'); signed('$:'); signed('1a');
  writeln('.'); { prints: 0/2 0/2 0/2 0/2 0/2 0/2 0/2 . }
  unsigned('-0'); unsigned('-5'); unsigned('5');
  writeln('.'); { prints: 0/2 0/2 5/0 . }
  val('1E2', number, code); writeln(number:0:0, '/', code) { prints: 100/0 }
end.
