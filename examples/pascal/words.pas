{ Counts the words of its input in a binary tree on the heap. }
program words(input, output);

const
  longest = 12;

type
  spelling = packed array [1..longest] of char;
  tree = ^node;
  node = record
    word: spelling;
    count: integer;
    left, right: tree
  end;

var
  root: tree;
  letters: set of char;

function nextword: boolean;
begin
  while not eof and not (input^ in letters) do
    get(input);
  nextword := not eof
end;

procedure countword;
var
  found: spelling;
  length: integer;

  { Reaches `found` through its access link. }
  procedure insert(var t: tree);
  begin
    if t = nil then
    begin
      new(t);
      t^.word := found;
      t^.count := 1;
      t^.left := nil;
      t^.right := nil
    end
    else if found < t^.word then
      insert(t^.left)
    else if found > t^.word then
      insert(t^.right)
    else
      t^.count := t^.count + 1
  end;

begin
  found := '            ';
  length := 0;
  while input^ in letters do
  begin
    if length < longest then
    begin
      length := length + 1;
      found[length] := input^;
      if input^ <= 'Z' then
        found[length] := chr(ord(input^) - ord('A') + ord('a'))
    end;
    get(input)
  end;
  insert(root)
end;

procedure printanddispose(t: tree);
begin
  if t <> nil then
  begin
    printanddispose(t^.left);
    writeln(t^.word, t^.count:4);
    printanddispose(t^.right);
    dispose(t)
  end
end;

begin
  root := nil;
  letters := ['a'..'z', 'A'..'Z'];
  while nextword do
    countword;
  printanddispose(root)
end.
