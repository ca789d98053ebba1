{ Two units, each with its own code and data. }
program Till;
uses Ledger, Receipts;
begin
  Post(4.5);
  Post(2.25);
  Print(Total)
end.
