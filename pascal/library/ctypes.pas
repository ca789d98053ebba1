{ The types of C, as they are on 64-bit Linux. }
unit ctypes;

interface

type
  cchar = shortint;
  cschar = shortint;
  cuchar = byte;
  cshort = smallint;
  csshort = smallint;
  cushort = word;
  cint = longint;
  csint = longint;
  cuint = longword;
  csigned = longint;
  cunsigned = longword;
  clong = int64;
  cslong = int64;
  culong = qword;
  clonglong = int64;
  cslonglong = int64;
  culonglong = qword;
  cint8 = shortint;
  cuint8 = byte;
  cint16 = smallint;
  cuint16 = word;
  cint32 = longint;
  cuint32 = longword;
  cint64 = int64;
  cuint64 = qword;
  csize_t = qword;
  cfloat = single;
  cdouble = double;
  clongdouble = extended;
  pcchar = ^cchar;
  pcuchar = ^cuchar;
  pcshort = ^cshort;
  pcushort = ^cushort;
  pcint = ^cint;
  pcuint = ^cuint;
  pclong = ^clong;
  pculong = ^culong;
  pcint32 = ^cint32;
  pcuint32 = ^cuint32;
  pcint64 = ^cint64;
  pcuint64 = ^cuint64;
  pcsize_t = ^csize_t;
  pcfloat = ^cfloat;
  pcdouble = ^cdouble;

implementation

end.
