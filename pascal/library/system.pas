{ What every Turbo Pascal program can use without naming a unit. The compiler itself declares the
  basic types, and the routines that take a value of any type. The other routines are in the files
  of system/, each of which continues this unit. runtime/system/system.h has the externals. }
unit system;

interface

type
  integer = smallint;
  cardinal = longword;
  dword = longword;
  int8 = shortint;
  int16 = smallint;
  int32 = longint;
  uint8 = byte;
  uint16 = word;
  uint32 = longword;
  uint64 = qword;
  nativeint = int64;
  nativeuint = qword;
  sizeint = int64;
  sizeuint = qword;
  ptrint = int64;
  ptruint = qword;
  double = real;
  valreal = extended;
  boolean8 = boolean;
  tdatetime = real;
  ansichar = char;
  shortstring = string[255];
  rawbytestring = ansistring;
  utf8string = ansistring;
  textfile = text;
  pchar = ^char;
  pansichar = pchar;
  pbyte = ^byte;
  pshortint = ^shortint;
  pword = ^word;
  psmallint = ^smallint;
  plongint = ^longint;
  pinteger = psmallint;
  ptext = ^text;
  plongword = ^longword;
  pcardinal = plongword;
  pdword = plongword;
  puint32 = plongword;
  pint64 = ^int64;
  pqword = ^qword;
  puint64 = pqword;
  pnativeint = pint64;
  pnativeuint = pqword;
  psingle = ^single;
  pdouble = ^real;
  pboolean = ^boolean;
  ppointer = ^pointer;
  pshortstring = ^shortstring;
  pansistring = ^ansistring;
  pextended = ^extended;
  pcurrency = ^currency;
  pcomp = ^comp;
  pbytebool = ^bytebool;
  pwordbool = ^wordbool;
  plongbool = ^longbool;
  ppchar = ^pchar;
  psizeint = pint64;
  pptrint = pint64;
  pptruint = pqword;
  codepointer = pointer;
  pcodepointer = ppointer;
  codeptrint = int64;
  codeptruint = qword;
  intptr = int64;
  uintptr = qword;
  thandle = longint;
  hresult = longint;
  tdate = tdatetime;
  ttime = tdatetime;
  ttextlinebreakstyle = (tlbslf, tlbscrlf, tlbscr);

const
  maxsmallint = high(smallint);
  maxint = maxsmallint;
  maxlongint = high(longint);
  pi = 3.14159265358979323846;
  lineending = #10;
  slinebreak = lineending;
  directoryseparator = '/';
  pathseparator = ':';
  extensionseparator = '.';
  driveseparator = '';
  defaulttextlinebreakstyle = tlbslf;
  allfilesmask = '*';
  maxpathlen = 4096;
  filenamecasesensitive = true;
  lfnsupport = true;
  maxsintvalue = high(int64);
  maxuintvalue = high(qword);

implementation

end.
