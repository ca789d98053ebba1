"""What the tests of exercises share. BUILD, in the environment, is the build folder."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

STRATA = Path(os.environ["BUILD"]).resolve() / "strata"
IS_SANITIZED = bool(os.environ.get("SANITIZE"))
ROOT = Path(__file__).resolve().parents[3]

HOLES = """holes 30 50 40     # in address order
allocate x 35
allocate y 10
allocate z 20
"""
OBJECTS = """object A 10 -> E B
object B 20 -> D
object C 30
object D 40 -> B
object E 50 -> C
roots A
cut A B
collect
"""


class ExerciseCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        os.environ["XDG_CACHE_HOME"] = self.enterContext(tempfile.TemporaryDirectory())

    def strata(self, *arguments, status=0, input=""):
        done = subprocess.run([STRATA, *arguments], capture_output=True, encoding="utf-8",
                              errors="replace", timeout=120, input=input, cwd=self.folder)
        self.assertNotIn("Sanitizer", done.stderr)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def pose(self, text, *options, command="replay", status=0):
        (self.folder / "e.heap").write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.strata(command, "e.heap", *options, status=status)

    def steps(self, text, *options):
        return [line.strip() for line in self.pose(text, *options).stdout.splitlines()]

    def final(self, text, *options, key=None):
        heaps = json.loads(self.pose(text, "--format=json", *options).stdout)["heaps"]
        return {heap["name"]: heap if key is None else heap[key] for heap in heaps}
