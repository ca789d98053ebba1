{ The part of the unit `system` that says what divides a path, for the routines of sysutils. }
unit system;

interface

var
  allowdirectoryseparators: set of char = ['\', '/'];
  allowdriveseparators: set of char = [];

implementation

end.
