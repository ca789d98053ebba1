unit Tally;
interface
var
  count, sum: longint;
procedure Add(amount: longint);

implementation
procedure Add(amount: longint);
begin
  inc(count);
  sum := sum + amount
end;

begin
  sum := 100
end.
