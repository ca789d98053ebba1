{ Integers as text. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function inttostr(value: int64): string;
function inttostr(value: qword): string;
function uinttostr(value: qword): string;
function inttohex(value: longint; width: longint): string;
function inttohex(value: int64; width: longint): string;
function inttohex(value: qword; width: longint): string;
function inttohex(value: shortint): string;
function inttohex(value: byte): string;
function inttohex(value: smallint): string;
function inttohex(value: word): string;
function inttohex(value: longint): string;
function inttohex(value: longword): string;
function inttohex(value: int64): string;
function inttohex(value: qword): string;

function trystrtoint(const digits: string; out value: longint): boolean;
function trystrtoint64(const digits: string; out value: int64): boolean;
function trystrtodword(const digits: string; out value: longword): boolean;
function trystrtoqword(const digits: string; out value: qword): boolean;
function trystrtouint(const digits: string; out value: longword): boolean;
function trystrtouint64(const digits: string; out value: qword): boolean;
function strtoint(const digits: string): longint;
function strtoint64(const digits: string): int64;
function strtodword(const digits: string): longword;
function strtoqword(const digits: string): qword;
function strtouint(const digits: string): longword;
function strtouint64(const digits: string): qword;
function strtointdef(const digits: string; default: longint): longint;
function strtoint64def(const digits: string; default: int64): int64;
function strtodworddef(const digits: string; default: longword): longword;
function strtoqworddef(const digits: string; default: qword): qword;
function strtouintdef(const digits: string; default: longword): longword;
function strtouint64def(const digits: string; default: qword): qword;

implementation

function inttostr(value: int64): string; begin str(value, result) end;
function inttostr(value: qword): string; begin str(value, result) end;
function uinttostr(value: qword): string; begin str(value, result) end;

function inttohex(value: qword; width: longint): string;
var
  digits: longint;
begin
  if (width < 1) or (width > 16) then
    exit(format('%.*x', [width, value]));
  digits := width;
  while (digits < 16) and (value shr (4 * digits) <> 0) do
    inc(digits);
  result := hexstr(value, digits)
end;

function inttohex(value: longint; width: longint): string; begin result := inttohex(qword(longword(value)), width) end;
function inttohex(value: int64; width: longint): string; begin result := inttohex(qword(value), width) end;
function inttohex(value: shortint): string; begin result := inttohex(value, 2) end;
function inttohex(value: byte): string; begin result := hexstr(value, 2) end;
function inttohex(value: smallint): string; begin result := inttohex(value, 4) end;
function inttohex(value: word): string; begin result := hexstr(value, 4) end;
function inttohex(value: longint): string; begin result := hexstr(value, 8) end;
function inttohex(value: longword): string; begin result := hexstr(value, 8) end;
function inttohex(value: int64): string; begin result := hexstr(value, 16) end;
function inttohex(value: qword): string; begin result := hexstr(value, 16) end;

function trystrtoint(const digits: string; out value: longint): boolean;
begin
  value := strata_val_within(digits, low(value), high(value));
  result := strata_val_position = 0
end;

function trystrtoint64(const digits: string; out value: int64): boolean;
begin
  val(digits, value);
  result := strata_val_position = 0
end;

function trystrtodword(const digits: string; out value: longword): boolean;
begin
  value := strata_val_within(digits, low(value), high(value));
  result := strata_val_position = 0
end;

function trystrtoqword(const digits: string; out value: qword): boolean;
begin
  val(digits, value);
  result := strata_val_position = 0
end;

function trystrtouint(const digits: string; out value: longword): boolean;
begin
  result := trystrtodword(digits, value)
end;

function trystrtouint64(const digits: string; out value: qword): boolean;
begin
  result := trystrtoqword(digits, value)
end;

function strtoint(const digits: string): longint;
begin
  if not trystrtoint(digits, result) then
    strata_refuse(digits, 'an integer that fits in a longint')
end;

function strtoint64(const digits: string): int64;
begin
  if not trystrtoint64(digits, result) then
    strata_refuse(digits, 'an integer that fits in an int64')
end;

function strtodword(const digits: string): longword;
begin
  if not trystrtodword(digits, result) then
    strata_refuse(digits, 'an integer that fits in a longword')
end;

function strtoqword(const digits: string): qword;
begin
  if not trystrtoqword(digits, result) then
    strata_refuse(digits, 'an integer that fits in a qword')
end;

function strtouint(const digits: string): longword; begin result := strtodword(digits) end;
function strtouint64(const digits: string): qword; begin result := strtoqword(digits) end;

function strtointdef(const digits: string; default: longint): longint;
begin
  if not trystrtoint(digits, result) then
    result := default
end;

function strtoint64def(const digits: string; default: int64): int64;
begin
  if not trystrtoint64(digits, result) then
    result := default
end;

function strtodworddef(const digits: string; default: longword): longword;
begin
  if not trystrtodword(digits, result) then
    result := default
end;

function strtoqworddef(const digits: string; default: qword): qword;
begin
  if not trystrtoqword(digits, result) then
    result := default
end;

function strtouintdef(const digits: string; default: longword): longword;
begin
  result := strtodworddef(digits, default)
end;

function strtouint64def(const digits: string; default: qword): qword;
begin
  result := strtoqworddef(digits, default)
end;

end.
