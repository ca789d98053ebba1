#!/usr/bin/env python3
"""The hard cases for memory, under glibc or libgc and under strata. Exits 1 if one misses its goal."""
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import Bench, Command, Contender, Outcome, Program, parser_for

HERE = Path(__file__).resolve().parent

Goal = tuple[str, Callable[[float], float]]  # the unit, and the most allowed given the peer's figure
MEMORY: Goal = "MiB", lambda peer: 1.25 * peer + 8

CASES: dict[str, Goal] = {
    "python_buffers": MEMORY,
    "sparse_blocks 4000 262144": MEMORY,
    "sparse_blocks 16000 65536": MEMORY,
    "sparse_blocks 100 8388608 1": MEMORY,
    "sparse_blocks 30000 16384 1": MEMORY,
    "aligned_blocks 20000 4096 65536": MEMORY,
    "idle_threads 1000": MEMORY,
    "evicted_cache 6000 20": MEMORY,
    "phase_change 120 392": ("MiB", lambda peer: 1.5 * peer),
    "big_buffer_loop 3000 67108864 4096": ("µs", lambda peer: 2 * peer),
    "many_mappings 140000 67108864": ("mappings", lambda peer: 65530 / 2),
    "libgc_sparse 1000 1000000 4096": MEMORY,
    "libgc_idle_threads 1000": MEMORY,
}


def run(command: Command, variables: dict[str, str], unit: str) -> Outcome:
    """A case prints its own figure."""
    return Outcome({unit: float(Program(command, variables)().output)})


def contenders(case: str, build: Path, scratch: Path) -> dict[str, Contender]:
    ours = {"LD_PRELOAD": str(build / "libstrata-malloc.so")}
    command = [build / "bench/footprint/malloc_cases", *case.split()]
    if case.startswith("python"):
        command = [sys.executable, HERE / f"{case}.py"]
    elif case.startswith("libgc"):
        command[0] = build / "bench/footprint/libgc_cases"
        ours = {"LD_LIBRARY_PATH": str(build / "boehm")}
    unit, _ = CASES[case]
    return {"peer": partial(run, command, {}, unit), "strata": partial(run, command, ours, unit)}


def main() -> int:
    parser = parser_for(__doc__, rounds=1)
    parser.add_argument("build", type=Path, help="the build folder, after `make all footprint-programs`")
    options = parser.parse_args()
    bench = Bench(options)
    workloads = {case: partial(contenders, case, options.build.resolve()) for case in CASES}
    for case, row in bench.compare("hard cases", workloads, outputs_agree=False).items():
        unit, most = CASES[case]
        if row["strata"][unit] > (goal := most(row["peer"][unit])):
            bench.fail(case, f"the goal is {goal:.0f} {unit}")
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
