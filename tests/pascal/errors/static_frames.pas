{ options: --frames=static } { options: --frames=sequential }
program cycle(output);
procedure apply(procedure p);
begin p end;                           { rejected: the cycle apply -> again -> apply }
procedure again; begin apply(again) end;
begin again end.
