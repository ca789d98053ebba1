"""Random programs print the same under every storage strategy, and the ISO ones under Free Pascal.

SEED, ROUNDS, CASES and STRATEGIES in the environment run other programs, more of them, larger ones,
and each in more ways. A program that fails is left in the working folder.
"""
import os
import random
import unittest
from pathlib import Path

from harness import COLLECTORS, HEAPS, PascalTest, pairwise_cover, without_warnings
from random_program import random_program

SEED = int(os.environ.get("SEED", 1))
ROUNDS = int(os.environ.get("ROUNDS", 1))
CASES = int(os.environ.get("CASES", 3))
STRATEGIES = int(os.environ.get("STRATEGIES", 2))
STATIC_FRAMES = {"--frames=static", "--frames=sequential"}


def strategies(chooser, features):
    """Mostly collectors, under stress, since they ask the most of the compiler."""
    rows = [row + ["--stress"] for row in pairwise_cover(COLLECTORS)] * 3 + pairwise_cover(HEAPS[:1] + HEAPS[-1:])
    if "recursion" in features:
        rows = [row for row in rows if not STATIC_FRAMES & set(row)]
    return [row + ["--no-checks"] * (chooser.random() < 0.25) for row in chooser.sample(rows, STRATEGIES)]


class Strategies(PascalTest):
    def output_of(self, text, *options):
        done = self.run_text(text, "--dialect=iso", *options)
        self.assertEqual((done.returncode, without_warnings(done.errors)), (0, ""), options)
        return done.output

    def output_of_free_pascal(self, text):
        built = self.start("fpc", "-Miso", "-Cro", self.write(text, "peer.pas"))
        self.assertEqual(built.returncode, 0, built.output)
        return self.start("./peer").output

    def compare(self, seed, features, meanings):
        chooser = random.Random(f"{seed} {features}")
        text = random_program(chooser.random(), features, CASES)
        meaning = chooser.choice(meanings).split()
        kept = Path(f"failed-{seed}-{'-'.join(features)}.pas")
        try:
            is_iso = not meaning and set(features) <= {"recursion", "shadowing"}
            expected = self.output_of_free_pascal(text) if is_iso else self.output_of(text, *meaning)
            self.assertEqual(len(expected.splitlines()), CASES)
            for row in strategies(chooser, features):
                self.assertEqual(self.output_of(text, *meaning, *row), expected, meaning + row)
        except AssertionError:
            kept.write_text(text)
            raise

    def agree(self, *features, meanings=("",)):
        for seed in range(SEED, SEED + ROUNDS):
            with self.subTest(seed=seed):
                self.compare(seed, features, meanings)

    def test_iso_programs(self):
        self.agree("recursion", "shadowing")

    def test_iso_programs_that_static_frames_take(self):
        self.agree()

    def test_additions(self):
        self.agree("recursion", "additions", meanings=("", "", "--pass=reference", "--pass=value-result"))

    def test_additions_that_static_frames_take(self):
        self.agree("additions", "unique")

    def test_closures_and_tasks(self):
        self.agree("recursion", "additions", "outliving")

    def test_closures_and_tasks_that_own(self):
        self.agree("recursion", "unique", "outliving")

    def test_dynamic_scope(self):
        self.agree("recursion", "additions", "shadowing",
                   meanings=("--scope=dynamic", "--scope=dynamic --binding=deep"))


if __name__ == "__main__":
    unittest.main()
