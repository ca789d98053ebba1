#!/usr/bin/env python3
"""Time how long a user waits: a new program, a cached one, and the passes on long sources."""
import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

ROUTINE = """function step{number}(limit: integer): integer;
var i, total: integer; item: link;
begin
  total := 0;
  for i := 1 to limit do
    if odd(i) then total := total + table[i mod 100] else table[i mod 100] := {number};
  new(item); item^.value := total; item^.next := head; head := item;
  writeln('step {number}: ', total:1);
  step{number} := total + {earlier}
end;
"""
PROGRAM = """program long{heading};
type link = ^node; node = record value: integer; next: link end;
var table: array [0..99] of integer; head: link;
{routines}begin head := nil; writeln(step{last}(1)) end.
"""


def write_program(path: Path, lines: int, heading: str) -> Path:
    count = lines // ROUTINE.count("\n")
    routines = "".join(ROUTINE.format(number=number, earlier=f"step{number - 1}(1)" if number else "0")
                       for number in range(count))
    path.write_text(PROGRAM.format(heading=heading, routines=routines, last=count - 1))
    return path


def seconds(command: list[str | Path], cache: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={**os.environ, "XDG_CACHE_HOME": str(cache)})
    return time.perf_counter() - start


def report(strata: Path, scratch: Path, dialect: str, heading: str) -> None:
    short = write_program(scratch / "short.pas", 100, heading)
    caches = [scratch / f"{dialect}{number}" for number in range(5)]
    for label in ("new", "cached"):
        waits = [seconds([strata, "run", short], cache) for cache in caches]
        print(f"{dialect}: a {label} program of 100 lines takes {median(waits):.3f} s")
    for lines in (50_000, 500_000):
        source = write_program(scratch / "long.pas", lines, heading)
        waits = [seconds([strata, "build", source, "--emit=c"], scratch) for _ in range(3)]
        print(f"{dialect}: translating {lines} lines takes {median(waits):.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strata", type=Path, help="the strata command")
    strata = parser.parse_args().strata
    with tempfile.TemporaryDirectory() as scratch:
        report(strata, Path(scratch), "ISO", "(output)")
        report(strata, Path(scratch), "Turbo", "")


if __name__ == "__main__":
    main()
