{ Reals as text. Each routine takes its separators from `formatsettings`, unless it is given others. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function strata_float_text(value: extended; significant: longint; style: tfloatformat; precision, places: longint;
    const settings): string; external 'float_text';
function floattostrf(value: single; style: tfloatformat; precision, places: longint;
    const settings: tformatsettings): string;
function floattostrf(value: double; style: tfloatformat; precision, places: longint;
    const settings: tformatsettings): string;
function floattostrf(value: extended; style: tfloatformat; precision, places: longint;
    const settings: tformatsettings): string;
function floattostrf(value: int64; style: tfloatformat; precision, places: longint;
    const settings: tformatsettings): string;
function floattostrf(value: single; style: tfloatformat; precision, places: longint): string;
function floattostrf(value: double; style: tfloatformat; precision, places: longint): string;
function floattostrf(value: extended; style: tfloatformat; precision, places: longint): string;
function floattostrf(value: int64; style: tfloatformat; precision, places: longint): string;
function floattostr(value: single; const settings: tformatsettings): string;
function floattostr(value: double; const settings: tformatsettings): string;
function floattostr(value: extended; const settings: tformatsettings): string;
function floattostr(value: single): string;
function floattostr(value: double): string;
function floattostr(value: extended): string;
function formatfloat(const picture: string; value: extended; const settings: tformatsettings): string;
function formatfloat(const picture: string; value: extended): string;
function floattostrf(value: currency; style: tfloatformat; precision, places: longint;
    const settings: tformatsettings): string;
function floattostrf(value: currency; style: tfloatformat; precision, places: longint): string;
function floattostr(value: currency; const settings: tformatsettings): string;
function floattostr(value: currency): string;
function floattostr(value: int64): string;

implementation

function float_pattern(pattern: anytext; value: extended; const settings): string; external;

const
  { The decimal digits of each type }
  single_digits = 10;
  double_digits = 17;
  currency_digits = 19;
  extended_digits = 21;
  general_precision = 15;

function floattostrf(value: single; style: tfloatformat; precision, places: longint;
    const settings: tformatsettings): string;
begin
  result := strata_float_text(value, single_digits, style, precision, places, settings)
end;

function floattostrf(value: double; style: tfloatformat; precision, places: longint;
    const settings: tformatsettings): string;
begin
  result := strata_float_text(value, double_digits, style, precision, places, settings)
end;

function floattostrf(value: extended; style: tfloatformat; precision, places: longint;
    const settings: tformatsettings): string;
begin
  result := strata_float_text(value, extended_digits, style, precision, places, settings)
end;

function floattostrf(value: int64; style: tfloatformat; precision, places: longint;
    const settings: tformatsettings): string;
begin
  result := strata_float_text(value, extended_digits, style, precision, places, settings)
end;

function floattostrf(value: single; style: tfloatformat; precision, places: longint): string;
begin
  result := floattostrf(value, style, precision, places, formatsettings)
end;

function floattostrf(value: double; style: tfloatformat; precision, places: longint): string;
begin
  result := floattostrf(value, style, precision, places, formatsettings)
end;

function floattostrf(value: extended; style: tfloatformat; precision, places: longint): string;
begin
  result := floattostrf(value, style, precision, places, formatsettings)
end;

function floattostrf(value: int64; style: tfloatformat; precision, places: longint): string;
begin
  result := floattostrf(value, style, precision, places, formatsettings)
end;

function floattostr(value: single; const settings: tformatsettings): string;
begin
  result := floattostrf(value, ffgeneral, general_precision, 0, settings)
end;

function floattostr(value: double; const settings: tformatsettings): string;
begin
  result := floattostrf(value, ffgeneral, general_precision, 0, settings)
end;

function floattostr(value: extended; const settings: tformatsettings): string;
begin
  result := floattostrf(value, ffgeneral, general_precision, 0, settings)
end;

function floattostr(value: single): string; begin result := floattostr(value, formatsettings) end;
function floattostr(value: double): string; begin result := floattostr(value, formatsettings) end;
function floattostr(value: extended): string; begin result := floattostr(value, formatsettings) end;

function formatfloat(const picture: string; value: extended; const settings: tformatsettings): string;
begin
  result := float_pattern(picture, value, settings)
end;

function formatfloat(const picture: string; value: extended): string;
begin
  result := float_pattern(picture, value, formatsettings)
end;

function floattostrf(value: currency; style: tfloatformat; precision, places: longint;
    const settings: tformatsettings): string;
begin
  result := strata_float_text(value, currency_digits, style, precision, places, settings)
end;

function floattostrf(value: currency; style: tfloatformat; precision, places: longint): string;
begin
  result := floattostrf(value, style, precision, places, formatsettings)
end;

function floattostr(value: currency; const settings: tformatsettings): string;
begin
  result := floattostrf(value, ffgeneral, general_precision, 0, settings)
end;

function floattostr(value: currency): string; begin result := floattostr(value, formatsettings) end;
function floattostr(value: int64): string; begin result := floattostrf(value, ffgeneral, general_precision, 0) end;

end.
