unit Counter;
interface
var count: longint;
procedure Bump;
function Depth: integer;

implementation
uses Stack;
procedure Bump; begin inc(count) end;
function Depth; begin Depth := Size end;

begin
  write('counter ')
end.
