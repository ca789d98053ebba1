"""Checks the replacement's names and types against libgc's own: interface_test.py LIBRARY COMPILER"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ["gc", "gc_mark", "gc_typed", "gc_inline", "gc_gcj", "gc_disclaim", "javaxfc"]
ADDED_SINCE_8_2_2 = {"GC_get_sp_corrector", "GC_set_sp_corrector"}


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def exports(library):
    lines = output_of("nm", "--dynamic", "--defined-only", "--portability", library).splitlines()
    return {line.split()[0] for line in lines if not line.startswith("_")}


class Interface(unittest.TestCase):
    def test_the_manual_lists_just_what_is_absent(self):
        theirs = exports(output_of(COMPILER, "-print-file-name=libgc.so").strip())
        ours = exports(LIBRARY)
        manual = (ROOT / "docs/libgc.md").read_text()
        listed = set(re.findall(r"^\| (.*?) \|", manual.split("## Absent")[1].split("\n## ")[0], re.MULTILINE))
        absent = {name for cell in listed for name in re.findall(r"`(GC_\w+)`", cell)}
        self.assertEqual(ours & absent, set())
        self.assertLessEqual(ADDED_SINCE_8_2_2, ours)
        if re.search(r"VERSION_MINOR 2\b", Path("/usr/include/gc/gc_version.h").read_text()):
            self.assertEqual(ours - theirs - ADDED_SINCE_8_2_2, set())
            self.assertEqual(theirs - ours - absent, set())

    def test_definitions_match_the_headers(self):
        includes = [argument for name in HEADERS for argument in ["-include", f"gc/{name}.h"]]
        done = subprocess.run([COMPILER, "-fsyntax-only", "-w", "-D_GNU_SOURCE", "-DGC_THREADS",
                               "-DGC_NO_THREAD_REDIRECTS", "-DGC_SUSPEND_THREAD_ID=pthread_t", f"-I{ROOT}",
                               f"-I{ROOT}/include", *includes, *ROOT.glob("lib/libgc/**/*.c")],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)


if __name__ == "__main__":
    LIBRARY, COMPILER = sys.argv.pop(1), sys.argv.pop(1)
    unittest.main()
