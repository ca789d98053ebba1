{ A display holds the newest record of each depth, so any outer variable is one step
  away. A routine saves its depth's entry on entry, and restores it on return.
  Compare "links followed" in --stats under --nonlocal=link and --nonlocal=display. }
program display(output);

procedure second;
var
  x: integer;

  { Takes the entry for depth 3 from `third` while it runs. }
  procedure sibling;
  var
    y: integer;
  begin
    y := 100;
    x := x + y
  end;

  procedure third;
  var
    y: integer;

    procedure fourth;
    begin
      sibling;
      writeln(x + y:1)            { prints: 121 }
    end;

  begin
    y := 20;
    fourth
  end;

begin
  x := 1;
  third
end;

begin
  second
end.
