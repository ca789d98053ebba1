{ A long-lived index that keeps changing. Each bucket is a search tree, and an update copies the path
  to its key, so every update leaves garbage among the old objects. Nothing is disposed. }
program index(output);

const
  buckets = 4096;
  keys = 262144;
  updates = 3000000;

type
  tree = ^node;
  node = record
    left, right: tree;
    key, value: integer
  end;
  row = array[1..buckets] of tree;

var
  table: ^row;
  seed, key, i, sum: integer;

function updated(t: tree; key, value: integer): tree;
var made: tree;
begin
  new(made);
  if t = nil then
  begin
    made^.key := key;
    made^.value := value
  end
  else
  begin
    made^ := t^;
    if key < t^.key then made^.left := updated(t^.left, key, value)
    else if key > t^.key then made^.right := updated(t^.right, key, value)
    else made^.value := t^.value + value
  end;
  updated := made
end;

function total(t: tree): integer;
begin
  if t = nil then total := 0 else total := t^.value + total(t^.left) + total(t^.right)
end;

begin
  new(table);
  seed := 1;
  for i := 1 to updates do
  begin
    seed := seed * 48271 mod 2147483647;
    key := seed mod keys;
    table^[key mod buckets + 1] := updated(table^[key mod buckets + 1], key, i mod 100)
  end;
  sum := 0;
  for i := 1 to buckets do
    sum := sum + total(table^[i]);
  writeln(sum:1)
end.
