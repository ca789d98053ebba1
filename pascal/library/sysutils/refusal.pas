{ The fault of every conversion from text. }
unit sysutils;
{$mode objfpc}{$H+}

interface

procedure strata_refuse(const given, wanted: string);

implementation

procedure strata_refuse(const given, wanted: string);
begin
  strata_raise('''' + given + ''' is not ' + wanted)
end;

end.
