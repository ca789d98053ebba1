"""A full disk, a closed pipe or an interrupt leaves no half-written output and no bad cache entry."""
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

STRATA = sys.argv[1]
FILES = {"p.pas": "program p(output); var i: integer; begin for i := 1 to 100000 do writeln(i:1) end.",
         "h.heap": "holes 30 50 40\nallocate x 35\n", "c.calls": "main 8: leaf\nleaf 8:\n",
         "d.log": "@heap malloc 10 8\n", "old": "old", "old.html": "old"}
WRITERS = ["build p.pas -o old", "build p.pas --emit=c -o old", "layout p.pas -o old", "layout c.calls -o old.html",
           "replay h.heap -o old", "view h.heap -o old.html", "view p.pas -o old.html",
           "view d.log -o old.html"]
PRINTERS = ["--help", "run --help", "run p.pas", "build p.pas --emit=c", "layout c.calls", "replay h.heap",
            "replay d.log --heap=tlsf"]


def small_disk(handler):
    def limit():
        signal.signal(signal.SIGXFSZ, handler)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))
    return limit


class Mishaps(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder, self.cache = Path(scratch.name, "work"), Path(scratch.name, "strata")
        self.environment = {**os.environ, "XDG_CACHE_HOME": scratch.name}
        self.folder.mkdir()
        for name, text in FILES.items():
            (self.folder / name).write_text(text)

    def start(self, line, stdout=subprocess.PIPE, **options):
        return subprocess.Popen([STRATA, *line.split()], cwd=self.folder, env=self.environment, text=True,
                                stdout=stdout, stderr=subprocess.PIPE, **options)

    def finish(self, line, **options):
        process = self.start(line, **options)
        output, errors = process.communicate(timeout=120)
        return process.returncode, output, errors

    def assert_nothing_changed(self):
        self.assertEqual({path.name: path.read_text() for path in self.folder.iterdir()}, FILES)

    def test_a_full_disk_keeps_the_old_file(self):
        self.assertEqual(self.finish("run p.pas")[0], 0)
        for line in WRITERS:
            with self.subTest(line):
                status, _, errors = self.finish(line, preexec_fn=small_disk(signal.SIG_IGN))
                self.assertEqual(status, 1)
                self.assertIn("File too large", errors)
                self.assert_nothing_changed()

    def test_a_signal_in_the_middle_of_writing_keeps_the_old_file(self):
        self.assertEqual(self.finish("run p.pas")[0], 0)
        for line in WRITERS:
            with self.subTest(line):
                self.assertEqual(self.finish(line, preexec_fn=small_disk(signal.SIG_DFL))[0], -signal.SIGXFSZ)
                self.assert_nothing_changed()

    def test_a_full_disk_leaves_the_cache_empty(self):
        status, _, errors = self.finish("run p.pas", preexec_fn=small_disk(signal.SIG_IGN))
        self.assertEqual((status, list(self.cache.iterdir())), (1, []))
        self.assertIn("cannot write to the cache", errors)

    def test_output_that_is_lost_is_a_failure(self):
        for line in PRINTERS:
            with self.subTest(line), open("/dev/full", "w") as full:
                status, _, errors = self.finish(line, stdout=full)
                self.assertIn(status, (1, 3))
                self.assertIn("No space left on device", errors)

    def test_a_closed_pipe_ends_the_command_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for line in PRINTERS:
            with self.subTest(line):
                self.assertEqual(self.finish(line, stdout=writer), (-signal.SIGPIPE, None, ""))

    def test_an_interrupted_compilation_leaves_the_cache_empty(self):
        started = self.cache.with_name("started")
        compiler = self.cache.with_name("slow-cc")
        compiler.write_text(f"#!/bin/sh\necho half >program\n: >'{started}'\nexec sleep 100\n")
        compiler.chmod(0o700)
        self.environment["CC"] = str(compiler)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(number):
                process = self.start("build p.pas -o old", start_new_session=True,
                                     preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
                while not started.exists() and process.poll() is None:
                    time.sleep(0.01)
                os.killpg(process.pid, number)
                process.communicate(timeout=120)
                started.unlink()
                self.assertEqual((process.returncode, list(self.cache.iterdir())), (-number, []))
                self.assert_nothing_changed()

    def test_a_signal_to_the_command_alone_stops_all_of_the_compiler(self):
        started = self.cache.with_name("started")
        compiler = self.cache.with_name("slow-cc")
        compiler.write_text(f"#!/bin/sh\nsleep 1000 &\n: >'{started}'\nwait\n")
        compiler.chmod(0o700)
        self.environment["CC"] = str(compiler)
        for number in (signal.SIGTERM, signal.SIGKILL):
            with self.subTest(number):
                process = self.start("run p.pas")
                while not started.exists() and process.poll() is None:
                    time.sleep(0.01)
                process.send_signal(number)
                process.communicate(timeout=60)  # which ends only when nothing holds its pipes
                started.unlink()
                self.assertEqual(process.returncode, -number)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
