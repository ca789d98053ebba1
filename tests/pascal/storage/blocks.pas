program blocks(output);
label 8, 9;
type link = ^integer; pair = record a, b: integer end;
var x, i: integer; r: pair;
    bytes: packed array[1..8] of char;
    number: integer absolute bytes;
    name, own, ref, task, declare, spawn, weak: integer;
procedure counter; own calls: integer; last: link;
begin calls := calls + 1; if last = nil then new(last); last^ := calls; write(last^:2) end;
function find(n: integer): integer;
label 1, 2;
var k: integer;
begin
  find := 0;
  for k := 1 to 5 do begin
    declare var square: integer; p: link; begin
      square := k * k; if p <> nil then write('stale'); new(p);
      declare var c: char; f: text; begin
        rewrite(f);
        if square < n then goto 1;
        find := k; goto 2
      end
    end;
  1: end;
2: end;
procedure away; begin declare var q: link; begin new(q); goto 9 end end;
begin
  x := 1;
  declare var x: real; begin
    x := 2.5;
    declare const two = 2; type small = 0..two; var x: small; begin x := two; write(x:1) end;
    write(x:4:1)
  end;
  declare var y: char; z: integer; begin y := 'y'; z := x; writeln(y:2, z:2) end;  { prints: 2 2.5 y 1 }
  counter; counter; counter; writeln;                    { prints: | 1 2 3| }
  writeln(find(10):1, find(99):2);                       { prints: 4 0 }
  with r do declare var t: integer; begin t := 3; a := t; b := a + 1 end;
  writeln(r.a:1, r.b:2);                                 { prints: 3 4 }
  number := 0; bytes[1] := 'A'; write(number:1); number := number + 1;
  writeln(bytes[1]:2);                                   { prints: 65 B }
  name := 1; own := 2; ref := 3; task := 4; declare := 5; spawn := 6; weak := spawn;
  writeln(name + own + ref + task + declare + weak:1);   { prints: 21 }
  declare var n: integer; begin n := 0; 8: n := n + 1; if n < 3 then goto 8; writeln(n:1) end;  { prints: 3 }
  declare var p: link; begin new(p); away end;
  writeln('not reached');
9: writeln('landed')                                     { prints: landed }
end.
