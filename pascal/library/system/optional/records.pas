{ The part of the unit `system` with types that few programs name. }
unit system;

interface

type
  tboundarray = array of int64;
  tguid = packed record
    d1: longword;
    d2, d3: word;
    d4: array[0..7] of byte
  end;
  pguid = ^tguid;

implementation

end.
