"""Random Turbo programs print what they do under Free Pascal, on every heap, and leak nothing.

SEED, ROUNDS and STRATEGIES in the environment run other programs, more of them, and each on more
heaps. A program that fails is left in the working folder.
"""
import os
import random
import unittest
from pathlib import Path

from harness import COLLECTORS, HEAPS, PascalTest, pairwise_cover, without_warnings
from random_turbo import random_turbo

SEED = int(os.environ.get("SEED", 1))
ROUNDS = int(os.environ.get("ROUNDS", 1 if os.environ.get("STRATA_BRIEF") else 2))
STRATEGIES = int(os.environ.get("STRATEGIES", 2))
ROUTINES = 4


def strategies(seed):
    """Successive seeds take collectors and explicit heaps in turn, so that between them they use all."""
    chance = random.Random(seed)
    for turn in range(seed * STRATEGIES, (seed + 1) * STRATEGIES):
        heaps, extra = (HEAPS, "--leaks") if turn % 2 else (COLLECTORS, "--stress")
        heap = heaps[turn // 2 % len(heaps)]
        yield [*chance.choice([row for row in pairwise_cover(heaps) if row[0] == "--heap=" + heap]), extra]


class TurboPrograms(PascalTest):
    def compare(self, text, seed):
        built = self.start("fpc", self.write(text, "peer.pas"))
        self.assertEqual(built.returncode, 0, built.output)
        expected = self.start("./peer")
        self.assertEqual(expected.returncode, 0, expected.errors)
        for row in strategies(seed):
            done = self.run_text(text, *row)
            remark = "no leaks: no object is left\n" if "--leaks" in row else ""
            self.assertEqual((done.returncode, without_warnings(done.errors)), (0, remark), row)
            self.assertEqual(done.output.splitlines(), expected.output.splitlines(), row)

    def test_they_agree_with_free_pascal(self):
        for seed in range(SEED, SEED + ROUNDS):
            text = random_turbo(seed, ROUTINES)
            with self.subTest(seed=seed):
                try:
                    self.compare(text, seed)
                except AssertionError:
                    Path(f"failed-turbo-{seed}.pas").write_text(text)
                    raise


if __name__ == "__main__":
    unittest.main()
