{ Writes a header and then rows of pixels with blockwrite. picture.dat is what strata 0.1.0 wrote. }
program picture;
type
  header = packed record magic: word; rows: longint end;
  pixel = packed record
    case boolean of
      true: (shade: byte; depth: word);
      false: (gain: comp)
  end;
var
  target: file;
  head: header;
  dot: pixel;
  i: longint;
begin
  assign(target, paramstr(1));
  rewrite(target, 1);
  fillchar(head, sizeof(head), 0);
  head.magic := 19778;
  head.rows := 3;
  blockwrite(target, head, sizeof(head));
  for i := 1 to head.rows do
  begin
    fillchar(dot, sizeof(dot), 0);
    dot.shade := i;
    dot.depth := 1000 * i;
    blockwrite(target, dot, sizeof(dot))
  end;
  close(target)
end.
