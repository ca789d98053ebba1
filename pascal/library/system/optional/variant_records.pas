{ The part of the unit `system` for `array of const`. The pointers of a variant part have storage
  of their own, so the strings here can have their own types and be counted. }
unit system;

interface

const
  vtinteger = 0;
  vtboolean = 1;
  vtchar = 2;
  vtextended = 3;
  vtstring = 4;
  vtpointer = 5;
  vtpchar = 6;
  vtobject = 7;
  vtclass = 8;
  vtwidechar = 9;
  vtpwidechar = 10;
  vtansistring = 11;
  vtcurrency = 12;
  vtvariant = 13;
  vtinterface = 14;
  vtwidestring = 15;
  vtint64 = 16;
  vtqword = 17;
  vtunicodestring = 18;

type
  tvarrec = record
    case vtype: int64 of
      vtinteger: (vinteger: longint);
      vtboolean: (vboolean: boolean);
      vtchar: (vchar: char);
      vtwidechar: (vwidechar: strata_widechar);
      vtextended: (vextended: pextended);
      vtstring: (vstring: pshortstring);
      vtpointer: (vpointer: pointer);
      vtpchar: (vpchar: pchar);
      vtpwidechar: (vpwidechar: ^strata_widechar);
      vtansistring: (vansistring: ansistring);
      vtcurrency: (vcurrency: pcurrency);
      vtwidestring: (vwidestring: strata_widestring);
      vtint64: (vint64: pint64);
      vtqword: (vqword: pqword);
      vtunicodestring: (vunicodestring: strata_widestring)
    end;
  pvarrec = ^tvarrec;

implementation

end.
