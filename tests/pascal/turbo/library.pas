{ The less common corners of the built-in units. }
{$mode objfpc}{$H+}
program Corners;
uses crt, dateutils, dos, math, strutils, sysutils, types, ucomplex;
var t: text; found: TSearchRec; old: SearchRec; z: complex; flags: bitpacked array[1..9] of boolean;
  s: string; n: longint; list: TIntegerDynArray;
begin
  assign(t, 'only.dat'); rewrite(t); write(t, 'abc'); close(t);
  write(FindFirst('./*.dat', faAnyFile, found), ' ', found.Name, found.Size, ' ', found.Attr and faDirectory);
  writeln(' ', FindNext(found)); FindClose(found); { prints: 0 only.dat3 0 -1 }
  writeln(FindFirst('.', 0, found), ' ', FindFirst('.', faAnyFile, found), ' ', FileGetAttr('none')); { prints: -1 0 -1 }
  dos.FindFirst('on?y.*', AnyFile, old); write(DosError, old.Name); dos.FindNext(old); writeln(DosError); { prints: 0only.dat18 }
  writeln(ExtractFileDir('a/b/c.d'), ' ', ExtractFileDir('/c'), ' ', ConcatPaths(['a/', '/b', 'c'])); { prints: a/b / a/b/c }
  writeln(FileExists(GetTempFileName), ' ', intpower(2, -2):0:2); { prints: FALSE 0.25 }
  writeln(hexstr(NtoBE(word($1234)), 4), hexstr(SwapEndian(longword($12345678)), 8), LEtoN(7)); { prints: 3412785634127 }
  z := cinit(1, 2) * (3 - i) / cong(i) + 1; writeln(z.re:0:1, z.im:4:1, cmod(z - 1):5:2); { prints: -4.0 5.0 7.07 }
  s := 'a,b c'; n := 42; list := TIntegerDynArray.Create(s.Length, n, s.IndexOf('b'));
  writeln(n.ToString.PadLeft(3, '0'), s.ToUpper.Substring(2), s.Split([',', ' '])[2], list[0], list[2]); { prints: 042B Cc52 }
  writeln(IntToRoman(1994), RomanToInt('xiv'), arcsinh(-1):6:2, FormatDateTime(' ddd mmmm', 43831)); { prints: MCMXCIV14 -0.88 Wed January }
  writeln(DaysBetween(43831, 43891.5), DayOfTheWeek(43831), DayOfTheYear(43891), YearOf(IncDay(43830))); { prints: 603612020 }
  TextColor(Yellow); TextBackground(Blue); Window(2, 3, 40, 20); flags[9] := true;
  writeln(TextAttr, ' ', Lo(WindMax), ' ', Hi(WindMin), ' ', flags[9]) { prints: 30 39 2 TRUE }
end.
