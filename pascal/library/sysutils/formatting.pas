{ `format`, which runtime/numbers/format.c carries out. A list of numbers and strings in brackets goes straight
  there, and any other `array of const` is taken apart first. }
unit sysutils;
{$mode objfpc}{$H+}

interface

type
  { No argument has exactly this type, so the direct way wins where both would do. }
  strata_pattern = type string;

function format(pattern: anytext; values: anyvalues): string; external;
function format(pattern: anytext; values: anyvalues; const settings): string; external 'format_with';
function format(const pattern: strata_pattern; const values: array of const): string;
function format(const pattern: strata_pattern; const values: array of const; const settings: tformatsettings): string;
procedure fmtstr(var written: string; const pattern: string; const values: array of const);
function helper_format(const pattern: string; const values: array of const): string;

implementation

procedure gather_values(values: anyvalues); external;
procedure gather_address(address: pointer); external;
procedure gather_unprintable; external;
function format_gathered(pattern: anytext; const settings): string; external;

{ It computes no address, so that it can serve under every collector. }
function pointed_text(characters: pwidechar): unicodestring;
begin
  result := '';
  if (characters = nil) or (characters^ = #0) then
    exit;
  setlength(result, indexword(characters^, -1, 0));
  move(characters^, result[1], length(result) * sizeof(widechar))
end;

procedure gather_value(const value: tvarrec);
begin
  with value do
    case vtype of
      vtinteger: gather_values([vinteger]);
      vtint64: gather_values([vint64^]);
      vtqword: gather_values([vqword^]);
      vtextended: gather_values([vextended^]);
      vtcurrency: gather_values([vcurrency^]);
      vtchar: gather_values([vchar]);
      vtstring: gather_values([vstring^]);
      vtpchar: gather_values([vpchar]);
      vtansistring: gather_values([vansistring]);
      vtwidechar: gather_values([strata_narrow(vwidechar)]);
      vtpwidechar: gather_values([strata_narrow(pointed_text(vpwidechar))]);
      vtwidestring: gather_values([strata_narrow(vwidestring)]);
      vtunicodestring: gather_values([strata_narrow(vunicodestring)]);
      vtpointer: gather_address(vpointer)
    else
      gather_unprintable
    end
end;

function format(const pattern: strata_pattern; const values: array of const; const settings: tformatsettings): string;
var
  i: int64;
begin
  for i := 0 to high(values) do
    gather_value(values[i]);
  result := format_gathered(pattern, settings)
end;

function format(const pattern: strata_pattern; const values: array of const): string;
begin
  result := format(pattern, values, formatsettings)
end;

procedure fmtstr(var written: string; const pattern: string; const values: array of const);
begin
  written := format(pattern, values)
end;

function helper_format(const pattern: string; const values: array of const): string;
begin
  result := format(pattern, values)
end;

end.
