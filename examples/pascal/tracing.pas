{ A tracing collector keeps what the roots reach: here A, E and C, but not B and D.
  --heap=mark-sweep frees the rest in place. --heap=mark-compact slides the survivors
  down in their old order: A C E. --heap=copying copies them as it finds them: A E C. }
{ only: collectors }
program tracing(output);

type
  link = ^node;
  node = record
    letter: char;
    left, right: link
  end;

var
  root: link;

function make(letter: char): link;
var
  made: link;
begin
  new(made);
  made^.letter := letter;
  make := made
end;

procedure build;
var
  b, c, d, e: link;
begin
  root := make('A');
  b := make('B');
  c := make('C');
  d := make('D');
  e := make('E');
  root^.left := e;
  root^.right := b;
  b^.left := d;
  d^.left := b;
  e^.left := c
end;

begin
  build;
  root^.right := nil;
  collect;
  writeln(liveobjects:1);         { prints: 3 }
  writeln(root^.letter, root^.left^.letter, root^.left^.left^.letter)  { prints: AEC }
end.
