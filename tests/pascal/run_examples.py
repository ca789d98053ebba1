"""Runs the programs of one folder. Each carries what it expects, in comments:

  { prints: TEXT }    the next line of output; a bar at either end of TEXT keeps spaces
  { rejected: TEXT }  a compile error on this line that holds TEXT; no other error may appear
  { faults: TEXT }    a run-time fault on this line that holds TEXT
  { when N faults: TEXT }  the same, in the run that is given the number N as its input
  { options: ... }    the only options to use

Otherwise a program in language/ must print the same under each of COVER, and one in strict/ gets
--strict. With `when`, the input 0 must run clean.
"""
import re
import sys
import unittest
from pathlib import Path

from harness import HEAPS, PascalTest

COVER = [[], ["--strict", "--heap=%s"], ["--no-checks"]]


def marks(text, word):
    """Yield (line number, groups) for each comment of this kind."""
    for number, line in enumerate(text.splitlines(), 1):
        for found in re.finditer(r"\{ " + word + r": ?(.*?) \}", line):
            yield number, found.groups()


def reported_errors(done):
    return [(int(line), text) for line, text in re.findall(r"^.*?:(\d+):\d+: error: (.*)", done.errors, re.M)]


class Example(PascalTest):
    def __init__(self, path, options):
        super().__init__()
        self.path, self.options, self.text = path, options, path.read_text()

    def __str__(self):
        return " ".join([self.path.name, *self.options])

    def assert_errors(self, done, code, expected):
        found = sorted(reported_errors(done))
        self.assertEqual([line for line, _ in found], [line for line, _ in expected], done.errors)
        for (_, message), (_, wanted) in zip(found, expected):
            self.assertIn(wanted, message)
        self.assertEqual(done.returncode, code, done.errors)

    def runTest(self):
        output = "".join(text.strip("|") + "\n" for _, (text,) in marks(self.text, "prints"))
        rejected = [(line, text) for line, (text,) in marks(self.text, "rejected")]
        faults = [(line, text) for line, (text,) in marks(self.text, "faults")]
        cases = list(marks(self.text, r"when (\d+) faults"))
        self.assertTrue(output or rejected or faults or cases, "the program expects nothing")

        done = self.strata("run", self.path, *self.options, stdin=b"0\n")
        self.assert_errors(done, 1 if rejected else 3 if faults else 0, rejected or faults)
        self.assertEqual(done.output, output)
        for line, (number, text) in cases:
            with self.subTest(number=number):
                done = self.strata("run", self.path, *self.options, stdin=number.encode())
                self.assert_errors(done, 3, [(line, text)])


def option_sets(path, number):
    own = [options.split() for _, (options,) in marks(path.read_text(), "options")]
    if own:
        return own
    if path.parent.name == "language":
        heap = HEAPS[1 + number % (len(HEAPS) - 1)]
        return [[option.replace("%s", heap) for option in options] for options in COVER]
    return [["--strict"] if path.parent.name == "strict" else []]


def main():
    paths = sorted((Path(__file__).resolve().parent / sys.argv[1]).glob("*.pas"))
    suite = unittest.TestSuite(Example(path, options) for number, path in enumerate(paths)
                               for options in option_sets(path, number))
    result = unittest.TextTestRunner().run(suite)
    sys.exit(0 if result.wasSuccessful() and result.testsRun > 0 else 1)


if __name__ == "__main__":
    main()
