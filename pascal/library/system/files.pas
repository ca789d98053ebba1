{ The part of the unit `system` for files. Each routine that can fail is external, so that the
  switch $I at the program's own call decides how. }
unit system;

interface

var
  filemode: byte external;
  inoutres: word external;
  stdout, stderr, erroutput: text external;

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
function eof: boolean; external 'input_ends';
function eoln(var f: text): boolean; external 'line_ends';
function eoln: boolean; external 'input_line_ends';
function seekeof(var f: text): boolean; external;
function seekeof: boolean; external 'input_seekeof';
function seekeoln(var f: text): boolean; external;
function seekeoln: boolean; external 'input_seekeoln';
procedure settextlineending(var f: text; ending: anytext); external;

{ For the compiler }
procedure strata_writestr(var f: text); external 'write_to_string';
function strata_written(var f: text): ansistring; external 'written_string';
procedure strata_readstr(var f: text; source: anytext); external 'read_from_string';
function strata_val_name(source, names: anytext): int64; external 'val_name';
function strata_name_position: int64; external 'name_position';

implementation

end.
