unit Receipts;
interface
procedure Print(amount: real);

implementation
const Width: byte = 8;
var Number: word;

procedure Print(amount: real);
begin
  inc(Number);
  writeln('no. ', Number, amount:Width:2)
end;

end.
