"""What the reports say: the chain of activations, --stats, --leaks and --trace."""
import json
import unittest
from pathlib import Path

from harness import HEAPS, PascalTest

LEAKY = """program p(output);
type pair = record a, b, c: integer end;
var x: ^pair; c: ^char; i: integer;
begin
  for i := 1 to 10 do begin new(x); if i > 3 then dispose(x) end;
  new(c)
end."""


class Chain(PascalTest):
    def test_each_activation_is_named_with_its_call(self):
        done = self.run_text("""program Main(output);
procedure apply(procedure p); begin p end;
procedure outer(n: integer);
  procedure inner; begin n := 1 div n end;
begin if n > 0 then outer(n - 1) else apply(inner) end;
begin outer(3) end.""")
        self.assertEqual(done.errors.splitlines()[3:], [
            "  in inner (test.pas:4:31)",
            "  called from apply (test.pas:2:37)",
            "  called from outer (test.pas:5:39)",
            "  called from outer (test.pas:5:21), 3 times over",
            "  called from Main (test.pas:6:7)",
        ])

    def test_a_long_chain_is_folded(self):
        done = self.run_text("""program p(output); procedure b(n: integer); forward;
            procedure a(n: integer); begin b(n - 1 + 0 div n) end;
            procedure b; begin a(n) end; begin a(50000) end.""")
        self.assert_fails(done, 3, "  ... 99985 more activations ...\n")
        self.assertEqual(len(done.errors.splitlines()), 21)
        self.assertIn("called from p ", done.errors.splitlines()[-1])

    def test_without_checks_integers_wrap_and_a_crash_is_named(self):
        done = self.run_text("""program p(output); var i: integer;
            function f(n: integer): integer; begin f := f(n + 1) div 3; write(n) end;
            begin i := maxint; write(i + 1); i := f(1) end.""", "--no-checks", "--stack-size=1M")
        self.assert_fails(done, 3, "stack overflow or a bad address; run without --no-checks")
        self.assertEqual(done.output, "-9223372036854775808")


class Reports(PascalTest):
    def test_leaks_are_listed_by_line(self):
        done = self.run_text(LEAKY, "--leaks")
        self.assertEqual((done.returncode, done.errors.splitlines()), (0, [
            "test.pas:5:29: leak: 3 objects (72 bytes) from 'new(x)'",
            "test.pas:6:3: leak: 1 object (1 bytes) from 'new(c)'",
        ]))
        self.assertIn("no leaks", self.run_text("program p; begin end.", "--leaks").errors)

    def test_stats_count_the_same_objects_on_every_heap(self):
        for heap in HEAPS:
            with self.subTest(heap):
                report = self.run_text(LEAKY, "--stats", "--heap=" + heap).errors
                self.assertRegex(report, r"allocated by new +11 objects, 241 bytes")
                self.assertRegex(report, r"peak live +4 objects, 96 bytes")
                self.assertRegex(report, r"live at exit +4 objects, 73 bytes")
                self.assertRegex(report, r"peak footprint +[1-9]\d* bytes")
                self.assertRegex(report, r"internal fragmentation +\d+\.\d%\nexternal fragmentation +\d+\.\d%")
                self.assertRegex(report, r"search length +\d")

    def test_a_trace_replays(self):
        self.assert_prints(self.run_text(LEAKY, "--trace=run.trace", "--heap=first-fit"), "")
        replay = self.strata("replay", "run.trace", "--heap=tlsf", "--format=json")
        self.assertEqual(json.loads(replay.output)["heaps"][0]["peak_live"], 96)


class Examples(PascalTest):
    def test_the_demo_finds_its_words(self):
        done = self.strata("run", Path(__file__).resolve().parents[2] / "examples/pascal/words.pas", "--leaks",
                           stdin=b"the cat and\nThe dog")
        self.assertEqual(done.output.split(), ["and", "1", "cat", "1", "dog", "1", "the", "2"])
        self.assertIn("no leaks", done.errors)


if __name__ == "__main__":
    unittest.main()
