{ options: --heap=refcount --stress } { options: --heap=refcount --stress --frames=stack }
{ These routines cannot release an object, so they keep no counts for their own variables. }
program uncounted(output);
type link = ^integer; holder = record p: link end;
var p: link; fixed: array[1..2] of link;
procedure sized(n: integer);
var v: array[1..n] of link; h: array[1..n] of holder;
begin v[1] := p; v[n] := v[1]; with h[1] do p := v[1]; h[n] := h[1] end;
procedure copied(v: array[lo..hi: integer] of link);
begin v[lo] := nil; v[hi] := p end;
procedure block; begin declare var v: array[1..p^] of link; begin v[1] := p end end;
begin
  new(p); p^ := 2; new(fixed[1]); sized(2); copied(fixed); block; collect;
  p := nil; fixed[1] := nil; writeln(liveobjects:1)   { prints: 0 }
end.
