"""The addresses that a running program has set aside, from its own smaps."""
import re
import subprocess
import unittest
from pathlib import Path

from harness import PascalTest

MIB = 1 << 20
WAITING = """{$mode fpc} program waiting(input, output);
var p: ^integer;
begin new(p); writeln('ready'); flush(output); readln end.
"""


class Reservations(PascalTest):
    def writable_mappings(self, *options):
        """(bytes, flags) of each, while the program waits for input."""
        self.assert_prints(self.strata("build", self.write(WAITING), "-o", "waiting", *options), "")
        with subprocess.Popen([self.folder / "waiting"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
            self.assertEqual(program.stdout.readline(), b"ready\n")
            smaps = Path(f"/proc/{program.pid}/smaps").read_text()
            program.communicate(b"\n")
        if "libasan" in smaps:
            self.skipTest("a sanitizer's own mappings hide the program's")
        found = re.findall(r"^Size: +(\d+) kB.*?^VmFlags:([^\n]*)", smaps, flags=re.M | re.S)
        return [(int(size) << 10, flags.split()) for size, flags in found if "wr" in flags.split()]

    def test_unused_stack_and_heap_are_neither_dumped_nor_writable(self):
        mappings = self.writable_mappings("--heap=lea", "--frames=stack", "--stack-size=256M")
        self.assertLess(sum(size for size, flags in mappings if "dd" not in flags), 64 * MIB)
        self.assertLess(sum(size for size, _ in mappings), (2 * 256 + 64) * MIB)


if __name__ == "__main__":
    unittest.main()
