#!/usr/bin/env python3
"""Times how long a user waits: for a new program, a cached one, long ones of several shapes, and translation."""
import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import WALL, Bench, Contender, Outcome, Program, parser_for
from long_programs import HEADINGS, MIXES, SHAPES, long_program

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


def write_shape(mix: str, shape: str, path: Path, statements: int, dialect: str) -> Path:
    path.write_text(long_program(dialect, mix, shape, statements))
    return path


def write_program(path: Path, lines: int, dialect: str) -> Path:
    count = lines // ROUTINE.count("\n")
    routines = "".join(ROUTINE.format(number=number, earlier=f"step{number - 1}(1)" if number else "0")
                       for number in range(count))
    path.write_text(PROGRAM.format(heading=HEADINGS[dialect], routines=routines, last=count - 1))
    return path


def run_uncached(strata: Path, source: Path, *options: str) -> Outcome:
    with tempfile.TemporaryDirectory() as cache:
        return Program([strata, "run", source, *options], {"XDG_CACHE_HOME": cache})()


def run_for_debugger(strata: Path, source: Path) -> Outcome:
    return run_uncached(strata, source, "--debug")


def run_cached(strata: Path, source: Path) -> Outcome:
    program = Program([strata, "run", source], {"XDG_CACHE_HOME": str(source.parent)})
    program()
    return program()


def translate(strata: Path, source: Path) -> Outcome:
    return Program([strata, "build", source, "--emit=c"])()


CASES = {"new-100-lines": (run_uncached, write_program, 100),
         "cached-100-lines": (run_cached, write_program, 100),
         **{f"3000-{mix}-{shape}": (run_uncached, partial(write_shape, mix, shape), 3000)
            for mix in MIXES for shape in SHAPES},
         "3000-mixed-debug": (run_for_debugger, partial(write_shape, "mixed", "in-a-loop"), 3000),
         "12000-mixed-in-routines": (run_uncached, partial(write_shape, "mixed", "in-routines"), 12_000),
         "translate-50000-lines": (translate, write_program, 50_000),
         "translate-500000-lines": (translate, write_program, 500_000)}


def contenders(strata: Path, case: str, scratch: Path) -> dict[str, Contender]:
    action, write, lines = CASES[case]
    return {dialect: partial(action, strata, write(scratch / f"{dialect}.pas", lines, dialect)) for dialect in HEADINGS}


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("strata", type=Path, help="the strata command")
    options = parser.parse_args()
    bench = Bench(options)
    bench.compare("waiting", {case: partial(contenders, options.strata, case) for case in CASES}, [WALL],
                  peers={}, outputs_agree=False)
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
