{ The routines of the unit `strings`, which sysutils has too. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function strcopy(target, source: pchar): pchar;
function strlcopy(target, source: pchar; limit: int64): pchar;
function strecopy(target, source: pchar): pchar;
function strpcopy(target: pchar; const whole: string): pchar;
function strplcopy(target: pchar; const whole: string; limit: int64): pchar;
function strmove(target, source: pchar; bytes: int64): pchar;
function strcat(target, source: pchar): pchar;
function strlcat(target, source: pchar; limit: int64): pchar;
function strend(whole: pchar): pchar;
function strcomp(one, other: pchar): int64;
function strlcomp(one, other: pchar; limit: int64): int64;
function stricomp(one, other: pchar): int64;
function strlicomp(one, other: pchar; limit: int64): int64;
function ansistrcomp(one, other: pchar): longint;
function ansistricomp(one, other: pchar): longint;
function strpos(whole, part: pchar): pchar;
function strscan(whole: pchar; character: char): pchar;
function strrscan(whole: pchar; character: char): pchar;
function strupper(whole: pchar): pchar;
function strlower(whole: pchar): pchar;
function stralloc(bytes: int64): pchar;
function strnew(whole: pchar): pchar;
procedure strdispose(whole: pchar);

implementation

function strcopy(target, source: pchar): pchar; begin result := strings.strcopy(target, source) end;

function strlcopy(target, source: pchar; limit: int64): pchar;
begin
  result := strings.strlcopy(target, source, limit)
end;

function strecopy(target, source: pchar): pchar; begin result := strings.strecopy(target, source) end;
function strpcopy(target: pchar; const whole: string): pchar; begin result := strings.strpcopy(target, whole) end;

function strplcopy(target: pchar; const whole: string; limit: int64): pchar;
begin
  result := strings.strpcopy(target, copy(whole, 1, limit))
end;

function strmove(target, source: pchar; bytes: int64): pchar;
begin
  result := strings.strmove(target, source, bytes)
end;

function strcat(target, source: pchar): pchar; begin result := strings.strcat(target, source) end;

function strlcat(target, source: pchar; limit: int64): pchar;
begin
  result := strings.strlcat(target, source, limit)
end;

function strend(whole: pchar): pchar; begin result := strings.strend(whole) end;
function strcomp(one, other: pchar): int64; begin result := strings.strcomp(one, other) end;
function strlcomp(one, other: pchar; limit: int64): int64; begin result := strings.strlcomp(one, other, limit) end;
function stricomp(one, other: pchar): int64; begin result := strings.stricomp(one, other) end;
function strlicomp(one, other: pchar; limit: int64): int64; begin result := strings.strlicomp(one, other, limit) end;
function ansistrcomp(one, other: pchar): longint; begin result := ansicomparestr(one, other) end;
function ansistricomp(one, other: pchar): longint; begin result := ansicomparetext(one, other) end;
function strpos(whole, part: pchar): pchar; begin result := strings.strpos(whole, part) end;
function strscan(whole: pchar; character: char): pchar; begin result := strings.strscan(whole, character) end;
function strrscan(whole: pchar; character: char): pchar; begin result := strings.strrscan(whole, character) end;
function strupper(whole: pchar): pchar; begin result := strings.strupper(whole) end;
function strlower(whole: pchar): pchar; begin result := strings.strlower(whole) end;
function stralloc(bytes: int64): pchar; begin result := strings.stralloc(bytes) end;
function strnew(whole: pchar): pchar; begin result := strings.strnew(whole) end;
procedure strdispose(whole: pchar); begin strings.strdispose(whole) end;

end.
