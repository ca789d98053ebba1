"""Input far past a limit of docs/limits.md is refused, in 1 GiB of address space and little time."""
import os
import resource
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

STRATA = sys.argv[1]
DEEP = 200000
CASES = [
    ("layout", "large.pas", " " * (33 << 20), "32 MiB"),
    ("layout", "parentheses.pas", "program p(output); begin write(" + "(" * DEEP, "10000"),
    ("layout", "chain.pas", "program p(output); begin write(1" + "+1" * DEEP + ") end.", "10000"),
    ("layout", "statements.pas", "program p(output); " + "begin " * DEEP, "10000"),
    ("layout", "routines.pas", "program p(output); " + "procedure q; " * DEEP, "1000"),
    ("layout", "types.pas", "program p(output); type t = " + "array[1..1] of " * DEEP, "100"),
    ("layout", "set.pas", "program p(output); var s: set of 0..99999999; begin end.", "65536"),
    ("layout", "array.pas", "program p(output); var a: array[1..maxint] of real; begin end.", "1 TiB"),
    ("layout", "self.pas", "{$I self.pas}", "32"),
    ("layout", "many.pas", "{$I empty.inc}" * DEEP, "10000"),
    ("layout", "constant.pas", "const a0 = 'ab';" + "".join(f"a{n + 1} = a{n} + a{n};" for n in range(60)) +
     "begin end.", "constant is needed"),
    ("layout", "line.calls", "f 8: " + "g " * (33 << 20), "line"),
    ("layout", "frame.calls", "f 99999999999999999999:", "size"),
    ("layout", "nested.f", "      REAL A(\n" + ("     &" + "(" * 60 + "\n") * 2000 + "      END\n", "deep"),
    ("layout", "self.f", "      INCLUDE 'self.f'\n", "deep"),
    ("replay", "block.log", "@heap malloc 10 0x1000000000000\n@heap free 10\n", "past the limit"),
    ("replay", "steps.heap", "holes 9\n" + "allocate x 1\nrelease x\n" * DEEP, "10000"),
    ("replay", "holes.heap", "holes" + " 1" * DEEP + "\n", "10000"),
]


def confine():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


class Limits(unittest.TestCase):
    def test_each_is_refused(self):
        for command, name, text, message in CASES:
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                Path(folder, name).write_text(text)
                Path(folder, "empty.inc").touch()
                done = subprocess.run([STRATA, command, name], cwd=folder, capture_output=True, text=True,
                                      preexec_fn=confine)
                self.assertRegex(done.stderr.replace(",", ""), f"{name}.*error: .*({message})")
                self.assertEqual(done.returncode, 1)

    def test_a_program_starts_in_little_address_space(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "p.pas").write_text("program p(output); var q: ^integer; begin new(q); write(1:1) end.")
            for heap in ("tlsf", "mark-compact", "generational"):
                subprocess.run([STRATA, "build", "p.pas", "--frames=stack", f"--heap={heap}"], cwd=folder, check=True,
                               env={**os.environ, "XDG_CACHE_HOME": folder})
                for size in (256 << 20, 1 << 30, 4 << 30):
                    done = subprocess.run(["prlimit", f"--as={size}", "./p"], cwd=folder, capture_output=True)
                    self.assertEqual((done.stdout, done.stderr), (b"1", b""), (heap, size))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
