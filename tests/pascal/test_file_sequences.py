"""Seeded sequences of operations on files give the same results, error numbers and files as under Free Pascal.

SEQUENCES says how many to try. They keep clear of what strata does better on purpose: text that waits
in a buffer while its variable is assigned anew or another opens its file, numbers of over 255 characters,
and reading a folder as a typed file, which fails with 5 and not with 100.
"""
import os
import random
import subprocess
import unittest

from file_machine import ITEMS, PROGRAM, RAW, TEXTS, files_in, machine_source, step
from harness import PascalTest

SEQUENCES = int(os.environ.get("SEQUENCES", 30 if "STRATA_BRIEF" in os.environ else 300))
ODD_NAMES = ["absent/x", "plain/x"]
TEXT_PIECES = [b"12", b"-7", b"$1f", b"word", b" ", b"\t", b"\n", b"\r\n", b"\r", b"\x1a", b"\xe9", b"x " * 150]


def text_step(chance, slot):
    """Each text variable has files of its own."""
    def name():
        return chance.choice([f"text{slot}"] * 4 + [f"other{slot}"] * 2 + ["folder"] + ODD_NAMES)
    operation = chance.choice("assign reset reset rewrite append close flush erase rename write writeln put".split()
                              + ["flood"] + "char short line number eof eoln seekeof seekeoln".split() * 2)
    if operation == "assign":
        closing = step(PROGRAM, "ioresult") + step(slot, "close") + step(PROGRAM, "ioresult")
        return closing + step(slot, operation, name())
    if operation == "put":
        return step(slot, "write", 1) + step(slot, operation, chance.choice([9, 10, 13, 65]))
    return step(slot, operation, name() if operation == "rename" else chance.randrange(12))


def record_step(chance, slot):
    """The other variables share theirs."""
    own = "readall" if slot == RAW else "erase rename flood"
    operation = chance.choice(f"assign reset reset rewrite close truncate position size eof {own}".split()
                              + ["write", "read", "seek"] * 4)
    if operation in ("assign", "rename"):
        return step(slot, operation, chance.choice(["data"] * 8 + ["more"] * 3 + ODD_NAMES))
    numbers = [chance.randrange(-1, 8), chance.randrange(1, 4), chance.randrange(3000)]
    return step(slot, operation, chance.choice(numbers)
                if operation == "seek" else chance.choice([chance.randrange(8), chance.randrange(3000)]))


def program_step(chance):
    operation = chance.choice(["mkdir", "rmdir", "filemode"])
    if operation == "filemode":
        return step(PROGRAM, operation, chance.choice([0, 1, 2, 2, 2, 2]))
    return step(PROGRAM, operation, chance.choice(["new", "new/inner", "absent/x", "plain", ".", ""]))


def sequence(chance):
    slots = chance.choice([TEXTS, ITEMS, ITEMS[:1], (*ITEMS, RAW), (RAW,), (*TEXTS, *ITEMS, RAW)])
    steps = [step(slot, "assign", f"text{slot}" if slot in TEXTS else "data") + step(slot, "reset", 1)
             for slot in slots if slot in TEXTS or chance.random() < 0.9]
    for _ in range(80):
        slot = chance.choice(slots)
        steps.append(program_step(chance) if chance.random() < 0.04
                     else (text_step if slot in TEXTS else record_step)(chance, slot))
        steps += [step(PROGRAM, "ioresult")] * (chance.random() < 0.7)
    return "".join(steps + [step(PROGRAM, "ioresult") + step(slot, "close") for slot in slots])


class Sequences(PascalTest):
    def outcome(self, program, script, files):
        folder = self.folder / f"run{len(list(self.folder.iterdir()))}"
        (folder / "folder").mkdir(parents=True)
        (folder / "plain").touch()
        for name, contents in files.items():
            (folder / name).write_bytes(contents)
        done = subprocess.run(self.folder / program, input=script.encode(), capture_output=True, cwd=folder, timeout=60)
        return done.returncode, done.stdout.decode().splitlines(), done.stderr, files_in(folder)

    def build(self, is_quiet):
        name = self.write(machine_source(is_quiet))
        self.assertEqual(self.start("fpc", "-otheirs", name).returncode, 0)
        self.assert_prints(self.strata("build", name, "-o", "ours"), "")

    def cases(self):
        for seed in range(SEQUENCES):
            chance = random.Random(seed)
            files = {f"text{slot}": b"".join(chance.choices(TEXT_PIECES, k=chance.randrange(30))) for slot in TEXTS}
            files["data"] = chance.randbytes(4 * chance.choice([0, 5, 2500]))
            yield seed, sequence(chance), files

    def test_failures_as_numbers(self):
        self.build(is_quiet=True)
        for seed, script, files in self.cases():
            ours, theirs = self.outcome("ours", script, files), self.outcome("theirs", script, files)
            for our_part, their_part in zip(ours[1:], theirs[1:]):
                self.assertEqual(our_part, their_part, f"seed {seed}")
            self.assertEqual(ours[0], 0)

    def test_failures_as_faults(self):
        """Under {$I+} typed files are buffered. The steps that would fail are left out, but for the last."""
        self.build(is_quiet=True)
        cases = []
        for seed, script, files in self.cases():
            lines = script.splitlines(keepends=True)
            steps = ["".join(lines[i:i + 3]) for i in range(0, len(lines), 3)]
            checked = "".join(each + step(PROGRAM, "ioresult") for each in steps)
            results = self.outcome("theirs", checked, files)[1][::2]
            # Free Pascal leaves the failure of these three for the next operation to find.
            failing = [each for each, result in zip(steps, results)
                       if not result.endswith(" 0") and result.split()[1] not in ("eoln", "seekeof", "seekeoln")]
            cases.append((seed, "".join([each for each, result in zip(steps, results) if result.endswith(" 0")]
                                        + failing[:1]), files))
        self.build(is_quiet=False)
        for seed, script, files in cases:
            ours, theirs = self.outcome("ours", script, files), self.outcome("theirs", script, files)
            self.assertEqual(ours[1], theirs[1], f"seed {seed}")
            self.assertEqual(ours[0], 3 if theirs[0] != 0 else 0, f"seed {seed}")
            if theirs[0] == 0:
                self.assertEqual(ours[3], theirs[3], f"seed {seed}")
            else:
                self.assertEqual(ours[3].get("data"), theirs[3].get("data"), f"seed {seed}")


if __name__ == "__main__":
    unittest.main()
