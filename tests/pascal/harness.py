"""What the Pascal tests share: a scratch folder with its own cache, and running the command."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

STRATA = os.environ["STRATA"]
HEAPS = ["pages", "never-free", "first-fit", "next-fit", "best-fit", "lea", "power-of-two", "tlsf"]


class PascalTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")}

    def write(self, text, name="test.pas"):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def start(self, *command, stdin=b"", **environment):
        done = subprocess.run(command, input=stdin, capture_output=True, cwd=self.folder, timeout=300,
                              env={**self.environment, **environment})
        done.output = done.stdout.decode(errors="replace")
        done.errors = done.stderr.decode(errors="replace")
        return done

    def strata(self, *arguments, **options):
        return self.start(STRATA, *arguments, **options)

    def run_text(self, text, *arguments, **options):
        return self.strata("run", self.write(text), *arguments, **options)

    def assert_prints(self, done, expected):
        self.assertEqual((done.returncode, done.errors, done.output), (0, "", expected))

    def assert_fails(self, done, code, message):
        self.assertIn(message, done.errors)
        self.assertEqual(done.returncode, code)
