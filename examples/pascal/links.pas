{ A control link leads to the caller's record. An access link leads to the newest
  record of the routine that encloses this one in the text.
  Every `quicksort` links to `sort`, however deep the recursion. So does `exchange`,
  though `partition` calls it. Try it with --frames=stack --stats. }
{ static frames refuse it }
program links(output);

procedure sort;
var
  a: array [1..9] of integer;
  k: integer;

  procedure exchange(i, j: integer);
  var
    held: integer;
  begin
    held := a[i];                 { one hop to `a` }
    a[i] := a[j];
    a[j] := held
  end;

  procedure quicksort(m, n: integer);
  var
    pivot, middle: integer;

    function partition: integer;
    var
      i, last: integer;
    begin
      last := m;
      for i := m + 1 to n do
        if a[i] < pivot then      { two hops to `a`, one to `pivot` }
        begin
          last := last + 1;
          exchange(last, i)
        end;
      exchange(m, last);
      partition := last
    end;

  begin
    if m < n then
    begin
      pivot := a[m];
      middle := partition;
      quicksort(m, middle - 1);
      quicksort(middle + 1, n)
    end
  end;

begin
  for k := 1 to 9 do
    a[k] := (5 * k + 7) mod 9 + 1;
  quicksort(1, 9);
  for k := 1 to 9 do
    write(a[k]:1);
  writeln                         { prints: 123456789 }
end;

begin
  sort
end.
