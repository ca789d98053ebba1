{ Reals from text. Each routine takes its separators from `formatsettings`, unless it is given others. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function trystrtofloat(const numeral: string; out value: single; const settings: tformatsettings): boolean;
function trystrtofloat(const numeral: string; out value: double; const settings: tformatsettings): boolean;
function trystrtofloat(const numeral: string; out value: extended; const settings: tformatsettings): boolean;
function trystrtofloat(const numeral: string; out value: single): boolean;
function trystrtofloat(const numeral: string; out value: double): boolean;
function trystrtofloat(const numeral: string; out value: extended): boolean;
function strtofloat(const numeral: string; const settings: tformatsettings): extended;
function strtofloat(const numeral: string): extended;
function strtofloatdef(const numeral: string; default: extended; const settings: tformatsettings): extended;
function strtofloatdef(const numeral: string; default: extended): extended;
function texttofloat(numeral: pchar; out value: extended; const settings: tformatsettings): boolean;
function texttofloat(numeral: pchar; out value: extended): boolean;

implementation

{ Also false if the number is past `largest`, where the caller's type would overflow. }
function read_real(numeral: string; largest: extended; const settings: tformatsettings; out value: extended): boolean;
var
  point: int64;
begin
  value := 0;
  with settings do
  begin
    if (thousandseparator <> decimalseparator) and (pos(thousandseparator, numeral) > 0) or
       (decimalseparator <> '.') and (pos('.', numeral) > 0) then
      exit(false);
    point := pos(decimalseparator, numeral)
  end;
  if point > 0 then
    numeral[point] := '.';
  value := strata_val_real(trim(numeral));
  result := (strata_val_position = 0) and not ((abs(value) > largest) and (pos('INF', upcase(numeral)) = 0));
  if not result then
    value := 0
end;

function trystrtofloat(const numeral: string; out value: single; const settings: tformatsettings): boolean;
var
  wide: extended;
begin
  result := read_real(numeral, 3.4028235677e38, settings, wide);
  value := wide
end;

function trystrtofloat(const numeral: string; out value: double; const settings: tformatsettings): boolean;
var
  wide: extended;
begin
  result := read_real(numeral, 1.7976931348623158e308, settings, wide);
  value := wide
end;

function trystrtofloat(const numeral: string; out value: extended; const settings: tformatsettings): boolean;
begin
  result := read_real(numeral, 1.18973149535723176e4932, settings, value)
end;

function trystrtofloat(const numeral: string; out value: single): boolean;
begin
  result := trystrtofloat(numeral, value, formatsettings)
end;

function trystrtofloat(const numeral: string; out value: double): boolean;
begin
  result := trystrtofloat(numeral, value, formatsettings)
end;

function trystrtofloat(const numeral: string; out value: extended): boolean;
begin
  result := trystrtofloat(numeral, value, formatsettings)
end;

function strtofloat(const numeral: string; const settings: tformatsettings): extended;
begin
  if not trystrtofloat(numeral, result, settings) then
    strata_refuse(numeral, 'a real number')
end;

function strtofloat(const numeral: string): extended; begin result := strtofloat(numeral, formatsettings) end;

function strtofloatdef(const numeral: string; default: extended; const settings: tformatsettings): extended;
begin
  if not trystrtofloat(numeral, result, settings) then
    result := default
end;

function strtofloatdef(const numeral: string; default: extended): extended;
begin
  result := strtofloatdef(numeral, default, formatsettings)
end;

function texttofloat(numeral: pchar; out value: extended; const settings: tformatsettings): boolean;
begin
  result := trystrtofloat(numeral, value, settings)
end;

function texttofloat(numeral: pchar; out value: extended): boolean; begin result := trystrtofloat(numeral, value) end;

end.
