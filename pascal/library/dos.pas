{ The clock and the environment, as Turbo Pascal has them. }
unit dos;

interface

procedure getdate(var year, month, day, weekday: word);
procedure gettime(var hour, minute, second, hundredth: word);
function getenv(name: anytext): string; external 'environment';

implementation

uses
  sysutils;

procedure getdate(var year, month, day, weekday: word);
begin
  decodedate(date, year, month, day);
  weekday := dayofweek(date) - 1
end;

procedure gettime(var hour, minute, second, hundredth: word);
begin
  decodetime(time, hour, minute, second, hundredth);
  hundredth := hundredth div 10
end;

end.
