"""Every subcommand writes its output by the same rules, and none replaces an input."""
import os
import stat
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

STRATA = sys.argv[1]
FILES = {"p.pas": "uses u; begin {$I more.inc} end.", "u.pas": "unit u; interface implementation end.",
         "more.inc": "write(1)", "data": "1 2\n", "h.heap": "holes 30 50 40\nallocate x 35\n",
         "c.calls": "main 8: leaf\nleaf 8:\n", "d.log": "@heap malloc 10 8\n",
         "f.f": "      INCLUDE 'f.inc'\n      END\n", "f.inc": "      COMMON /B/ X\n",
         "own.pas": "var f: text; begin assign(f, 'data'); reset(f); assign(f, 'made'); rewrite(f); write(f, 1);"
                    "close(f) end."}
PASCAL = ["p.pas", "u.pas", "more.inc"]
# A command line, and the files that it reads or names.
WRITERS = [("build p.pas -o {}", PASCAL), ("build p.pas --emit=c -o {}", PASCAL), ("layout p.pas -o {}", PASCAL),
           ("run p.pas --trace={} -- data", PASCAL + ["data"]), ("view p.pas -o {} -- data", PASCAL + ["data"]),
           ("layout c.calls -o {}", ["c.calls"]), ("layout f.f -o {}", ["f.f", "f.inc"]),
           ("replay h.heap -o {}", ["h.heap"]), ("view h.heap -o {}", ["h.heap"]), ("view d.log -o {}", ["d.log"]),
           ("record -o {} -- env true data --input=d.log", ["data", "d.log"])]


class Outputs(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cache = tempfile.TemporaryDirectory()
        cls.addClassCleanup(cache.cleanup)
        cls.environment = {**os.environ, "XDG_CACHE_HOME": cache.name}

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        for name, text in FILES.items():
            (self.folder / name).write_text(text)

    def strata(self, line, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, **environment):
        return subprocess.run([STRATA, *line.split()], cwd=self.folder, env={**self.environment, **environment},
                              stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, timeout=120)

    def succeeds(self, line, **options):
        done = self.strata(line, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def assert_refused(self, done, message=b"would replace"):
        self.assertIn(done.returncode, (1, 2))
        self.assertIn(message, done.stderr)
        self.assertEqual({name: (self.folder / name).read_text() for name in FILES}, FILES)

    def test_no_input_is_replaced_under_any_name(self):
        for name in FILES:
            os.symlink(name, self.folder / f"soft-{name}")
            os.link(self.folder / name, self.folder / f"hard-{name}")
        for line, inputs in WRITERS:
            for name in inputs:
                for spelling in name, f"../{self.folder.name}/./{name}", f"soft-{name}", f"hard-{name}":
                    with self.subTest(line.format(spelling)):
                        self.assert_refused(self.strata(line.format(spelling)))

    def test_standard_input_is_an_input(self):
        for line, _ in WRITERS:
            with self.subTest(line), open(self.folder / "own.pas") as redirected:
                self.assert_refused(self.strata(line.format("own.pas"), stdin=redirected))

    def test_an_argument_counts_before_its_file_exists(self):
        for line in "run p.pas --trace=new -- ./new", "view p.pas -o new -- new", "record -o new -- touch new":
            self.assert_refused(self.strata(line))
            self.assertFalse((self.folder / "new").exists())

    def test_the_recorded_command_and_the_librarys_trace_count(self):
        (self.folder / "data").chmod(0o700)
        self.assert_refused(self.strata("record -o data -- data", PATH=str(self.folder)))
        self.assert_refused(self.strata("run p.pas", STRATA_TRACE="u.pas"))

    def test_a_file_that_the_program_opens_itself_is_kept(self):
        for line in "view own.pas -o made", "view own.pas -o data", "run own.pas --trace=data":
            with self.subTest(line):
                done = self.strata(line)
                self.assert_refused(done)
                self.assertEqual((self.folder / "made").read_text(), "1")
                self.assertGreater(Path(done.stderr.split()[-2].decode()).stat().st_size, 0)
        (self.folder / "made").unlink()
        self.assert_refused(self.strata("run own.pas --trace=made"), b"the program wrote this file too")

    def test_a_replaced_file_keeps_its_permissions_and_its_link(self):
        old, link = self.folder / "old", self.folder / "link"
        link.symlink_to("old")
        for line, _ in WRITERS:
            with self.subTest(line):
                old.write_text("old")
                old.chmod(0o640)
                self.succeeds(line.format("link"))
                self.assertNotEqual(old.read_bytes(), b"old")
                self.assertEqual(stat.S_IMODE(old.stat().st_mode), 0o750 if line == WRITERS[0][0] else 0o640)
                self.assertTrue(link.is_symlink())
                self.assertEqual(sorted(os.listdir(self.folder)), sorted([*FILES, "old", "link"]))

    def test_a_link_to_nothing_and_a_long_name_are_written(self):
        (self.folder / "link").symlink_to("x" * 255)
        self.succeeds("layout c.calls -o link")
        self.assertIn("leaf", (self.folder / ("x" * 255)).read_text())

    def test_devices_and_pipes_are_written_as_they_are(self):
        for line, _ in WRITERS:
            with self.subTest(line):
                self.succeeds(line.format("/dev/null"))
                self.assertGreater(len(self.succeeds(line.format("/dev/stdout")).stdout), 10)
                self.assert_refused(self.strata(line.format("/dev/full")), b"No space left")
                self.assert_refused(self.strata(line.format(".")), b"Is a directory")

    def test_standard_output_is_appended_to(self):
        with open(self.folder / "data", "a") as appended:
            self.succeeds("layout c.calls -o /dev/stdout", stdout=appended)
        self.assertEqual((self.folder / "data").read_bytes(), b"1 2\n" + self.succeeds("layout c.calls").stdout)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
