"""The heap profiler, on a program whose sites are known: profile_test.py PROGRAM STATIC_PROGRAM"""
import bisect
import os
import re
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

PROGRAM, STATIC_PROGRAM = sys.argv[1:3]
LINE = re.compile(r"(\d+): (\d+) \[(\d+): (\d+)\] @((?: 0x[0-9a-f]+)*)")
KEPT = {"keep_small": 40, "keep_zeroed": 1500, "keep_aligned": 100, "keep_grown": 300}


class Profile:
    def __init__(self, path, program):
        body, self.maps = path.read_text().split("\n\nMAPPED_LIBRARIES:\n")
        self.heading, _, *lines = body.split("\n")
        listing = subprocess.run(["nm", "-n", program], capture_output=True, text=True, check=True).stdout
        symbols = [(int(address, 16), name) for address, name in re.findall(r"^(\w+) [tT] (\w+)", listing, re.M)]
        self.live, self.blocks, self.allocated, self.stacks = Counter(), Counter(), Counter(), {}
        for line in lines:
            blocks, live, _, allocated, stack = LINE.fullmatch(line).groups()
            names = [symbols[bisect.bisect(symbols, (int(address, 16),)) - 1][1] for address in stack.split()]
            site = next((name for name in names if name.startswith(("keep_", "drop_"))), None)
            self.live[site] += int(live)
            self.blocks[site] += int(blocks)
            self.allocated[site] += int(allocated)
            self.stacks.setdefault(site, []).append(names)


class Profiler(unittest.TestCase):
    def run_program(self, *arguments, program=PROGRAM, **settings):
        """Returns the profiles by process, each list in order."""
        with tempfile.TemporaryDirectory() as folder:
            environment = {**os.environ, "STRATA_MALLOC_PROFILE": "out",
                           **{"STRATA_MALLOC_" + name: str(value) for name, value in settings.items()}}
            self.done = subprocess.run([program, *arguments], cwd=folder, env=environment, text=True,
                                       capture_output=True, timeout=120)
            found = {}
            for path in sorted(Path(folder).iterdir()):
                process, number = re.fullmatch(r"out\.(\d+)\.(\d+)\.heap", path.name).groups()
                self.assertEqual(int(number), len(found.setdefault(process, [])))
                found[process].append(Profile(path, program))
            return list(found.values())

    def profiles(self, *arguments, **settings):
        found = self.run_program(*arguments, **settings)
        self.assertEqual((self.done.returncode, self.done.stderr), (0, ""))
        return found

    def test_a_period_of_one_counts_every_block_exactly(self):
        for program in (PROGRAM, STATIC_PROGRAM):
            [[profile]] = self.profiles("once", program=program, PROFILE_PERIOD=1)
            for site, size in KEPT.items():
                self.assertEqual((profile.blocks[site], profile.live[site]), (1000, 1000 * size), site)
            self.assertEqual((profile.live["keep_large"], profile.allocated["keep_large"]), (3000000, 3200000))
            self.assertEqual((profile.live["drop_small"], profile.allocated["drop_small"]), (0, 40000))
            self.assertEqual(profile.stacks["keep_small"][0][:3], ["keep_small", "run_sites", "main"])
            [stack] = profile.stacks["keep_aligned"]
            self.assertEqual(stack[stack.index("keep_aligned"):][1:4], ["with_variable_frame", "run_sites", "main"])
            self.assertRegex(profile.heading, rf"^heap profile: \d+: {profile.live.total()} \[.*\] @ heapprofile$")
            self.assertIn(program, profile.maps)

    def test_the_allocator_leaves_out_its_own_frames(self):
        [[profile]] = self.profiles("once", PROFILE_PERIOD=1)
        for site in ("keep_small", "keep_zeroed", "keep_aligned", "keep_large"):
            self.assertEqual({stack[0] for stack in profile.stacks[site]}, {site})

    def test_estimates_are_unbiased(self):
        # The smallest site gets 3,900 samples, so 12% is over seven standard deviations.
        [[profile]] = self.profiles("once", "50000", PROFILE_PERIOD=512)
        for site, size in KEPT.items():
            self.assertAlmostEqual(profile.live[site] / (50000 * size), 1, delta=0.12, msg=site)
        self.assertAlmostEqual(profile.allocated["drop_small"] / (50000 * 40), 1, delta=0.12)
        self.assertEqual((profile.live["drop_small"], profile.live["drop_dirty"]), (0, 0))

    def test_a_call_a_signal_and_the_exit_each_write_one(self):
        [profiles] = self.profiles("steps", "100", PROFILE_PERIOD=1)
        self.assertEqual([profile.live["keep_small"] for profile in profiles], [4000, 8000, 12000])

    def test_threads_add_up_and_a_child_has_its_own_file(self):
        found = self.profiles("threads", PROFILE_PERIOD=1)
        self.assertEqual([len(profiles) for profiles in found], [1, 1])
        self.assertIn(4 * 1000 * 40, [profile.live["keep_small"] for [profile] in found])

    def test_an_adapting_period_still_adds_up(self):
        # Whatever the periods were, each is counted once, so the error is at most the last one.
        [[profile]] = self.profiles("once", "50000")
        [[exact]] = self.profiles("once", "50000", PROFILE_PERIOD=4096)
        self.assertAlmostEqual(profile.allocated.total() / exact.allocated.total(), 1, delta=0.25)

    def test_it_is_off_unless_asked_and_names_a_bad_setting(self):
        self.assertEqual(self.profiles("off", PROFILE=""), [])
        for name, value, message in (("PROFILE", "missing/out", "missing/out"), ("PROFILE", "x" * 2000, "xxx"),
                                     ("PROFILE_PERIOD", "0", "PERIOD"), ("PROFILE_PERIOD", "4K", "PERIOD"),
                                     ("PROFILE_SIGNAL", "-1", "SIGNAL")):
            self.assertEqual(self.run_program("off", **{name: value}), [])
            self.assertEqual(self.done.returncode, 0)
            self.assertRegex(self.done.stderr, "^strata: no heap profile: .*" + message)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
