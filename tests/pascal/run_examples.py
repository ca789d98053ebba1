"""Runs the programs of one folder. Each carries what it expects, in comments:

  { prints: TEXT }    the next line of output; a bar at either end of TEXT keeps spaces
  { rejected: TEXT }  a compile error on this line that holds TEXT; no other error may appear
  { faults: TEXT }    a run-time fault on this line that holds TEXT
  { when N faults: TEXT }  the same, in the run that is given the number N as its input
  { with OPTIONS prints: TEXT }  a run of its own, with that one line as its output
  { options: ... }    the only options to use
  { always: ... }     options to add to every run
  { only: collectors }     it needs a collector
  { only: large heaps }    it allocates too much for --stress
  { static frames refuse it }

Otherwise a program in strict/ gets --strict, one in errors/ gets nothing, and any other must behave
the same under rows of the pairwise cover, with --stress on collectors. STRATA_COVER says how many
rows each program takes: `all`, or by default one for each heap. With `when`, the input 0 must run clean.
"""
import os
import re
import sys
import unittest
from pathlib import Path

from harness import COLLECTORS, HEAPS, PascalTest, pairwise_cover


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
        own_output = [text for _, (options, text) in marks(self.text, "with (.*?) prints")
                      if self.options[:len(options.split())] == options.split()]
        output += "".join(text + "\n" for text in own_output[-1:])
        self.assertTrue(output or rejected or faults or cases, "the program expects nothing")

        done = self.strata("run", self.path, *self.options, stdin=b"0\n")
        if "{ static frames refuse it }" in self.text and {"--frames=static", "--frames=sequential"} & {*self.options}:
            self.assert_fails(done, 1, "static frames")
            return
        self.assert_errors(done, 1 if rejected else 3 if faults else 0, rejected or faults)
        self.assertEqual(done.output, output)
        for line, (number, text) in cases:
            with self.subTest(number=number):
                done = self.strata("run", self.path, *self.options, stdin=number.encode())
                self.assert_errors(done, 3, [(line, text)])


def cover_rows(text, number):
    """Each program starts at another row, so that between them they use the whole cover."""
    rows = pairwise_cover()
    wanted = os.environ.get("STRATA_COVER", str(len(HEAPS + COLLECTORS)))
    count = len(rows) if wanted == "all" else int(wanted)
    for row in (rows[(number * count + step) % len(rows)] for step in range(count)):
        is_collected = row[0].removeprefix("--heap=") in COLLECTORS
        if is_collected or "{ only: collectors }" not in text:
            yield row + ["--stress"] * (is_collected and "{ only: large heaps }" not in text)


def option_sets(path, number):
    text = path.read_text()
    own = [options.split() for _, (options,) in marks(text, "options")]
    if own or path.parent.name in ("strict", "errors"):
        return own or [["--strict"] if path.parent.name == "strict" else []]
    always = [word for _, (options,) in marks(text, "always") for word in options.split()]
    rows = list(cover_rows(text, number))
    if "{ only: collectors }" in text:
        rows.append(["--heap=" + COLLECTORS[number % len(COLLECTORS)]])
    else:
        rows.append([])
    if path.parent.name != "faults":
        rows.append(rows[0] + ["--no-checks"])
    if path.parent.name == "language":
        rows.append(rows[0] + ["--strict"])
    variants = [options.split() for _, (options, _) in marks(text, "with (.*?) prints")] or [[]]
    return [variants[turn % len(variants)] + always + rows[turn % len(rows)]
            for turn in range(max(len(rows), len(variants)))]


def main():
    paths = sorted((Path(__file__).resolve().parent / sys.argv[1]).glob("*.pas"))
    suite = unittest.TestSuite(Example(path, options) for number, path in enumerate(paths)
                               for options in option_sets(path, number))
    result = unittest.TextTestRunner().run(suite)
    sys.exit(0 if result.wasSuccessful() and result.testsRun > 0 else 1)


if __name__ == "__main__":
    main()
