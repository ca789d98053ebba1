{ Most objects die young. --heap=generational makes them in a nursery, and promotes the
  few that survive. It does not trace old objects to empty the nursery, so it must
  remember each pointer from an old object to a young one. }
{ only: collectors }
program generations(output);

type
  link = ^node;
  node = record
    value: integer;
    next: link
  end;

var
  keeper, young: link;
  i: integer;

begin
  new(keeper);
  collect;                        { promotes `keeper` }
  for i := 1 to 6 do
  begin
    new(young);
    young^.value := i;
    if i mod 3 = 0 then
    begin
      young^.next := keeper^.next;
      keeper^.next := young       { old to young: the write barrier notes it }
    end
  end;
  collect;
  writeln(liveobjects:1)          { prints: 3 }
end.
