"""What the tests of strata layout share. BUILD, in the environment, is the build folder."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD"]).resolve()
STRATA = BUILD / "strata"
HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[2] / "examples/layout"


def by_name(items, key=None):
    return {item["name"]: item if key is None else item[key] for item in items}


class LayoutCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def tool(self, *command):
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=self.folder).stdout

    def attempt(self, *arguments):
        done = subprocess.run([STRATA, "layout", *arguments], capture_output=True, text=True,
                              errors="replace", timeout=120, cwd=self.folder)
        self.assertNotIn("Sanitizer", done.stderr)
        self.assertNotIn("runtime error", done.stderr)
        return done

    def layout(self, *arguments, status=0):
        done = self.attempt(*arguments)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def report(self, *arguments, status=0):
        return json.loads(self.layout(*arguments, "--format=json", status=status).stdout)

    def refused(self, message, *arguments, status=1):
        done = self.layout(*arguments, status=status)
        self.assertEqual(done.stdout, "")
        self.assertIn(message, done.stderr)
