"""What the tests of `strata check` share."""
import json
import os
import re
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD"]).resolve()
STRATA = BUILD / "strata"

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

# The name that a subject's comment gives to a line, by file and number.
LABELS = {(path.name, number): label
          for path in (Path(__file__).parent / "subjects").glob("*.c*")
          for number, line in enumerate(path.read_text().splitlines(), 1)
          for label in re.findall(r"/\* @(\w+)", line)}


def subject(name):
    return BUILD / "tests/checker" / f"check_{name}"


def labels(stack):
    """The named lines of a stack, innermost first."""
    places = [(Path(frame["file"]).name, frame["line"]) for frame in stack]
    return [LABELS[place] for place in places if place in LABELS]


def entries(listed):
    return [(labels(entry["stack"])[0], entry["bytes"], entry["blocks"]) for entry in listed]


class CheckTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.output = self.folder / "report.json"

    def strata(self, *words, status, **settings):
        done = subprocess.run([STRATA, *words], capture_output=True, text=True, timeout=120,
                              cwd=self.folder, **settings)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def check(self, program, scene, *options, status, **variables):
        """Returns the report, and leaves what the program printed in self.printed."""
        done = self.strata("check", "--format=json", "-o", self.output, *options, "--",
                           subject(program), scene, status=status, env=os.environ | variables)
        self.printed = done.stdout
        self.assertEqual(done.stderr, "")
        return json.loads(self.output.read_text())
