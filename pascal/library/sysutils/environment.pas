{ The program's surroundings: its environment, its switches and other programs. }
unit sysutils;
{$mode objfpc}{$H+}

interface

function getlastoserror: longint; external 'last_os_error';
function syserrormessage(code: longint): string; external 'os_error_text';
function getcurrentdir: string; external 'working_folder';
function getuserdir: string;
function getenvironmentvariable(name: anytext): string; external 'environment';
function getenvironmentstring(number: longint): string; external 'environment_entry';
function getenvironmentvariablecount: longint;
function findcmdlineswitch(const switch: string; const among: tsyscharset; ignorescase: boolean): boolean;
function findcmdlineswitch(const switch: string; ignorescase: boolean = false): boolean;
{ The words, each ended by a null, of a command line in which blanks divide and quotes join. }
function strata_words_of(const commandline: string): string;
{ These wait for the program, and give its exit code. }
function executeprocess(const path, commandline: string): longint;
function executeprocess(const path: string; const arguments: array of string): longint;
function applicationname: string;

implementation

function run_program(words: anytext): longint; external;

function getuserdir: string; begin result := includetrailingpathdelimiter(getenvironmentvariable('HOME')) end;

function getenvironmentvariablecount: longint;
begin
  result := 0;
  while getenvironmentstring(result + 1) <> '' do
    inc(result)
end;

function findcmdlineswitch(const switch: string; const among: tsyscharset; ignorescase: boolean): boolean;
var
  i: longint;
  argument: string;
begin
  result := false;
  for i := 1 to paramcount do
  begin
    argument := paramstr(i);
    if (argument <> '') and (argument[1] in among) then
      result := result or (copy(argument, 2) = switch) or ignorescase and sametext(copy(argument, 2), switch)
  end
end;

function findcmdlineswitch(const switch: string; ignorescase: boolean): boolean;
begin
  result := findcmdlineswitch(switch, ['-'], ignorescase)
end;

function strata_words_of(const commandline: string): string;
var
  each: char;
  quote: char = #0;
  is_open: boolean = false;
begin
  result := '';
  for each in commandline do
    if (quote = #0) and (each <= ' ') then
    begin
      result := result + stringofchar(#0, ord(is_open));
      is_open := false
    end
    else
    begin
      is_open := true;
      if each = quote then
        quote := #0
      else if (quote = #0) and (each in ['"', '''']) then
        quote := each
      else
        result := result + each
    end;
  result := result + stringofchar(#0, ord(is_open))
end;

function exit_code_of(const path, words: string): longint;
begin
  result := run_program(path + #0 + words);
  if result < 0 then
    strata_raise('cannot run ' + path + ': ' + syserrormessage(getlastoserror))
end;

function executeprocess(const path, commandline: string): longint;
begin
  result := exit_code_of(path, strata_words_of(commandline))
end;

function executeprocess(const path: string; const arguments: array of string): longint;
var
  each: string;
  words: string = '';
begin
  for each in arguments do
    words := words + each + #0;
  result := exit_code_of(path, words)
end;

function applicationname: string; begin result := changefileext(extractfilename(paramstr(0)), '') end;

end.
