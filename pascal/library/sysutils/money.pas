{ `currency` to and from text. Each routine takes its separators from `formatsettings`, unless it is given others. }
unit sysutils;
{$mode objfpc}{$H+}

interface

const
  mincurrency: currency = -922337203685477.5807;
  maxcurrency: currency = 922337203685477.5807;

function currtostrf(value: currency; style: tfloatformat; places: longint; const settings: tformatsettings): string;
function currtostrf(value: currency; style: tfloatformat; places: longint): string;
function currtostr(value: currency; const settings: tformatsettings): string;
function currtostr(value: currency): string;
function formatcurr(const picture: string; value: currency; const settings: tformatsettings): string;
function formatcurr(const picture: string; value: currency): string;
function tryfloattocurr(value: extended; var amount: currency): boolean;
function floattocurr(value: extended): currency;
function trystrtocurr(const numeral: string; out value: currency; const settings: tformatsettings): boolean;
function trystrtocurr(const numeral: string; out value: currency): boolean;
function strtocurr(const numeral: string; const settings: tformatsettings): currency;
function strtocurr(const numeral: string): currency;
function strtocurrdef(const numeral: string; default: currency): currency;

implementation

function currtostrf(value: currency; style: tfloatformat; places: longint; const settings: tformatsettings): string;
begin
  result := floattostrf(value, style, 19, places, settings)
end;

function currtostrf(value: currency; style: tfloatformat; places: longint): string;
begin
  result := currtostrf(value, style, places, formatsettings)
end;

function currtostr(value: currency; const settings: tformatsettings): string;
begin
  result := currtostrf(value, ffgeneral, 0, settings)
end;

function currtostr(value: currency): string; begin result := currtostr(value, formatsettings) end;

function formatcurr(const picture: string; value: currency; const settings: tformatsettings): string;
begin
  result := formatfloat(picture, value, settings)
end;

function formatcurr(const picture: string; value: currency): string; begin result := formatfloat(picture, value) end;

function tryfloattocurr(value: extended; var amount: currency): boolean;
begin
  result := abs(value) <= 922337203685477.5807;
  if result then
    amount := value
end;

function floattocurr(value: extended): currency;
begin
  if not tryfloattocurr(value, result) then
    strata_raise(format('%g does not fit in a currency', [value]))
end;

function trystrtocurr(const numeral: string; out value: currency; const settings: tformatsettings): boolean;
var
  wide: extended;
begin
  value := 0;
  result := trystrtofloat(numeral, wide, settings) and tryfloattocurr(wide, value)
end;

function trystrtocurr(const numeral: string; out value: currency): boolean;
begin
  result := trystrtocurr(numeral, value, formatsettings)
end;

function strtocurr(const numeral: string; const settings: tformatsettings): currency;
begin
  if not trystrtocurr(numeral, result, settings) then
    strata_refuse(numeral, 'a number that fits in a currency')
end;

function strtocurr(const numeral: string): currency; begin result := strtocurr(numeral, formatsettings) end;

function strtocurrdef(const numeral: string; default: currency): currency;
begin
  if not trystrtocurr(numeral, result) then
    result := default
end;

end.
