{ setjmp and longjmp, and what `out` and `new` as a function do. }
{$mode objfpc}{$H+}
type link = ^longint;
var back: jmp_buf; tries: longint; kept: link; words: string; counts: array of longint;

procedure fail_with(code: longint);
var note: string;
begin
  note := 'failing with ' + chr(ord('0') + code);
  writeln(note);
  longjmp(back, code)
end;

procedure fresh(out text: string);
begin
  write('[', text, ']');
  text := text + 'new'
end;

begin
  tries := setjmp(back);
  if tries < 2 then fail_with(tries + 1);
  kept := new(link);
  kept^ := tries;
  words := 'old';
  fresh(words);
  writeln(words, kept^);
  dispose(kept);
  setlength(counts, 2);
  finalize(counts);
  writeln(length(counts))
end.
{ prints: failing with 1 }
{ prints: failing with 2 }
{ prints: []new2 }
{ prints: 0 }
