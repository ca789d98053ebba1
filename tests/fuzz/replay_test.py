"""Runs each fuzz target on its saved inputs: the files in seeds/, and the corpus in saved/.

Usage: replay_test.py FUZZ_REPLAY
"""
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

REPLAY = Path(sys.argv.pop(1)).resolve()
HERE = Path(__file__).resolve().parent
TARGETS = re.search(r"FUZZ_TARGETS \?= (.*)", (HERE / "tests.mk").read_text())[1].split()


class SavedInputs(unittest.TestCase):
    def test_no_input_crashes_or_hangs_its_reader(self):
        for target in TARGETS:
            with self.subTest(target), tempfile.TemporaryDirectory() as folder:
                with tarfile.open(HERE / f"saved/{target}.tar.xz") as archive:
                    archive.extractall(f"{folder}/saved")
                inputs = sorted([*HERE.glob(f"seeds/{target}/*"), *Path(folder, "saved").iterdir()])
                done = subprocess.run([REPLAY, *inputs], cwd=folder, stdin=subprocess.DEVNULL,
                                      stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, timeout=300,
                                      env=os.environ | {"STRATA_FUZZ_TARGET": target, "STRATA_CHECKERS": "0"})
                _, *reports = done.stderr.decode(errors="replace").split("fuzz_replay: ")
                self.assertEqual((done.returncode, len(reports)), (0, len(inputs)), reports[-1:])
                self.assertGreater(len(inputs), 10)


if __name__ == "__main__":
    unittest.main()
