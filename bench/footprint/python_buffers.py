"""900 open files with buffers of 1 MiB, of which a few bytes are used. Prints resident MiB."""
import mmap
import sys
from pathlib import Path

files = [open(sys.argv[0], "rb", 1 << 20) for _ in range(900)]
for each in files:
    each.read(10)
print(int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / (1 << 20))
