{ Replacing, quoting and wrapping text. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function stringreplace(const whole, part, replacement: string; flags: treplaceflags; out replaced: longint): string;
function stringreplace(const whole, part, replacement: string; flags: treplaceflags): string;
function ansiquotedstr(const whole: string; quote: char): string;
function quotedstr(const whole: string): string;
function ansidequotedstr(const quoted: string; quote: char): string;
function ansiextractquotedstr(var quoted: pchar; quote: char): string;
function adjustlinebreaks(const lines: string; style: ttextlinebreakstyle = tlbslf): string;
function isvalidident(const identifier: string; allowdots: boolean = false; strictdots: boolean = false): boolean;
function wraptext(const prose, ending: string; const among: tsyscharset; width: longint): string;
function wraptext(const prose: string; width: longint): string;

implementation

function stringreplace(const whole, part, replacement: string; flags: treplaceflags; out replaced: longint): string;
var
  searched, wanted: string;
  first, found: int64;
begin
  searched := whole;
  wanted := part;
  if rfignorecase in flags then
  begin
    searched := upcase(whole);
    wanted := upcase(part)
  end;
  result := '';
  replaced := 0;
  first := 1;
  repeat
    found := pos(wanted, searched, first);
    if found = 0 then
      break;
    result := result + copy(whole, first, found - first) + replacement;
    inc(replaced);
    first := found + length(part)
  until not (rfreplaceall in flags);
  result := result + copy(whole, first)
end;

function stringreplace(const whole, part, replacement: string; flags: treplaceflags): string;
var
  replaced: longint;
begin
  result := stringreplace(whole, part, replacement, flags, replaced)
end;

function ansiquotedstr(const whole: string; quote: char): string;
begin
  result := quote + stringreplace(whole, quote, quote + quote, [rfreplaceall]) + quote
end;

function quotedstr(const whole: string): string; begin result := ansiquotedstr(whole, '''') end;

{ `used` counts the characters up to the closing quote. A text that opens no quote is kept whole. }
function dequoted(const quoted: string; quote: char; out used: int64): string;
begin
  used := 0;
  if copy(quoted, 1, 1) <> quote then
    exit(quoted);
  result := '';
  used := 1;
  while used < length(quoted) do
  begin
    inc(used);
    if quoted[used] = quote then
    begin
      if copy(quoted, used + 1, 1) <> quote then
        break;
      inc(used)
    end;
    result := result + quoted[used]
  end
end;

function ansidequotedstr(const quoted: string; quote: char): string;
var
  used: int64;
begin
  result := dequoted(quoted, quote, used)
end;

function ansiextractquotedstr(var quoted: pchar; quote: char): string;
var
  used: int64;
begin
  result := dequoted(quoted, quote, used);
  inc(quoted, used)
end;

function adjustlinebreaks(const lines: string; style: ttextlinebreakstyle): string;
begin
  result := stringreplace(stringreplace(lines, #13#10, #10, [rfreplaceall]), #13, #10, [rfreplaceall]);
  if style <> tlbslf then
    result := stringreplace(result, #10, copy(#13#10, 1, 1 + ord(style = tlbscrlf)), [rfreplaceall])
end;

function isvalidident(const identifier: string; allowdots: boolean; strictdots: boolean): boolean;
var
  each: char;
  starts: boolean = true;
begin
  for each in identifier do
    if (each = '.') and allowdots and not starts then
      starts := strictdots
    else if (each in ['a'..'z', 'A'..'Z', '_']) or (each in ['0'..'9']) and not starts then
      starts := false
    else
      exit(false);
  result := not starts
end;

{ A line ends at the first of `among` from the column `width` on, unless that lies in quotes. }
function wraptext(const prose, ending: string; const among: tsyscharset; width: longint): string;
var
  first, next: int64;
  quote: char = #0;
begin
  result := '';
  first := 1;
  next := 1;
  while next <= length(prose) do
  begin
    if prose[next] = quote then
      quote := #0
    else if (quote = #0) and (prose[next] in ['''', '"']) then
      quote := prose[next];
    if (quote = #0) and (ending <> '') and (copy(prose, next, length(ending)) = ending) then
    begin
      inc(next, length(ending));
      result := result + copy(prose, first, next - first);
      first := next;
      continue
    end;
    inc(next);
    if (quote = #0) and (next - first >= width) and (prose[next - 1] in among) and (next <= length(prose)) then
    begin
      result := result + copy(prose, first, next - first) + ending;
      first := next
    end
  end;
  result := result + copy(prose, first)
end;

function wraptext(const prose: string; width: longint): string;
begin
  result := wraptext(prose, lineending, [' ', '-', #9], width)
end;

end.
