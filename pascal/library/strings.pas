{ Strings that end with a null. }
unit strings;
{$mode objfpc}

interface

function strcopy(target, source: pchar): pchar;
function strpcopy(target: pchar; const source: ansistring): pchar;
function strcat(target, source: pchar): pchar;
function strend(characters: pchar): pchar;
function strcomp(one, other: pchar): int64;
function strpos(characters, wanted: pchar): pchar;
function strnew(characters: pchar): pchar;
procedure strdispose(characters: pchar);

implementation

function strcopy(target, source: pchar): pchar;
begin
  move(source^, target^, length(source) + 1);
  result := target
end;

function strpcopy(target: pchar; const source: ansistring): pchar;
var
  i: int64;
begin
  for i := 1 to length(source) do
    target[i - 1] := source[i];
  target[length(source)] := #0;
  result := target
end;

function strend(characters: pchar): pchar;
begin
  result := characters + length(characters)
end;

function strcat(target, source: pchar): pchar;
begin
  strcopy(strend(target), source);
  result := target
end;

function strcomp(one, other: pchar): int64;
begin
  while (one^ = other^) and (one^ <> #0) do
  begin
    inc(one);
    inc(other)
  end;
  result := ord(one^) - ord(other^)
end;

function strpos(characters, wanted: pchar): pchar;
begin
  if pos(wanted, characters) = 0 then
    exit(nil);
  result := characters + pos(wanted, characters) - 1
end;

function strnew(characters: pchar): pchar;
begin
  result := strcopy(getmem(length(characters) + 1), characters)
end;

procedure strdispose(characters: pchar);
begin
  freemem(characters)
end;

end.
