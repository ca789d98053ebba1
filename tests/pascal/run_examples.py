"""Runs the programs of one folder. Each carries what it expects, in comments:

  { prints: TEXT }    the next line of output; a bar at either end of TEXT keeps spaces
  { rejected: TEXT }  a compile error on this line that holds TEXT; no other error may appear
  { warns: TEXT }     a warning on this line that holds TEXT; a program with one marks them all
  { faults: TEXT }    a run-time fault on this line that holds TEXT
  { when N faults: TEXT }  the same, in the run that is given the number N as its input
  { with OPTIONS prints: TEXT }  a run of its own, with that one line as its output
  { options: ... }    the only options to use
  { always: ... }     options to add to every run
  { only: collectors }     it needs a collector
  { only: large heaps }    it allocates too much for --stress
  { static frames refuse it }

Otherwise a program in strict/ gets --strict, one in errors/ --dialect=iso, one in turbo_errors/
nothing, and any other must behave
the same under rows of the pairwise cover, with --stress on collectors. With `when`, the input 0 must
run clean. A program with no such comment is left to other tests if it lies outside tests/.

STRATA_COVER says how many rows each program takes: a number, or `all`. Each program starts at
another row, so that between them they use the whole cover. With STRATA_BRIEF set, each program runs
only one of its ways, and its neighbours take the others.
"""
import os
import re
import sys
import unittest
from itertools import cycle
from pathlib import Path

from harness import COLLECTORS, HEAPS, PascalTest, pairwise_cover

TESTS = Path(__file__).resolve().parent
FOLDER_OPTIONS = {"strict": ["--strict"], "errors": ["--dialect=iso"], "turbo_errors": []}


def marks(text, word):
    """Yield (line number, groups) for each comment of this kind."""
    for number, line in enumerate(text.splitlines(), 1):
        for found in re.finditer(r"\{ " + word + r": ?(.*?) \}", line):
            yield number, found.groups()


def reported(done, kind):
    """The (line number, text) of each message of this kind, in the order of their lines."""
    found = re.findall(rf"^.*?:(\d+):\d+: {kind}: (.*)", done.errors, re.M)
    return sorted(((int(line), text) for line, text in found), key=lambda message: message[0])


class Example(PascalTest):
    def __init__(self, path, options, last_output=""):
        super().__init__()
        self.path, self.options, self.last_output, self.text = path, options, last_output, path.read_text()

    def __str__(self):
        return " ".join([self.path.name, *self.options])

    def assert_messages(self, done, found, expected):
        self.assertEqual([line for line, _ in found], [line for line, _ in expected], done.errors)
        for (_, message), (_, wanted) in zip(found, expected):
            self.assertIn(wanted, message)

    def assert_errors(self, done, code, expected):
        self.assert_messages(done, sorted(reported(done, "error")), expected)
        self.assertEqual(done.returncode, code, done.errors)

    def runTest(self):
        output = "".join(text.strip("|") + "\n" for _, (text,) in marks(self.text, "prints"))
        rejected = [(line, text) for line, (text,) in marks(self.text, "rejected")]
        faults = [(line, text) for line, (text,) in marks(self.text, "faults")]
        warnings = [(line, text) for line, (text,) in marks(self.text, "warns")]
        cases = list(marks(self.text, r"when (\d+) faults"))
        output += self.last_output
        self.assertTrue(output or rejected or faults or cases or warnings, "the program expects nothing")

        done = self.strata("run", self.path, *self.options, stdin=b"0\n")
        if "{ static frames refuse it }" in self.text and {"--frames=static", "--frames=sequential"} & {*self.options}:
            self.assert_fails(done, 1, "static frames")
            return
        self.assert_errors(done, 1 if rejected else 3 if faults else 0, rejected or faults)
        self.assertEqual(done.output, output)
        if warnings:
            self.assert_messages(done, reported(done, "warning"), warnings)
        for line, (number, text) in cases:
            with self.subTest(number=number):
                done = self.strata("run", self.path, *self.options, stdin=number.encode())
                self.assert_errors(done, 3, [(line, text)])


def rows_from(heaps, count, number):
    rows = pairwise_cover(heaps)
    count = min(count, len(rows))
    return [rows[(number * count + step) % len(rows)] for step in range(count)]


def cover_rows(text, number):
    """The collectors get two rows in three, since the explicit heaps all run much the same code."""
    wanted = os.environ.get("STRATA_COVER", "3")
    count = sys.maxsize if wanted == "all" else int(wanted)
    stress = [] if "{ only: large heaps }" in text else ["--stress"]
    collected = [row + stress for row in rows_from(COLLECTORS, count - count // 3, number)]
    return collected + ([] if "{ only: collectors }" in text else rows_from(HEAPS, count // 3, number))


def general_rows(path, text, number):
    plain = ["--heap=" + COLLECTORS[number % len(COLLECTORS)]] if "{ only: collectors }" in text else []
    rows = [plain] + cover_rows(text, number)
    if path.parent.name != "faults" and path.is_relative_to(TESTS):
        rows.append(rows[number % len(rows)] + ["--no-checks"])
    if path.parent.name == "language":
        rows.append(rows[(number + 1) % len(rows)] + ["--strict"])
    return [rows[number % len(rows)]] if "STRATA_BRIEF" in os.environ else rows


def examples(path, number):
    text = path.read_text()
    own = [options.split() for _, (options,) in marks(text, "options")]
    if own or path.parent.name in FOLDER_OPTIONS:
        return [Example(path, options) for options in own or [FOLDER_OPTIONS[path.parent.name]]]
    if not path.is_relative_to(TESTS) and not any(marks(text, "[^}]*(?:prints|faults)")):
        return []
    always = [word for _, (options,) in marks(text, "always") for word in options.split()]
    rows = general_rows(path, text, number)
    variants = [(options.split(), line + "\n") for _, (options, line) in marks(text, "with (.*?) prints")]
    variants = variants or [([], "")]
    turns = zip(range(max(len(rows), len(variants))), cycle(rows), cycle(variants))
    return [Example(path, row + always + options, output) for _, row, (options, output) in turns]


def main():
    paths = sorted((TESTS / sys.argv[1]).resolve().glob("*.pas"))
    suite = unittest.TestSuite(each for number, path in enumerate(paths) for each in examples(path, number))
    result = unittest.TextTestRunner().run(suite)
    sys.exit(0 if result.wasSuccessful() and result.testsRun > 0 else 1)


if __name__ == "__main__":
    main()
