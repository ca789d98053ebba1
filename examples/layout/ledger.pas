unit Ledger;
interface
var
  Open: boolean;
  Total: real;
  Entries: longint;
procedure Post(amount: real);

implementation

procedure Post(amount: real);
begin
  Total := Total + amount;
  inc(Entries)
end;

begin
  Open := true
end.
