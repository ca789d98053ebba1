#!/usr/bin/env python3
"""cases.py BUILD: the hard cases for memory, under glibc or libgc and under strata. Exits 1 on a miss."""
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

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


def figure(command: list[str | Path], variables: dict[str, str]) -> float:
    return float(subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE, check=True).stdout)


def measure(case: str, build: Path) -> tuple[float, float]:
    """Returns the peer's figure and strata's."""
    ours = {"LD_PRELOAD": str(build / "libstrata-malloc.so")}
    command = [build / "bench/footprint/malloc_cases", *case.split()]
    if case.startswith("python"):
        command = [sys.executable, HERE / f"{case}.py"]
    elif case.startswith("libgc"):
        command[0] = build / "bench/footprint/libgc_cases"
        ours = {"LD_LIBRARY_PATH": str(build / "boehm")}
    return figure(command, {}), figure(command, ours)


def main() -> int:
    misses = 0
    print("| Case | Peer | strata | Goal |\n|---|---|---|---|")
    for case, (unit, most) in CASES.items():
        peer, ours = measure(case, Path(sys.argv[1]).resolve())
        misses += ours > most(peer)
        verdict = ", missed" if ours > most(peer) else ""
        print(f"| `{case}`, {unit} | {peer:.1f} | {ours:.1f} | {most(peer):.0f}{verdict} |", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
