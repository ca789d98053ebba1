"""The pairwise cover is one, and run_examples.py runs a program under each of its rows."""
import os
import unittest
from itertools import combinations
from unittest import mock

from harness import COLLECTORS, HEAPS, pairwise_cover
from run_examples import examples_by_folder, is_refused


def settings(options):
    """The storage options that take effect: the last of each name."""
    last = {option.split("=")[0]: option for option in options}
    return [last.get(name) for name in ("--heap", "--frames", "--nonlocal", "--blocks")]


class Cover(unittest.TestCase):
    def test_each_value_meets_each_value_of_every_other_option(self):
        for heaps in COLLECTORS, HEAPS:
            for first, second in combinations(zip(*pairwise_cover(heaps)), 2):
                self.assertEqual(len(set(zip(first, second))), len(set(first)) * len(set(second)), (first, second))

    def test_every_row_runs_a_program(self):
        with mock.patch.dict(os.environ, clear=True):
            runs = [settings(each.options) for folder in examples_by_folder().values() for each in folder
                    if not is_refused(each.text, each.options)]
        self.assertEqual([row for row in pairwise_cover(COLLECTORS) + pairwise_cover(HEAPS) if row not in runs], [])


if __name__ == "__main__":
    unittest.main()
