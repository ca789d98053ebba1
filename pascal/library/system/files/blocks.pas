{ The part of the unit `system` that moves blocks of a file's records. }
unit system;

interface

procedure blockread(var f: anyfile; var target; count: int64); external 'read_all_records';
procedure blockread(var f: anyfile; var target; count: int64; var done: int64); external 'read_64';
procedure blockread(var f: anyfile; var target; count: int64; var done: qword); external 'read_64';
procedure blockread(var f: anyfile; var target; count: int64; var done: longint); external 'read_32';
procedure blockread(var f: anyfile; var target; count: int64; var done: dword); external 'read_32';
procedure blockread(var f: anyfile; var target; count: int64; var done: word); external 'read_16';
procedure blockread(var f: anyfile; var target; count: int64; var done: int16); external 'read_16';
procedure blockwrite(var f: anyfile; const source; count: int64); external 'write_records';
procedure blockwrite(var f: anyfile; const source; count: int64; var done: int64); external 'write_64';
procedure blockwrite(var f: anyfile; const source; count: int64; var done: qword); external 'write_64';
procedure blockwrite(var f: anyfile; const source; count: int64; var done: longint); external 'write_32';
procedure blockwrite(var f: anyfile; const source; count: int64; var done: dword); external 'write_32';
procedure blockwrite(var f: anyfile; const source; count: int64; var done: word); external 'write_16';
procedure blockwrite(var f: anyfile; const source; count: int64; var done: int16); external 'write_16';
procedure settextbuf(var f: text; var buffer; bytes: int64 = 0);

implementation

{ Text is always buffered, so the program's own buffer goes unused. }
procedure settextbuf(var f: text; var buffer; bytes: int64);
begin
end;

end.
