{ What mode iso changes in the routines on files. }
unit iso7185;

interface

procedure reset(var f: anyfile; recordsize: longint = 128); external 'open_to_read';
procedure reset(var f: anyfile; name: anytext); external 'reset_named';
procedure rewrite(var f: anyfile; recordsize: longint = 128); external 'open_to_write';
procedure rewrite(var f: anyfile; name: anytext); external 'rewrite_named';
function eof(var f: anyfile): boolean; external 'is_at_end';
function eof(var f: text): boolean; external 'iso_text_ends';
function eof: boolean; external 'input_ends';

implementation

end.
