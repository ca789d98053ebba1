{ Naming this unit gives the report of --leaks as the program ends. }
unit heaptrc;

interface

var
  globalskipifnoleaks, haltonnotreleased, keepreleased, useheaptrace: boolean;

implementation

end.
