{ Releasing every other block leaves holes of three sizes. First fit puts the next
  block in the lowest hole that is large enough, and best fit in the smallest.
  Try --heap=first-fit, next-fit, best-fit and power-of-two, with --stats. }
program fragmentation(output);

type
  small = array [1..4] of integer;
  medium = array [1..10] of integer;
  large = array [1..16] of integer;

var
  a: ^small;
  b: ^large;
  c, again: ^medium;
  fences: array [1..3] of ^integer;

begin
  new(a);
  new(fences[1]);
  new(b);
  new(fences[2]);
  new(c);
  new(fences[3]);
  dispose(a);
  dispose(b);
  dispose(c);

  new(again);                     { splits the large hole, or fills the medium one }
  dispose(fences[1]);             { merges with a free neighbour }
  writeln(liveobjects:1)          { prints: 3 }
end.
