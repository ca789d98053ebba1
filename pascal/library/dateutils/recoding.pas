{ A moment with some of its parts replaced. }
unit dateutils;
{$mode objfpc}{$H+}

interface

function recodedatetime(moment: tdatetime; year, month, day, hour, minute, second, millisecond: word): tdatetime;
function recodedate(moment: tdatetime; year, month, day: word): tdatetime;
function recodetime(moment: tdatetime; hour, minute, second, millisecond: word): tdatetime;
function recodeyear(moment: tdatetime; year: word): tdatetime;
function recodemonth(moment: tdatetime; month: word): tdatetime;
function recodeday(moment: tdatetime; day: word): tdatetime;
function recodehour(moment: tdatetime; hour: word): tdatetime;
function recodeminute(moment: tdatetime; minute: word): tdatetime;
function recodesecond(moment: tdatetime; second: word): tdatetime;
function recodemillisecond(moment: tdatetime; millisecond: word): tdatetime;

implementation

const
  as_it_is = recodeleavefieldasis;

function recoded(moment: tdatetime; part: longint; wanted: word): word;
begin
  if wanted = as_it_is then
    exit(strata_moment_part(moment, part));
  result := wanted
end;

function recodedatetime(moment: tdatetime; year, month, day, hour, minute, second, millisecond: word): tdatetime;
begin
  result := encodedatetime(recoded(moment, 0, year), recoded(moment, 1, month), recoded(moment, 2, day),
                           recoded(moment, 3, hour), recoded(moment, 4, minute), recoded(moment, 5, second),
                           recoded(moment, 6, millisecond))
end;

function recodedate(moment: tdatetime; year, month, day: word): tdatetime;
begin
  result := recodedatetime(moment, year, month, day, as_it_is, as_it_is, as_it_is, as_it_is)
end;

function recodetime(moment: tdatetime; hour, minute, second, millisecond: word): tdatetime;
begin
  result := recodedatetime(moment, as_it_is, as_it_is, as_it_is, hour, minute, second, millisecond)
end;

function recodeyear(moment: tdatetime; year: word): tdatetime;
begin
  result := recodedate(moment, year, as_it_is, as_it_is)
end;

function recodemonth(moment: tdatetime; month: word): tdatetime;
begin
  result := recodedate(moment, as_it_is, month, as_it_is)
end;

function recodeday(moment: tdatetime; day: word): tdatetime;
begin
  result := recodedate(moment, as_it_is, as_it_is, day)
end;

function recodehour(moment: tdatetime; hour: word): tdatetime;
begin
  result := recodetime(moment, hour, as_it_is, as_it_is, as_it_is)
end;

function recodeminute(moment: tdatetime; minute: word): tdatetime;
begin
  result := recodetime(moment, as_it_is, minute, as_it_is, as_it_is)
end;

function recodesecond(moment: tdatetime; second: word): tdatetime;
begin
  result := recodetime(moment, as_it_is, as_it_is, second, as_it_is)
end;

function recodemillisecond(moment: tdatetime; millisecond: word): tdatetime;
begin
  result := recodetime(moment, as_it_is, as_it_is, as_it_is, millisecond)
end;

end.
