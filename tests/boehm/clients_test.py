"""Debian's unmodified clients print the same on libgc and on the replacement: clients_test.py FOLDER"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "clients"


class Clients(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def output_of(self, command, **variables):
        done = subprocess.run(command, env=os.environ | {"HOME": str(self.folder)} | variables, cwd=self.folder,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def output_on_replacement(self, command):
        log = self.folder / "log"
        output = self.output_of(command, LD_LIBRARY_PATH=LIBRARY_FOLDER, GC_PRINT_STATS="1", GC_LOG_FILE=str(log))
        self.assertGreater(log.read_text().count("KiB pointer-free"), 2, "the replacement hardly collected")
        return output

    def check(self, command, expected_part):
        output = self.output_on_replacement(command)
        self.assertEqual(output, self.output_of(command))
        self.assertIn(expected_part, output)

    def test_guile(self):
        """On libgc itself, a race in Guile crashes about one such run in a hundred, so it is not run."""
        self.assertEqual(self.output_on_replacement(["guile", "--no-auto-compile", PROGRAMS / "weak.scm"]),
                         "threads #t\nweak keys #t\nweak values #t\nguardian #t\nfork #t\n")

    def test_ecl(self):
        self.check(["ecl", "--norc", "--shell", PROGRAMS / "weak.lisp"], "threads T\nweak pointers T\nfinalizers T\n")

    def test_neko(self):
        self.output_of(["nekoc", shutil.copy(PROGRAMS / "threads.neko", self.folder)])
        self.check(["neko", "threads.n"], "total 3155600\n")

    def test_poke(self):
        self.check(["poke", "-q", "-L", PROGRAMS / "strings.pk"], "total 168890\n")

    def test_w3m(self):
        rows = "".join(f"<tr><td><b>{row}</b></td><td><a href='#{row}'>item {row}</a></td></tr>" for row in range(2000))
        (self.folder / "table.html").write_text(f"<table border=1>{rows}</table>")
        self.check(["w3m", "-dump", "table.html"], "item 1999")


if __name__ == "__main__":
    LIBRARY_FOLDER = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
