{ The part of the unit `system` for counters that threads share. A program has one thread, so each is plain. }
unit system;

interface

function interlockedexchange(var target: longint; value: longint): longint;
function interlockedexchangeadd(var target: longint; value: longint): longint;
function interlockedcompareexchange(var target: longint; value, expected: longint): longint;
function interlockedincrement(var target: longint): longint;
function interlockeddecrement(var target: longint): longint;
function interlockedexchange64(var target: int64; value: int64): int64;
function interlockedexchangeadd64(var target: int64; value: int64): int64;
function interlockedcompareexchange64(var target: int64; value, expected: int64): int64;
function interlockedincrement64(var target: int64): int64;
function interlockeddecrement64(var target: int64): int64;

implementation

{$push}{$Q-}{$R-}

function interlockedexchange(var target: longint; value: longint): longint;
begin
  result := target;
  target := value
end;

function interlockedexchangeadd(var target: longint; value: longint): longint;
begin
  result := interlockedexchange(target, target + value)
end;

function interlockedcompareexchange(var target: longint; value, expected: longint): longint;
begin
  result := target;
  if target = expected then
    target := value
end;

function interlockedincrement(var target: longint): longint;
begin
  inc(target);
  result := target
end;

function interlockeddecrement(var target: longint): longint;
begin
  dec(target);
  result := target
end;

function interlockedexchange64(var target: int64; value: int64): int64;
begin
  result := target;
  target := value
end;

function interlockedexchangeadd64(var target: int64; value: int64): int64;
begin
  result := interlockedexchange64(target, target + value)
end;

function interlockedcompareexchange64(var target: int64; value, expected: int64): int64;
begin
  result := target;
  if target = expected then
    target := value
end;

function interlockedincrement64(var target: int64): int64;
begin
  inc(target);
  result := target
end;

function interlockeddecrement64(var target: int64): int64;
begin
  dec(target);
  result := target
end;

{$pop}

end.
