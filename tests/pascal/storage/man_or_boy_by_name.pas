{ options: --frames=native } { options: --frames=stack --nonlocal=display } { options: --frames=heap }
{ options: --frames=heap --heap=generational --nonlocal=display }
program manOrBoy(output);
function a(k: integer; name x1, x2, x3, x4, x5: integer): integer;
  function b: integer;
  begin k := k - 1; b := a(k, b, x1, x2, x3, x4) end;
begin if k <= 0 then a := x4 + x5 else a := b end;
begin writeln(a(20, 1, -1, -1, 1, 0):1) end.   { prints: -175416 }
