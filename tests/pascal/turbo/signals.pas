{ A handler runs while the program loops. }
{ options: --heap=pages }
{ options: --heap=copying --frames=stack }
uses baseunix;
var count: longint;

procedure note(number: cint); cdecl;
begin
  count := count + number
end;

begin
  fpsignal(sigusr1, @note);
  fpkill(fpgetpid, sigusr1);
  repeat until count <> 0;
  fpsignal(sigusr1, signalhandler(sig_ign));
  fpkill(fpgetpid, sigusr1);
  writeln(count)
end.
{ prints: 10 }
