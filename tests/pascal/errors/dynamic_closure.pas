{ options: --scope=dynamic }
program refused(output);
var c: reference to procedure;
procedure p; begin end;
begin c := @p end.                     { rejected: --scope=dynamic allows no closures or tasks }
