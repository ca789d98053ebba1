"""Valgrind and AddressSanitizer report the use of a reclaimed or moved object, and nothing else.

Usage: checkers_test.py SANITIZED_CLIENT [PLAIN_CLIENT]
"""
import os
import subprocess
import sys
import unittest

MOVING = ["mark-compact", "copying", "generational"]
COLLECTORS = ["mark-sweep", "refcount", *MOVING]
SANITIZED, *PLAIN = sys.argv[1:]
ENVIRONMENT = {**os.environ, "STRATA_CHECKERS": "1", "ASAN_OPTIONS": "symbolize=0"}


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT)


class Checkers(unittest.TestCase):
    def test_address_sanitizer(self):
        for collector in COLLECTORS:
            for fault in ("none", "kept", "dead", "large", "moved"):
                with self.subTest(collector=collector, fault=fault):
                    done = run(SANITIZED, collector, fault)
                    if fault in ("none", "kept") or (fault == "moved" and collector not in MOVING):
                        self.assertEqual((done.returncode, done.stderr), (0, ""))
                    else:
                        self.assertRegex(done.stderr, r"use-after-poison.*\nWRITE of size 8")

    @unittest.skipUnless(PLAIN, "Valgrind cannot run a sanitized library")
    def test_valgrind_reports_only_the_fault(self):
        for collector in COLLECTORS:
            with self.subTest(collector=collector):
                report = run("valgrind", *PLAIN, collector, "dead").stderr
                self.assertRegex(report, r"Invalid write of size 8\n.* use_stale ")
                self.assertIn("errors from 1 contexts", report)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
