unit Stack;
{$mode objfpc}{$H+}
interface
procedure Push(const name: string);
function Pop: string;
function Size: integer;

implementation
uses Counter;
var names: array of string;

procedure Push(const name: string); begin insert(name, names, length(names)); Bump end;
function Pop: string; begin result := names[high(names)]; setlength(names, high(names)) end;
function Size: integer; begin result := length(names) end;

initialization
  writeln('stack')
finalization
  writeln('done after ', count)
end.
