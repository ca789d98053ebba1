{ Strings that end with a null. }
unit strings;
{$mode objfpc}{$H+}

interface

function strpas(characters: pchar): shortstring; overload;
function strlen(characters: pchar): int64; overload;

implementation

function strpas(characters: pchar): shortstring; begin result := characters end;
function strlen(characters: pchar): int64; begin result := length(characters) end;

end.
