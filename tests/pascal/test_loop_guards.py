"""A loop whose checks are made before it must stop where it did, with the same report.

Each case runs as usual and under --debug, which leaves the checks in the loop. It runs with n from 2, where
most pass, up to where they overrun.
"""
import re
import unittest

from harness import PascalTest, without_warnings

HEAD = """{$mode objfpc}{$H+}
type row = array of longint; link = ^holder; holder = record items: row; width: longint end;
  either = record case boolean of true: (whole: longint); false: (parts: array[0..3] of byte) end;
var a, short, none: row; grid: array of row; s, t: string; fixed: array[1..6] of longint; both: either;
  bytes: array[byte] of byte; small: byte; own: link; n, k, sum: longint; wide: int64;
function twice(x: longint): longint; begin result := 2 * x end;
function shrink: longint; begin a := short; result := 0 end;
function step_on: longint; begin inc(k); result := 0 end;
procedure start;
begin
  setlength(a, 6); setlength(short, 2); setlength(grid, 6, 6); setlength(grid[4], 3); s := 'abcdef'; t := s;
  bytes[0] := 7; new(own); own^.items := a; own^.width := 1; wide := int64(1) shl 62
end;
"""
POINTERS = """type pair = record left, right: longint end;
var p, q, cursor: plongint; pairs: ^pair; width: ^longint; letters: pchar;
"""

# Each is the body of `for i := 0 to n`, in a routine whose var parameter `alias` is k.
GUARDED = [
    "a[i] := twice(i); inc(sum, a[i])",
    "inc(sum, a[n - i] + a[i + i])",
    "inc(sum, a[i * k + 1] + fixed[i + n - 2])",
    "grid[n][i] := grid[n - 1][i] + 1",
    "s[i + 1] := 'x'; inc(sum, ord(t[i + 1]) + ord(s[i + 1]))",
    "own^.items[i * own^.width] := i",
    "if sum > 0 then a[i + 9] := 1 else a[i] := 0",
    "if sum > 0 then a[i] := grid[wide][i] + none[0]",
    "if i > 0 then sum := a[i - 1]; a[i] := i",
    "if i = 2 then break; a[i + i] := 1",
    "a[i] := 0; fixed[wide * i + 1] := 1",
    "a[i] := 0; fixed[(wide * 2) * (i * 2) + 1] := 1",
    "a[i] := 1; short[k] := 1; inc(k)",
    "a[i] := 1; short[k] := 1; inc(alias)",
    "k := 2 * i; a[k] := 1",
    "a[i] := 1; short[k] := 1; k := i",
    "inc(sum, bytes[small]); small := 3; a[i + bytes[small]] := 1",
    "inc(k, 2); a[k - 2] := 1",
    "a[k] := 1; dec(k)",
    "a[i] := 1; if i <> 1 then inc(k); short[k] := 1",
    "a[i] := 1; inc(k); inc(k); a[k] := 1",
    "a[i] := 1; a[shortint(i * 64)] := 1",
    "a[i] := 1; short[alias] := 1; inc(k)",
    "a[i] := 1; short[a[0] + a[1]] := 1",
    "a[i] := 1; short[own^.width] := 1; own^.width := i",
    "a[i] := 1; short[both.whole] := 1; both.parts[0] := i",
]
UNGUARDED = [
    "a[i] := 1; a := short",
    "a[i] := 1; sum := shrink",
    "a[i] := 1; setlength(a, 2)",
    "short[k] := step_on",
    "sum := a[i * i]",
    "sum := a[i mod 2 * 9]",
    "t := s; s[i + 1] := 'x'; inc(sum, ord(t[i + 1]))",
]

GUARDED_POINTERS = [
    "p[i] := i; inc(sum, p[i])",
    "q[i - 2] := p[n - i]",
    "cursor^ := i; inc(cursor)",
    "inc(cursor); cursor^ := i",
    "pairs[i].left := i",
    "with pairs[k] do begin inc(k); left := k end; sum := pairs^.left",
    "inc(sum, (p + 1)[i + i])",
    "p[i * 1000000] := 1",
    "inc(sum, ord(letters[i]))",
    "letters[i] := 'x'",
    "p[i] := 0; short[k] := 1; width^ := i",
    "p[i] := i; short[a[0]] := 1; q[-2] := i",
]
UNGUARDED_POINTERS = [
    "cursor[i] := 0; cursor := @short[0]",
    "p[i] := 0; if i = 1 then setlength(a, 600)",
]
AIMING = "p := @a[0]; q := p + 2; cursor := p; getmem(pairs, 28); width := @k; letters := 'abcd';"


def program(cases, head, setting):
    """Each case has a routine of its own. The first argument chooses it, and the second is n."""
    routines = "".join(f"procedure case{number}(var alias: longint); var i: longint;\n"
                       f"begin for i := 0 to n do begin {text} end end;\n" for number, text in enumerate(cases))
    arms = "; ".join(f"{number}: case{number}(k)" for number in range(len(cases)))
    return (f"{head}{routines}var chosen: longint; begin start; {setting} val(paramstr(1), chosen); "
            f"val(paramstr(2), n); case chosen of {arms} end; write(sum, s, t, a[1]) end.")


class LoopGuards(PascalTest):
    def assert_same(self, guarded, unguarded, head, setting=""):
        cases = guarded + unguarded
        name = self.write(program(cases, head, setting))
        for binary, options in ("usual", []), ("plain", ["--debug"]), ("code", ["--emit=c"]):
            done = self.strata("build", name, "-o", binary, *options)
            self.assertEqual((done.returncode, without_warnings(done.errors)), (0, ""))
        code = (self.folder / "code").read_text()
        for number, text in enumerate(cases):
            with self.subTest(text):
                body = re.search(rf" case{number}_R\d+\([^\n]*{{.*?(?=\n[^\n]*static )", code, re.S)[0]
                self.assertEqual(bool(re.search("pas_has_item|pas_holds_places", body)), text in guarded)
                for count in "2356":
                    usual, plain = (self.start(self.folder / binary, str(number), count, STRATA_CHECKERS="0")
                                    for binary in ("usual", "plain"))
                    self.assertEqual((usual.returncode, usual.output, usual.errors),
                                     (plain.returncode, plain.output, plain.errors))

    def test_indices(self):
        self.assert_same(GUARDED, UNGUARDED, HEAD)

    def test_pointers(self):
        self.assert_same(GUARDED_POINTERS, UNGUARDED_POINTERS, HEAD + POINTERS, AIMING)

    def test_only_a_short_recurrence_is_kept_from_vectors(self):
        for text, is_kept in ("a[i] := a[i - 3]", True), ("a[i] := a[i + 3]", False), ("a[i] := short[i - 3]", False):
            code = self.strata("build", "--emit=c", self.write(program([text], HEAD, ""))).output
            self.assertEqual("pas_keep_scalar" in code, is_kept, text)

    def test_a_conformant_array_and_a_loop_that_counts_down(self):
        text = """program t(input, output); var v: array[1..5] of integer; n: integer;
            procedure fill(var w: array[low..high: integer] of integer; shift: integer); var i: integer;
            begin for i := high downto low + 1 do w[i - shift] := i end;
            begin read(n); fill(v, n); write(v[1]:1) end."""
        self.assertIn("pas_lies_between", self.strata("build", "--emit=c", self.write(text)).output)
        self.assert_prints(self.run_text(text, stdin=b"1"), "2")
        self.assert_fails(self.run_text(text, stdin=b"2"), 3, "index 0 is outside")


if __name__ == "__main__":
    unittest.main()
