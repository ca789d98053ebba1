{ Short-lived trees beside a long-lived one. Nothing is disposed. }
program trees(output);

const
  oldDepth = 19;
  nodesPerDepth = 8388608;

type
  tree = ^node;
  node = record left, right: tree end;

var
  old: tree;
  depth, copies, i, sum: integer;

function build(depth: integer): tree;
var t: tree;
begin
  new(t);
  if depth > 0 then
  begin
    t^.left := build(depth - 1);
    t^.right := build(depth - 1)
  end;
  build := t
end;

function count(t: tree): integer;
begin
  if t^.left = nil then count := 1 else count := 1 + count(t^.left) + count(t^.right)
end;

begin
  old := build(oldDepth);
  sum := 0;
  depth := 4;
  copies := nodesPerDepth div 32;
  while depth <= 16 do
  begin
    for i := 1 to copies do
      sum := sum + count(build(depth));
    depth := depth + 4;
    copies := copies div 16
  end;
  writeln(sum + count(old):1)
end.
