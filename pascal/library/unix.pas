{ Becoming another program. }
unit unix;

interface

{ `arguments` ends with nil. This comes back only on failure, with -1. }
function fpexecvp(const path: ansistring; arguments: ppchar): longint;

implementation

function become_program(words: anytext): longint; external;

function fpexecvp(const path: ansistring; arguments: ppchar): longint;
var
  words: ansistring;
begin
  words := path + #0;
  while arguments^ <> nil do
  begin
    words := words + arguments^ + #0;
    inc(arguments)
  end;
  result := become_program(words)
end;

end.
