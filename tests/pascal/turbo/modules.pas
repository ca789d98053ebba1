program Modules;
uses Stack, Counter;
{$I units/more.inc}
var count: integer;
begin
  { prints: counter stack }
  count := 9; Push('a'); Push('b');
  writeln(Pop, Pop, count, Counter.count, Included, system.length('ab'), Depth); { prints: ba92520 }
  { prints: done after 2 }
end.
