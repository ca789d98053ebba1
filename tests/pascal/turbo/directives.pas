{ Directives that choose text, or change what the text means. }
{$modeswitch result}
{$modeswitch objpas}
program directives;
{$includepath units}
{$macro on}
{$define greeting := 'hello'}
{$define twice := n := n * 2}
{$define level := 3}
const
  version = 2 * 10 + 3;
type
  digit = 0..9;
  row = array[1..4] of word;
  fruit = (apple, pear, plum);
const
  ripe = [apple, plum];
{$push}{$scopedenums on}
type
  light = (red, green);
  wine = (white, red);
{$pop}
var
  n: integer;
  r: row;

function where: string;
const inner = 1;
begin
  result := {$I %CURRENTROUTINE%}
end;

begin
  writeln(sizeof(integer));                                        { prints: 4 }
  n := level;
  twice;
  writeln(greeting, n, ' ', FPC_VERSION);                          { prints: hello6 3 }
  {$if (version > 20) and (version <> 30)} writeln('new'); {$else} writeln('old'); {$endif} { prints: new }
  {$if level = 1} writeln(1); {$elseif level shl 1 = 6} writeln(3); {$else} writeln(0); {$endif} { prints: 3 }
  {$if sizeof(r) + sizeof(n) + high(digit) = 21} writeln('sized'); {$endif} { prints: sized }
  {$if declared(where) and declared(pchar) and not declared(inner)} writeln('scoped'); {$endif} { prints: scoped }
  {$if declared(missing) and (missing > 1)} writeln('no'); {$endif}
  {$if (plum in ripe) and not (pear in ripe)} writeln('ripe'); {$endif} { prints: ripe }
  {$ifopt J+} write('J'); {$endif} {$ifopt B+} write('B'); {$endif} {$S+} {$ifopt S+} write('S'); {$endif}
  writeln;                                                         { prints: JS }
  writeln({$I %FILE%}, ':', {$I %LINENUM%} + 0, ' ', where);       { prints: directives.pas:46 where }
  writeln(ord(light.red), ord(wine.red), ' ', fruit.pear);         { prints: 01 pear }
  writeln(sizeof(1.5), {$minfpconstprec 64} sizeof(1.5));          { prints: 48 }
  r[2] := 7;
  {$T+} writeln((@r[1] + 1)^); {$T-}                               { prints: 7 }
end.
