"""Types that hold no pointers lie as under Free Pascal. LAYOUT_SEEDS says how many programs to try."""
import os
import platform
import unittest

from harness import PascalTest
from random_types import program

MODES = ["fpc", "tp", "objfpc", "delphi"]
SEEDS = int(os.environ.get("LAYOUT_SEEDS", 1 if os.environ.get("STRATA_BRIEF") else len(MODES)))


@unittest.skipUnless(platform.machine() == "x86_64", "Free Pascal's layouts differ on other machines")
class Layout(PascalTest):
    def test_random_types_have_the_same_bytes(self):
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                name = self.write(program(seed, MODES[seed % len(MODES)], 16))
                built = self.start("fpc", "-opeer", name)
                self.assertEqual(built.returncode, 0, built.output)
                done = self.strata("run", name)
                self.assertEqual(done.returncode, 0, done.errors)
                self.assertEqual(done.output.splitlines(), self.start("./peer").output.splitlines())


if __name__ == "__main__":
    unittest.main()
