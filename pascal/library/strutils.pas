{ More routines on strings. They are in the files of strutils/, by topic. }
unit strutils;
{$mode objfpc}{$H+}

interface

uses
  sysutils;

type
  sizeintarray = array of int64;

const
  digitchars = ['0'..'9'];
  brackets = ['(', ')', '[', ']', '{', '}'];
  stdworddelims = [#0..' ', ',', '.', ';', '/', '\', ':', '''', '"', '`'] + brackets;

implementation

end.
