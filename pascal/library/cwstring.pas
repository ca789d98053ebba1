{ Makes conversions between ansistring and wide strings use UTF-8. }
unit cwstring;

interface

implementation

initialization
  strata_bytes_are_utf8 := true
end.
