{ options: --heap=copying }
type Link = ^Node; Node = record next: Link end;
var p, q: Link; raw: pointer; s: ansistring; k: int64;
begin
  new(p);
  move(p^, q^, 8); { rejected: treats a value that holds pointers as bytes } { rejected: as bytes }
  k := ptrint(p); { rejected: computes with an address }
  raw := pchar(s); { rejected: address of elements on the heap }
end.
