{ options: --stack-size=4M --heap-size=1M } { options: --stack-size=4M --heap-size=1M --heap=tlsf }
program exhaustion(input, output);
var which, i: integer; p: ^integer;
procedure tail;
begin tail end;                                  { when 1 faults: stack overflow }
procedure huge;
  var a: array [1..1000000] of integer;
begin a[which] := 1; writeln(a[which]) end;
begin
  read(which);
  case which of
    0: for i := 1 to 1000000 do begin new(p); dispose(p) end;
    1: tail;
    2: huge;                                     { when 2 faults: stack overflow }
    4: while true do new(p)                      { when 4 faults: heap exhausted }
  end
end.
