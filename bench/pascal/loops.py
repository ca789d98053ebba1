#!/usr/bin/env python3
"""Times a small loop for each built-in routine and kind of statement, checked, beside `fpc -O2`.

Each program in loops/ lists its loops, or runs the one that it is given. Both must print the same.
"""
import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import WALL, Bench, Program, Workload, build, parser_for


def contenders(built: Path, loop: str, scratch: Path) -> dict[str, Program]:
    return {"fpc": Program([built, loop], folder=scratch),
            "checked": Program([built.with_suffix(".strata"), loop], folder=scratch)}


def workloads_of(strata: Path, source: Path, folder: Path) -> dict[str, Workload]:
    built = folder / source.stem
    build("fpc", "-O2", f"-FE{folder}", source)
    build(strata, "build", source, "-o", built.with_suffix(".strata"))
    return {loop: partial(contenders, built, loop) for loop in build(built).split()}


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("strata", type=Path, help="the strata command")
    options = parser.parse_args()
    bench = Bench(options)
    with tempfile.TemporaryDirectory() as folder:
        workloads: dict[str, Workload] = {}
        for source in sorted(Path(__file__).parent.glob("loops/*.pas")):
            workloads |= workloads_of(options.strata, source, Path(folder))
        bench.compare("Pascal's routines", workloads, [WALL], {"checked": "fpc"})
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
