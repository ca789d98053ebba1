{ The part of the unit `system` that compares and searches untyped memory. }
unit system;

interface

function comparebyte(const one, other; count: int64; bytes: int64 = 1): int64;
  external 'compare_words';
function comparechar(const one, other; count: int64; bytes: int64 = 1): int64;
  external 'compare_words';
function compareword(const one, other; count: int64; bytes: int64 = 2): int64;
  external 'compare_words';
function comparedword(const one, other; count: int64; bytes: int64 = 4): int64;
  external 'compare_words';
function indexbyte(const within; count: int64; wanted: byte; bytes: int64 = 1): int64;
  external 'find_word';
function indexchar(const within; count: int64; wanted: char; bytes: int64 = 1): int64;
  external 'find_word';
function indexword(const within; count: int64; wanted: word; bytes: int64 = 2): int64;
  external 'find_word';
function indexdword(const within; count: int64; wanted: longword; bytes: int64 = 4): int64;
  external 'find_word';
function indexqword(const within; count: int64; wanted: qword; bytes: int64 = 8): int64;
  external 'find_word';
function comparechar0(const one, other; count: int64): int64; external 'compare_text';
function indexchar0(const within; count: int64; wanted: char): int64; external 'find_in_text';
procedure movechar0(const source; var target; count: int64); external 'move_text';
procedure initialize(var values; count: int64 = 1); external;
procedure finalize(var values; count: int64 = 1); external;

implementation

end.
