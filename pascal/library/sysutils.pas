{ Conversions, strings, dates and files. What would raise an exception in Free Pascal is a fault. The
  routines are in the files of sysutils/, by topic. }
unit sysutils;
{$mode objfpc}{$H+}

interface

type
  tbytes = array of byte;
  tbytearray = array[0..32767] of byte;
  pbytearray = ^tbytearray;
  twordarray = array[0..16383] of word;
  pwordarray = ^twordarray;
  tstringarray = array of string;
  tchararray = array of char;
  tsyscharset = set of char;
  tintegerset = set of 0..31;
  tfilename = string;
  tprocedure = system.tprocedure;
  tfloatformat = (ffgeneral, ffexponent, fffixed, ffnumber, ffcurrency);
  treplaceflags = set of (rfreplaceall, rfignorecase);
  tstringsplitoptions = (none, excludeempty, excludelastempty);
  wordrec = packed record
    lo, hi: byte
  end;
  longrec = packed record
    case byte of
      0: (lo, hi: word);
      1: (bytes: array[0..3] of byte)
  end;
  int64rec = packed record
    case byte of
      0: (lo, hi: longword);
      1: (words: array[0..3] of word);
      2: (bytes: array[0..7] of byte)
  end;
  tsystemtime = record
    year, month, day, dayofweek, hour, minute, second, millisecond: word
  end;
  ttimestamp = record
    time, date: longint
  end;
  tsearchrec = record
    name: string;
    size: int64;
    attr, time, mode: longint;
    timestamp: tdatetime;
    { The search: where, what to pass over, and the names that are left from `position` on. }
    folder, names: string;
    excludeattr: longint;
    position: int64
  end;

  { runtime/numbers/format_settings.h has the same layout. }
  tmonthnamearray = array[1..12] of shortstring;
  tweeknamearray = array[1..7] of shortstring;
  tformatsettings = record
    currencyformat, negcurrformat: byte;
    thousandseparator, decimalseparator: char;
    currencydecimals: byte;
    dateseparator, timeseparator, listseparator: char;
    currencystring, shortdateformat, longdateformat, timeamstring, timepmstring: shortstring;
    shorttimeformat, longtimeformat: shortstring;
    shortmonthnames, longmonthnames: tmonthnamearray;
    shortdaynames, longdaynames: tweeknamearray;
    twodigityearcenturywindow: word
  end;

const
  emptystr = '';
  pathdelim = '/';
  pathsep = ':';
  drivedelim = '';
  max_path = 4096;
  fareadonly = 1;
  fahidden = 2;
  fasysfile = 4;
  favolumeid = 8;
  fadirectory = 16;
  faarchive = 32;
  fanormal = 128;
  fasymlink = 1024;
  faanyfile = 511;
  fmopenread = 0;
  fmopenwrite = 1;
  fmopenreadwrite = 2;
  fmsharecompat = 0;
  fmshareexclusive = $10;
  fmsharedenywrite = $20;
  fmsharedenyread = $30;
  fmsharedenynone = $40;
  fsfrombeginning = 0;
  fsfromcurrent = 1;
  fsfromend = 2;
  feinvalidhandle = -1;
  hoursperday = 24;
  minsperhour = 60;
  secspermin = 60;
  msecspersec = 1000;
  minsperday = hoursperday * minsperhour;
  secsperhour = minsperhour * secspermin;
  secsperday = minsperday * secspermin;
  msecsperday = secsperday * msecspersec;
  { Dates count days from the 30th of December 1899, and times are fractions of a day. These are the
    days to that date from before the year 1, and from it to 1970. }
  datedelta = 693594;
  unixdatedelta = 25569;
  mindatetime = tdatetime(-693593.0);
  maxdatetime = tdatetime(2958465.99999999);

var
  defaultformatsettings, formatsettings: tformatsettings external;
  { Other names for its fields }
  currencyformat, negcurrformat, currencydecimals: byte external;
  thousandseparator, decimalseparator, dateseparator, timeseparator, listseparator: char external;
  currencystring, shortdateformat, longdateformat, timeamstring, timepmstring: shortstring external;
  shorttimeformat, longtimeformat: shortstring external;
  shortmonthnames, longmonthnames: tmonthnamearray external;
  shortdaynames, longdaynames: tweeknamearray external;
  twodigityearcenturywindow: word external;

function lowercase(const whole: string): string; overload;
function strpas(characters: pchar): string; overload;
function strlen(characters: pchar): int64; overload;

implementation

uses
  strings;

function lowercase(const whole: string): string; begin result := system.lowercase(whole) end;
function strpas(characters: pchar): string; begin result := characters end;
function strlen(characters: pchar): int64; begin result := length(characters) end;

end.
