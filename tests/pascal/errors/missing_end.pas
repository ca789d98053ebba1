program missing(output);
begin
  if true then
  begin                                   { rejected: this 'begin' has no 'end' }
    writeln
end.
