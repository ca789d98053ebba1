{ The program signals itself, and then becomes another. }
uses baseunix, unix;

var
  received: cint;
  words: array[0..2] of pchar = ('echo', 'end', nil);

procedure note(number: cint); cdecl;
begin
  received := number
end;

begin
  fpsignal(sigint, @note);
  writeln(fpkill(fpgetpid, sigint), ' ', received);
  writeln(fpexecvp('./none', @words[0]), ' ', fpgeterrno);
  flush(output);
  fpexecvp('echo', @words[0])
end.
