"""A sample of Pascal programs prints the same on AArch64, under qemu-user, as on this machine.

Usage: pascal_test.py STRATA AARCH64_BUILD [--brief]

--brief takes three samples, and spends no time on optimising the run time.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

STRATA, BUILD = (Path(word).resolve() for word in sys.argv[1:3])
IS_BRIEF = sys.argv[3:] == ["--brief"]
ROOT = Path(__file__).resolve().parents[2]
COMPILE = ["aarch64-linux-gnu-gcc", "-std=gnu11", "-O2", "-w", "-D_GNU_SOURCE", "-ffp-contract=off", f"-I{ROOT}",
           f"-I{ROOT}/include"]
# qemu pays for each page of address space that a collector reserves.
EMULATOR = ["prlimit", "--as=4000000000", "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
# The C is made for this machine, so no sample keeps the landing of a non-local goto in a record.
SAMPLES = ["language/arithmetic", "language/formats", "language/sets", "language/files",
           "storage/fine_print", "../../examples/pascal/tasks --heap=refcount --frames=stack --nonlocal=display",
           "storage/closures --heap=mark-compact --frames=heap", "storage/moving --heap=copying --stress",
           "storage/owners --heap=tlsf", "storage/variable_arrays", "storage/modes --heap=mark-sweep",
           "faults/pointers", "faults/additions", "turbo/strings", "turbo/arrays --heap=generational"]
BRIEF_SAMPLES = ["../../examples/pascal/tasks", "storage/moving --heap=copying --stress", "faults/pointers"]


def runtime_sources():
    """The files of the native run time, less those that need Jansson, which the cross compiler lacks.

    No sample is traced, so none needs those, and from an archive only the files in use are linked.
    """
    entries = json.loads(STRATA.with_name("compile_commands.json").read_text())
    sources = [Path(each["file"]) for each in entries if re.search(r"/strata_(pascal|model)\.dir/", each["command"])]
    return [source for source in sources if "<jansson.h>" not in source.read_text()]


class Ported(unittest.TestCase):
    def start(self, *command):
        return subprocess.run(command, cwd=self.folder, input="5\n", capture_output=True, text=True,
                              env={**os.environ, "XDG_CACHE_HOME": self.folder})

    def build(self, *command):
        done = self.start(*command)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_samples(self):
        with tempfile.TemporaryDirectory() as self.folder:
            for number, source in enumerate(runtime_sources()):
                self.build(*COMPILE, "-O0" if IS_BRIEF else "-O2", "-c", source, "-o", f"{number}.o")
            self.build("aarch64-linux-gnu-ar", "rcs", "runtime.a", *Path(self.folder).glob("*.o"))
            for name, *options in map(str.split, BRIEF_SAMPLES if IS_BRIEF else SAMPLES):
                with self.subTest(name=name, options=options):
                    source = ROOT / f"tests/pascal/{name}.pas"
                    self.build(STRATA, "build", source, *options, "--emit=c", "-o", "program.c")
                    self.build(*COMPILE, "program.c", "runtime.a", BUILD / "libstrata.a", "-lm", "-pthread")
                    native = self.start(STRATA, "run", source, *options)
                    ported = self.start(*EMULATOR, "a.out")
                    self.assertTrue(native.stdout or native.returncode == 3)
                    self.assertEqual((ported.returncode, ported.stdout), (native.returncode, native.stdout))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
