{ Does the operations on files that its input lists, and prints what each gave.
  test_file_errors.py and test_file_sequences.py drive it. The marked switch decides whether a
  failure is a number or a fault. }
program FileMachine;
{$H+}
type Item = longint;
var
  texts: array[0..1] of text;
  items: array[0..1] of file of Item;
  raw: file;
  operation, argument, outcome: string;
  slot: integer;
  number: longint;
  waiting: word;

function Shown(value: int64): string;
begin
  str(value, Shown)
end;

function Codes(const bytes: string): string;
var each: char;
begin
  Codes := '';
  for each in bytes do Codes := Codes + ' ' + Shown(ord(each))
end;

{$I-} { the switch }
procedure OnText(var f: text);
var c: char; line: string; short: string[3]; n: longint; i: integer;
begin
  case operation of
    'assign': assign(f, argument);
    'reset': reset(f);
    'rewrite': rewrite(f);
    'append': append(f);
    'close': close(f);
    'flush': flush(f);
    'erase': erase(f);
    'rename': rename(f, argument);
    'write': write(f, number, ' ');
    'writeln': writeln(f, 'line', number:4);
    'put': write(f, chr(number));
    'flood': for i := 1 to number do writeln(f, i:99);
    'char': begin read(f, c); outcome := Shown(ord(c)) end;
    'short': begin read(f, short); outcome := Codes(short) end;
    'line': begin readln(f, line); outcome := Codes(line) end;
    'number': begin read(f, n); outcome := Shown(n) end;
    'eof': outcome := Shown(ord(eof(f)));
    'eoln': outcome := Shown(ord(eoln(f)));
    'seekeof': outcome := Shown(ord(seekeof(f)));
    'seekeoln': outcome := Shown(ord(seekeoln(f)));
  end
end;

procedure OnItems(slot: integer);
var one: Item; i: integer;
begin
  one := -1;
  case operation of
    'assign': assign(items[slot], argument);
    'reset': reset(items[slot]);
    'rewrite': rewrite(items[slot]);
    'close': close(items[slot]);
    'erase': erase(items[slot]);
    'rename': rename(items[slot], argument);
    'write': write(items[slot], number);
    'flood': for i := 1 to number do begin one := i; write(items[slot], one) end;
    'read': begin read(items[slot], one); outcome := Shown(one) end;
    'seek': seek(items[slot], number);
    'truncate': truncate(items[slot]);
    'position': outcome := Shown(filepos(items[slot]));
    'size': outcome := Shown(filesize(items[slot]));
    'eof': outcome := Shown(ord(eof(items[slot])));
  end
end;

procedure OnRaw;
var block: array[1..12000] of Item; done, i: longint; sum: int64;
begin
  for i := 1 to high(block) do block[i] := i + number;
  done := 0;
  case operation of
    'assign': assign(raw, argument);
    'reset': reset(raw, 4 * (number mod 4));
    'rewrite': rewrite(raw, 4 * (number mod 4));
    'close': close(raw);
    'write': blockwrite(raw, block, number, done);
    'read': blockread(raw, block, number, done);
    'readall': blockread(raw, block, number);
    'seek': seek(raw, number);
    'truncate': truncate(raw);
    'position': done := filepos(raw);
    'size': done := filesize(raw);
    'eof': done := ord(eof(raw));
  end;
  sum := 0;
  for i := 1 to high(block) do sum := sum + block[i];
  outcome := Shown(done) + ' ' + Shown(sum)
end;

procedure OnProgram;
begin
  case operation of
    'mkdir': mkdir(argument);
    'rmdir': rmdir(argument);
    'filemode': filemode := number;
    'ioresult': outcome := Shown(ioresult);
  end
end;
{$I+}

begin
  waiting := 0;
  while not seekeof do
  begin
    readln(slot, number); readln(operation); readln(argument);
    outcome := '';
    inoutres := waiting;
    case slot of
      0, 1: OnText(texts[slot]);
      2, 3: OnItems(slot - 2);
      4: OnRaw;
      5: OnProgram;
    end;
    waiting := ioresult;
    writeln(slot, ' ', operation, ' [', outcome, '] ', waiting)
  end
end.
