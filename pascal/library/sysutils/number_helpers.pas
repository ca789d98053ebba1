{ The type helpers of numbers: the compiler turns `value.name(...)` into `helper_name(value, ...)`. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function helper_tostring(value: int64): string;
function helper_tostring(value: qword): string;
function helper_tostring(value: single): string;
function helper_tostring(value: double): string;
function helper_tostring(value: extended): string;
function helper_tostring(value: double; style: tfloatformat; precision, places: longint): string;
function helper_tostring(value: extended; style: tfloatformat; precision, places: longint): string;
function helper_tohexstring(value: byte): string;
function helper_tohexstring(value: word): string;
function helper_tohexstring(value: shortint): string;
function helper_tohexstring(value: smallint): string;
function helper_tohexstring(value: longint): string;
function helper_tohexstring(value: longword): string;
function helper_tohexstring(value: int64): string;
function helper_tohexstring(value: qword): string;
function helper_tohexstring(value: longint; width: longint): string;
function helper_tohexstring(value: int64; width: longint): string;
function helper_tointeger(const digits: string): longint;
function helper_toint64(const digits: string): int64;
function helper_tosingle(const numeral: string): single;
function helper_todouble(const numeral: string): double;
function helper_todouble(value: int64): double;
function helper_toextended(const numeral: string): extended;
function helper_toboolean(const truth: string): boolean;
function helper_toboolean(value: int64): boolean;

implementation

function helper_tostring(value: int64): string; begin result := inttostr(value) end;
function helper_tostring(value: qword): string; begin result := inttostr(value) end;
function helper_tostring(value: single): string; begin result := floattostr(value) end;
function helper_tostring(value: double): string; begin result := floattostr(value) end;
function helper_tostring(value: extended): string; begin result := floattostr(value) end;

function helper_tostring(value: double; style: tfloatformat; precision, places: longint): string;
begin
  result := floattostrf(value, style, precision, places)
end;

function helper_tostring(value: extended; style: tfloatformat; precision, places: longint): string;
begin
  result := floattostrf(value, style, precision, places)
end;

function helper_tohexstring(value: byte): string; begin result := inttohex(value) end;
function helper_tohexstring(value: word): string; begin result := inttohex(value) end;
function helper_tohexstring(value: shortint): string; begin result := inttohex(value) end;
function helper_tohexstring(value: smallint): string; begin result := inttohex(value) end;
function helper_tohexstring(value: longint): string; begin result := inttohex(value) end;
function helper_tohexstring(value: longword): string; begin result := inttohex(value) end;
function helper_tohexstring(value: int64): string; begin result := inttohex(value) end;
function helper_tohexstring(value: qword): string; begin result := inttohex(value) end;
function helper_tohexstring(value: longint; width: longint): string; begin result := inttohex(value, width) end;
function helper_tohexstring(value: int64; width: longint): string; begin result := inttohex(value, width) end;
function helper_tointeger(const digits: string): longint; begin result := strtoint(digits) end;
function helper_toint64(const digits: string): int64; begin result := strtoint64(digits) end;

function helper_tosingle(const numeral: string): single;
begin
  if not trystrtofloat(numeral, result) then
    strata_refuse(numeral, 'a number that fits in a single')
end;

function helper_todouble(const numeral: string): double;
begin
  if not trystrtofloat(numeral, result) then
    strata_refuse(numeral, 'a number that fits in a double')
end;

function helper_todouble(value: int64): double; begin result := value end;
function helper_toextended(const numeral: string): extended; begin result := strtofloat(numeral) end;
function helper_toboolean(const truth: string): boolean; begin result := strtobool(truth) end;
function helper_toboolean(value: int64): boolean; begin result := value <> 0 end;

end.
