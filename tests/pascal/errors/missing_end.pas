program missing(output);
begin
  if true then
  begin
    writeln
end.                                      { rejected: expected ';' or 'end' }
