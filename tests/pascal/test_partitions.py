"""A large program is compiled in partitions, side by side, and must do the same as if it were whole."""
import os
import re
import unittest

from harness import PascalTest

ROUTINES = 12
# It has weight, but the C compiler drops it at once.
FILLER = "if false then begin n := n + 1; n := n + 1 end;\n" * 150


def program(declarations, statement, main):
    """Each routine runs the statement and calls the one before it, so that it runs in every partition."""
    routines = "".join(f"procedure r{k}; begin {FILLER} {statement}; {f'r{k - 1}' if k else ''} end;\n"
                       for k in range(ROUTINES))
    return f"""{{$mode objfpc}}{{$H+}} var n, i: longint; {declarations}
        {routines} procedure all; var i: longint; begin for i := 1 to 1 do r{ROUTINES - 1} end;
        begin n := 0; {main} end."""


SHARING = program("""
    type link = ^node; node = record name: string; next: link end; step = function(x: longint): longint;
    const primes: array [0..2] of longint = (2, 3, 5);
    var head, item: link; chosen: step; same: longint;
    function twice(x: longint): longint; begin twice := 2 * x end;
    function prime(k: longint): longint; begin prime := primes[k mod 3] end;
    function grow(k: longint): longint; begin grow := n + prime(k) end;""", """
    for i := 1 to 2 do n := grow(i); if n in [8, 16, 200] then inc(n, chosen(4));
    inc(same, ord(chosen = @twice)); new(item); item^.name := 'x'; item^.next := head; head := item""", """
    chosen := @twice; all; write(n, ' ', same, ' ');
    while head <> nil do begin item := head; head := item^.next; write(item^.name); dispose(item) end""")


class Partitions(PascalTest):
    def code(self, text):
        done = self.strata("build", "--emit=c", self.write(text))
        self.assertEqual(done.returncode, 0, done.errors)
        return done.output

    def test_they_share_variables_and_routines(self):
        self.assertIn("#if PAS_PARTITIONS & 0x2\n", self.code(SHARING))
        for options in [], ["--heap=copying", "--frames=heap"], ["--debug"]:
            self.assertEqual(self.strata("build", self.write(SHARING), *options).returncode, 0)
            self.assert_prints(self.start("./test"), f"104 {ROUTINES} " + "x" * ROUTINES)

    def test_only_a_routine_with_no_identity_is_copied(self):
        code = self.code(SHARING)
        self.assertRegex(code, r"\nstatic .* grow_R\d+\(")
        self.assertNotRegex(code, r"\nstatic .* twice_R\d+\(")

    def test_a_fault_has_its_whole_chain(self):
        done = self.run_text(program("", f"inc(n); i := 1 div ({ROUTINES} - n)", "all"))
        self.assert_fails(done, 3, "division by zero")
        self.assertEqual(re.findall(r"^ +(?:in|called from) (\w+)", done.errors, re.M)[:2], ["r0", "r1"])

    def test_a_collector_knows_a_view_in_every_partition(self):
        text = program("type a = record x: longint end; b = record y: longint end; pb = ^b; var p: ^a;",
                       "inc(pb(p)^.y)", "new(p); p^.x := 0; all; write(p^.x)")
        self.assert_prints(self.run_text(text, "--heap=mark-sweep"), str(ROUTINES))

    def test_one_that_fails_to_compile_leaves_nothing(self):
        self.write('case "$*" in *PARTITIONS=0x1\\ *) exit 1;; esac; exec cc "$@"', "flawed")
        self.assert_fails(self.run_text(SHARING, CC="sh flawed"), 1, "strata's fault")
        self.assertEqual(os.listdir(self.folder / "cache/strata"), [])

    def test_a_small_program_stays_whole(self):
        self.assertNotIn("PAS_PARTITIONS", self.code(SHARING.replace(FILLER, "")))


class BulkyServices(PascalTest):
    def program(self, uses):
        return f"""{{$mode objfpc}} var p: ^longint; i, k, n: longint;
            begin n := 0; for k := 1 to 2 do begin {"new(p); p^ := k; inc(n, p^); dispose(p); " * uses}
              for i := 1 to 2 do begin new(p); dispose(p) end end; writeln(n); writeln(p^) end."""

    def calls(self, uses):
        return self.strata("build", "--emit=c", self.write(self.program(uses))).output.count("= Apart_new(")

    def test_many_uses_are_calls_except_in_a_short_loop(self):
        self.assertEqual(self.calls(70), 70)
        done = self.run_text(self.program(70))
        self.assertEqual(done.output, "210\n")
        self.assert_fails(done, 3, "disposed")

    def test_a_few_are_expanded(self):
        self.assertEqual(self.calls(30), 0)


if __name__ == "__main__":
    unittest.main()
