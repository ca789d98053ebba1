{ The part of the unit `system` for files. }
unit system;

interface

var
  filemode: byte external;
  stdout, stderr: text external;

function ioresult: word; external;
procedure assign(var f: anyfile; name: anytext); external;
procedure reset(var f: anyfile; recordsize: longint = 128); external 'open_to_read';
procedure rewrite(var f: anyfile; recordsize: longint = 128); external 'open_to_write';
procedure append(var f: text); external;
procedure close(var f: anyfile); external 'close_file';
procedure flush(var f: text); external;
procedure erase(var f: anyfile); external;
procedure rename(var f: anyfile; name: anytext); external;
procedure seek(var f: anyfile; position: int64); external;
procedure truncate(var f: anyfile); external;
function filepos(var f: anyfile): int64; external;
function filesize(var f: anyfile): int64; external;
function eof(var f: anyfile): boolean; external 'is_at_end';
function eof(var f: text): boolean; external 'text_ends';
function eof: boolean;
function eoln(var f: text): boolean; external 'line_ends';
function eoln: boolean;
function seekeof(var f: text): boolean;
function seekeof: boolean;
function seekeoln(var f: text): boolean;
function seekeoln: boolean;
procedure settextbuf(var f: text; var buffer; bytes: int64 = 0);
procedure blockread(var f: anyfile; var target; count: int64); external 'read_all_records';
procedure blockread(var f: file; var target; count: int64; var done: int64);
procedure blockread(var f: file; var target; count: int64; var done: longint);
procedure blockread(var f: file; var target; count: int64; var done: word);
procedure blockread(var f: file; var target; count: int64; var done: smallint);
function blockwrite(var f: anyfile; const source; count: int64): int64; external 'write_records';
procedure blockwrite(var f: file; const source; count: int64; var done: int64);
procedure blockwrite(var f: file; const source; count: int64; var done: longint);
procedure blockwrite(var f: file; const source; count: int64; var done: word);
procedure blockwrite(var f: file; const source; count: int64; var done: smallint);

implementation

function peek(var f: text): int64; external;
function take_char(var f: text): char; external;
function read_records(var f: anyfile; var target; count: int64): int64; external;

function eof: boolean;
begin
  result := eof(input)
end;

function eoln: boolean;
begin
  result := eoln(input)
end;

function seekeof(var f: text): boolean;
begin
  while peek(f) in [9, 10, 13, 32] do
    take_char(f);
  result := eof(f)
end;

function seekeof: boolean;
begin
  result := seekeof(input)
end;

function seekeoln(var f: text): boolean;
begin
  while peek(f) in [9, 32] do
    take_char(f);
  result := eoln(f)
end;

function seekeoln: boolean;
begin
  result := seekeoln(input)
end;

{ Text is always buffered, so the program's own buffer goes unused. }
procedure settextbuf(var f: text; var buffer; bytes: int64);
begin
end;

procedure blockread(var f: file; var target; count: int64; var done: int64);
begin
  done := read_records(f, target, count)
end;

procedure blockread(var f: file; var target; count: int64; var done: longint);
begin
  done := read_records(f, target, count)
end;

procedure blockread(var f: file; var target; count: int64; var done: word);
begin
  done := read_records(f, target, count)
end;

procedure blockread(var f: file; var target; count: int64; var done: smallint);
begin
  done := read_records(f, target, count)
end;

procedure blockwrite(var f: file; const source; count: int64; var done: int64);
begin
  done := blockwrite(f, source, count)
end;

procedure blockwrite(var f: file; const source; count: int64; var done: longint);
begin
  done := blockwrite(f, source, count)
end;

procedure blockwrite(var f: file; const source; count: int64; var done: word);
begin
  done := blockwrite(f, source, count)
end;

procedure blockwrite(var f: file; const source; count: int64; var done: smallint);
begin
  done := blockwrite(f, source, count)
end;

end.
