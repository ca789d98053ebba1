{ Give the access links the first time that line 9 is about to run; then the display, and the
  entry that each record has saved. Which declaration does each name stand for there? }
program links(output);
var total: integer;

procedure ledger(rate: integer);
  procedure post(amount: integer);
  begin
    total := total + rate * amount
  end;

  procedure split(amount: integer);
  var total: integer;
    procedure half;
    begin
      split(amount div 2)
    end;
  begin
    total := amount;
    if total > 4 then half else post(total)
  end;
begin
  split(8)
end;

begin
  total := 0;
  ledger(3);
  writeln(total:1)
end.
