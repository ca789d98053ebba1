{ static frames refuse it }
program records(output);
type
  kind = (leaf, pair, empty);
  tree = ^node;
  node = record
    weight: 0..200;
    case k: kind of
      leaf: (case exact: boolean of true: (whole: integer); false: (part: real; mark: char));
      pair: (size: integer; left, right: tree);
      empty: ()
  end;
  nothing = record end;
  big = record links: array [1..100] of tree; count: integer end;
var t, u: tree; copy: node; none, other: nothing; b: ^big; row: array [1..2] of node; i: integer;
function total(t: tree): real;
begin
  with t^ do
    case k of
      leaf: if exact then total := whole else total := part;
      pair: total := total(left) + total(right);
      empty: total := 0
    end
end;
procedure change(n: node); begin n.weight := 1 end;
begin
  new(t); t^.k := pair; t^.weight := 200;
  new(u, leaf, true); u^.k := leaf; u^.exact := true; u^.whole := 40; t^.left := u;
  new(t^.right);
  with t^, right^ do begin k := leaf; exact := false; part := 2.5; mark := 'x' end;
  copy := t^; change(copy); none := other;
  writeln(total(t):1:1, copy.weight:4, copy.right^.mark:2);  { prints: 42.5 200 x }
  dispose(u, leaf, true);
  new(b); b^.links[100] := t; writeln(b^.links[100] = t);     { prints: | true| }
  i := 1; row[2].weight := 2;
  with row[i] do begin i := 2; weight := 9 end;
  writeln(row[1].weight:1, row[2].weight:2)                   { prints: 9 2 }
end.
