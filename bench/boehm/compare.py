#!/usr/bin/env python3
"""Runs unmodified programs on libgc and on its replacement, in turn, and prints medians as Markdown."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent

# Each pair has the same number of markers: what the client gets by itself, and one on each processor.
PAIRS = [("libgc", "strata"), ("libgc, parallel", "strata, parallel")]

Command = list[str]
Environment = dict[str, str]


@dataclass
class Result:
    seconds: float
    cpu_seconds: float
    megabytes: float


Row = dict[str, Result]


def workload_groups(programs: Path) -> dict[str, dict[str, Command]]:
    return {
        "C workloads": {name: [str(programs / name)] for name in ["trees", "lru", "window", "threads"]},
        "real clients": {
            "guile": ["guile", "-c", f'(load-compiled "{programs / "sort.go"}")'],
            "ecl": ["ecl", "--norc", "--shell", str(HERE / "words.lisp")],
            "neko": ["neko", str(programs / "records.n")],
            "w3m": ["w3m", "-dump", "-cols", "200", str(programs / "table.html")],
            "guile-compile": ["guile", "--no-auto-compile", str(HERE / "compile.scm")],
            "poke": ["poke", "-q", "-L", str(HERE / "records.pk")],
            "nix": ["nix-instantiate", "--eval", "--store", "dummy://", str(HERE / "attributes.nix")],
            "crystal": [str(programs / "index")],
            "asymptote": ["asy", "-noV", str(HERE / "paths.asy")],
        },
    }


def run(command: Command, environment: Environment) -> tuple[Result, bytes]:
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "\n%U %S %M", *command], capture_output=True,
                          stdin=subprocess.DEVNULL, env=os.environ | environment)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr.decode(errors='replace')}")
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return Result(seconds, user + system, kilobytes / 1024), done.stdout


def median_of(results: list[Result]) -> Result:
    return Result(statistics.median(result.seconds for result in results),
                  statistics.median(result.cpu_seconds for result in results),
                  statistics.median(result.megabytes for result in results))


def measure(command: Command, collectors: dict[str, Environment], runs: int) -> Row:
    rounds = [{name: run(command, collectors[name]) for name in collectors} for _ in range(runs)]
    if len({output for each in rounds for _, output in each.values()}) != 1:
        sys.exit(f"the outputs of {' '.join(command)} differ")
    return {name: median_of([each[name][0] for each in rounds]) for name in collectors}


def against(rows: list[Row], peer: str, ours: str) -> str:
    seconds = statistics.geometric_mean(row[ours].seconds / row[peer].seconds for row in rows)
    memory = statistics.geometric_mean(row[ours].megabytes / row[peer].megabytes for row in rows)
    return f"{seconds:.2f} / {memory:.2f}"


def print_line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, after `make all boehm-programs`")
    parser.add_argument("workloads", nargs="*", help="run only these")
    parser.add_argument("-n", "--runs", type=int, default=3)
    arguments = parser.parse_intermixed_args()
    build = arguments.build.resolve()
    if not (build / "boehm/libgc.so.1").exists():
        sys.exit(f"{build}/boehm/libgc.so.1 is missing")
    programs = build / "bench/boehm"
    ours = {"LD_LIBRARY_PATH": str(build / "boehm")}
    parallel = {"LD_PRELOAD": str(programs / "parallel.so")}
    collectors = dict(zip([*PAIRS[0], *PAIRS[1]], [{}, ours, parallel, ours | parallel]))

    print_line("seconds / CPU seconds / peak MiB", *collectors, *(f"time / memory over {peer}" for peer, _ in PAIRS))
    print_line(*["---"] * (1 + len(collectors) + len(PAIRS)))
    for group, commands in workload_groups(programs).items():
        rows = []
        for name in filter(lambda name: name in (arguments.workloads or commands), commands):
            rows.append(measure(commands[name], collectors, arguments.runs))
            print_line(name, *(f"{result.seconds:.2f} / {result.cpu_seconds:.2f} / {result.megabytes:.1f}"
                               for result in rows[-1].values()), *(against(rows[-1:], *pair) for pair in PAIRS))
        if len(rows) > 1:
            print_line(f"**{group}**", *[""] * len(collectors), *(against(rows, *pair) for pair in PAIRS))


if __name__ == "__main__":
    main()
