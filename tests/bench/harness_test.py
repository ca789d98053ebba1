"""The benchmark harness's arithmetic and checks, on contenders whose figures are given."""
import contextlib
import io
import subprocess
import sys
import unittest
from pathlib import Path

import harness
from harness import CPU, PEAK, WALL, Bench, Failure, Outcome, Program, parser_for


def taking(*seconds, output=b"same"):
    times = iter(seconds)
    return lambda: Outcome({WALL: next(times)}, output)


def compare(arguments, **workloads):
    """The exit status, and the cells of each line printed."""
    bench = Bench(parser_for("").parse_args(arguments))
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.redirect_stderr(io.StringIO()):
        bench.compare("test", {name: lambda scratch, each=each: each for name, each in workloads.items()})
        status = bench.finish()
    return status, [[cell.strip() for cell in line.strip("|").split("|")] for line in printed.getvalue().splitlines()]


class Harness(unittest.TestCase):
    def test_medians_ratios_mean_and_worst_case(self):
        status, lines = compare(["-n3"], a={"peer": taking(9, 4, 1), "ours": taking(1, 1, 50)},
                                b={"peer": taking(2, 2, 2), "ours": taking(3, 2, 1)}, c={"ours": taking(7, 7, 7)})
        self.assertEqual(status, 0)
        self.assertEqual(lines[3:], [["a", "4.00", "1.00 (0.25)"], ["b", "2.00", "2.00 (1.00)"], ["c", "", "7.00"],
                                     ["geometric mean", "", "0.500"], ["worst case", "", "1.00 (b)"]])

    def test_each_round_starts_with_another_contender(self):
        order = []
        compare(["-n3"], a={label: lambda label=label: order.append(label) or Outcome({}, b"same") for label in "xyz"})
        self.assertEqual("".join(order), "xyzyzxzxy")

    def test_a_wrong_or_empty_output_fails_its_workload_alone(self):
        for peer, ours in (b"same", b"other"), (b"", b""):
            status, lines = compare(["-n1"], a={"peer": taking(1, output=peer), "ours": taking(1, output=ours)},
                                    b={"peer": taking(1)})
            self.assertEqual((status, lines[0][0][:8], lines[4:]), (1, "FAILED a", [["b", "1.00"]]))

    def test_only_chooses_workloads_and_refuses_an_unknown_name(self):
        status, lines = compare(["-n1", "--only=b"], a={"peer": taking()}, b={"peer": taking(1)})
        self.assertEqual((status, lines[3:]), (0, [["b", "1.00"]]))
        self.assertEqual(compare(["--only=c"], a={"peer": taking()})[0], 2)

    def test_a_program_gives_its_output_metrics_and_own_peak(self):
        script = "import os, sys; held = b'x' * (64 << 20); print(os.environ['WORD']); sys.stderr.write('metric m 2.5')"
        outcome = Program([sys.executable, "-c", script], {"WORD": "a b"})()
        self.assertEqual((outcome.output, outcome.figures["m"]), (b"a b\n", 2.5))
        self.assertGreater(outcome.figures[PEAK], 64)
        self.assertLess(Program(["true"])().figures[PEAK], 8)

    def test_a_brief_program_has_a_processor_time(self):
        self.assertGreater(Program(["true"])().figures[CPU], 0)

    def test_a_program_can_fail_in_each_way(self):
        for program in (Program(["false"]), Program(["echo", "a"], expected=b"b\n"), Program(["no such program"]),
                        Program(["true"], {"LD_PRELOAD": "absent.so"})):
            self.assertRaises(Failure, program)

    def test_every_script_starts(self):
        scripts = [path for path in Path(harness.__file__).parent.glob("*/*.py") if "from harness" in path.read_text()]
        self.assertTrue(scripts)
        for script in scripts:
            self.assertIn(b"--rounds", subprocess.check_output([sys.executable, "-B", script, "--help"]))


if __name__ == "__main__":
    unittest.main()
