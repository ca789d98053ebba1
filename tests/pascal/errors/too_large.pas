program large(output);
var all: array [integer] of char;         { rejected: this type is too large }
begin end.
