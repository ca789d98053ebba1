{ `stock write FILE` makes a file with each kind of type whose layout has changed since strata 0.1.0,
  and `stock print FILE` lists it. stock.dat and stock.txt are what that release wrote and listed. }
program stock;
type
  colour = (red, green, blue);
  {$packenum 1}
  grade = (poor, fair, good);
  header = packed record magic: word; size: longint; flag: byte; ratio: double end;
  flags = bitpacked record urgent: boolean; level: 0..7; shift: -4..3; hue: colour end;
  {$packrecords 2}
  item = record
    name: string[9];
    head: header;
    marks: flags;
    mark: grade;
    hues: set of colour;
    letters: set of char;
    late: set of 70..90;
    seen: bitpacked array[1..11] of boolean;
    weights: array[1..2] of extended;
    count: comp;
    old: real48;
    nothing: record end;
    case kind: colour of
      red: (price: extended; quality: grade);
      green: (initial: char; inner: header);
      blue: ()
  end;
var
  items: file of item;
  one: item;
  i, k: longint;

procedure make(n: longint);
var k: longint;
begin
  fillchar(one, sizeof(one), 0);
  with one do
  begin
    name := 'item ' + chr(ord('0') + n);
    head.magic := 19778; head.size := -100000 * n; head.flag := 200 + n; head.ratio := n / 8;
    marks.urgent := odd(n); marks.level := n; marks.shift := n - 4; marks.hue := colour(n mod 3);
    mark := grade(n mod 3);
    hues := [colour(n mod 3), blue];
    letters := ['a'..chr(ord('a') + n), #250];
    late := [70 + n, 90];
    for k := 1 to 11 do seen[k] := k mod n = 0;
    weights[1] := n * 1.25; weights[2] := -n * 1e300;
    count := 5000000000 * n;
    old := n + 0.5;
    kind := colour(n mod 3);
    if kind = red then begin price := n / 4; quality := good end;
    if kind = green then begin initial := 'g'; inner := head end
  end
end;

begin
  assign(items, paramstr(2));
  if paramstr(1) = 'write' then
  begin
    rewrite(items);
    for i := 1 to 6 do begin make(i); write(items, one) end
  end
  else
  begin
    reset(items);
    while not eof(items) do
      with one do
      begin
        read(items, one);
        write(name, ' ', head.magic, ' ', head.size, ' ', head.flag, ' ', head.ratio:0:3, ' ');
        write(marks.urgent, ' ', marks.level, ' ', marks.shift, ' ', ord(marks.hue), ' ', ord(mark), ' ');
        for k := 0 to 2 do write(ord(colour(k) in hues));
        for k := 0 to 255 do if chr(k) in letters then write(' ', k);
        for k := 70 to 90 do if k in late then write(' ', k);
        write(' ');
        for k := 1 to 11 do write(ord(seen[k]));
        write(' ', weights[1]:0:2, ' ', weights[2] / 1e300:0:2, ' ', count:0:0, ' ', old:0:1);
        if kind = red then write(' ', price:0:2, ' ', ord(quality));
        if kind = green then write(' ', initial, ' ', inner.size);
        writeln
      end
  end;
  close(items)
end.
