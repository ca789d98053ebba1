"""The environment variables, the reports of debug builds, and misuse: process_test.py SCENARIOS"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MIB = 1 << 20


def run(scenario, **variables):
    environment = os.environ | {"ASAN_OPTIONS": "detect_stack_use_after_return=0"} | variables
    return subprocess.run([PROGRAM, scenario], env=environment, capture_output=True, text=True, timeout=120)


def report(**variables):
    return json.loads(run("report", **variables).stdout)


class Environment(unittest.TestCase):
    def test_nothing_is_printed_by_default(self):
        self.assertEqual(run("report").stderr, "")

    def test_initial_size(self):
        for text in ["64M", "64m", "65536K", str(64 * MIB)]:
            result = report(GC_INITIAL_HEAP_SIZE=text)
            self.assertEqual((result["initial"], result["collections"]), (64 * MIB, 0))

    def test_maximum_size(self):
        self.assertLessEqual(report(GC_MAXIMUM_HEAP_SIZE="6M")["heap"], 6 * MIB)

    def test_dont_gc(self):
        self.assertEqual(report(GC_DONT_GC="1")["collections"], 0)

    def test_divisor_trades_space_for_collections(self):
        roomy, tight = report(GC_FREE_SPACE_DIVISOR="1"), report(GC_FREE_SPACE_DIVISOR="20")
        self.assertGreater(roomy["heap"], tight["heap"])
        self.assertLess(roomy["collections"], tight["collections"])

    def test_markers(self):
        self.assertEqual(report(GC_MARKERS="1")["helpers"], 0)
        self.assertEqual(report(GC_MARKERS="4", GC_NPROCS="2")["helpers"], 3)
        self.assertEqual(report(GC_NPROCS="3")["helpers"], 2)

    def test_statistics_go_to_the_log(self):
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder, "log")
            done = run("report", GC_PRINT_STATS="1", GC_LOG_FILE=str(log))
            self.assertEqual(log.read_text().count("GC #"), json.loads(done.stdout)["collections"])
            self.assertEqual(done.stderr, "")

    def test_a_bad_number_is_named_and_ignored(self):
        for text in ["lots", "-5", "12MB", "0", "99999999999999999999", "99999999999G"]:
            done = run("dump", GC_MAXIMUM_HEAP_SIZE=text)
            self.assertEqual(done.returncode, 0)
            self.assertIn(f"GC_MAXIMUM_HEAP_SIZE={text} is ignored", done.stderr)


class Debugging(unittest.TestCase):
    def test_leaks_are_reported_at_exit(self):
        done = run("leak", GC_FIND_LEAK="1")
        leaks = [line for line in done.stderr.splitlines() if line.startswith("Leaked")]
        self.assertGreater(len(leaks), 190)
        for line in leaks:
            self.assertRegex(line, r"scenarios\.c:\d+, sz= 33\)")
        self.assertEqual(done.returncode, 0)
        self.assertEqual(run("leak", GC_FIND_LEAK="1", GC_ABORT_ON_LEAK="1").returncode, -signal.SIGABRT)
        self.assertEqual(run("leak").stderr, "")

    def test_an_overrun_is_reported_once(self):
        self.assertRegex(run("smash").stderr, r"\ASmashed object at \w+ \(.*scenarios\.c:\d+, sz= 10\)\n\Z")

    def test_a_finalizer_gets_the_object_without_its_header(self):
        self.assertEqual(set(run("debug-finalizer").stdout.splitlines()), {"object data"})

    def test_dump(self):
        self.assertIn("***GC Dump", run("dump").stdout)

    def test_misuse_aborts_with_a_message(self):
        for scenario, message in [("free-twice", "freed twice"), ("free-interior", "not given the start"),
                                  ("debug-free-twice", "freed before"), ("leave-object", "not in one object")]:
            done = run(scenario)
            self.assertEqual(done.returncode, -signal.SIGABRT)
            self.assertIn(message, done.stderr)
        self.assertEqual(run("leave-object").stdout, "inside\n")


if __name__ == "__main__":
    PROGRAM = sys.argv.pop(1)
    unittest.main()
