#!/usr/bin/env python3
"""Runs the collector workloads beside their peers, in turn, and prints medians as Markdown."""

import argparse
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

WORKLOADS = ["trees", "lru", "window", "threads"]
CLIFFS = ["huge-array", "shifted-array", "long-list", "all-survive", "full-heap"]
COLLECTORS = ["mark-sweep", "mark-compact", "copying", "generational", "refcount"]
JAVA_HEAPS = {"trees": "256m", "lru": "256m", "window": "1200m"}
GO_WORKLOADS = ["trees", "window"]
CYCLE_SCALES = [1, 4, 16]

Commands = dict[str, list[str]]


@dataclass
class Result:
    seconds: float
    megabytes: float
    pause: float | None  # milliseconds: the worst gap that the program saw, or else the worst pause
    checksum: str


def run(command: list[str]) -> Result:
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "peak %M", *command], capture_output=True,
                          text=True)
    seconds = time.perf_counter() - start
    peak = re.search(r"peak (\d+)$", done.stderr)
    if done.returncode != 0 or peak is None:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    pause = (re.search(r"worst gap ([\d.]+)", done.stderr)
             or re.search(r"worst pause ([\d.]+)", done.stderr))
    return Result(seconds, int(peak[1]) / 1024, float(pause[1]) if pause else None, done.stdout)


def median_of(results: list[Result]) -> Result:
    pauses = [result.pause for result in results if result.pause is not None]
    return Result(statistics.median(result.seconds for result in results),
                  statistics.median(result.megabytes for result in results),
                  statistics.median(pauses) if pauses else None, results[0].checksum)


def measure(commands: Commands, runs: int) -> dict[str, Result]:
    rounds = [{name: run(command) for name, command in commands.items()} for _ in range(runs)]
    checksums = {result.checksum for each in rounds for result in each.values()}
    if len(checksums) != 1:
        sys.exit(f"the checksums differ: {checksums}")
    return {name: median_of([each[name] for each in rounds]) for name in commands}


def commands_for(programs: Path, workload: str) -> Commands:
    commands = {"Boehm": [f"{programs}/{workload}-boehm"],
                "Boehm, parallel marking": [f"{programs}/{workload}-parallel"],
                "malloc and free": [f"{programs}/{workload}-malloc"]}
    if workload in JAVA_HEAPS:
        size = JAVA_HEAPS[workload]
        for collector in ["Parallel", "G1"]:
            commands[f"JVM {collector}"] = ["java", f"-XX:+Use{collector}GC", f"-Xms{size}",
                                            f"-Xmx{size}", "-cp", str(programs), workload.title()]
    if workload in GO_WORKLOADS:
        commands["Go"] = [f"{programs}/{workload}-go"]
    for collector in COLLECTORS:
        if (workload, collector) != ("threads", "refcount"):
            commands[collector] = [f"{programs}/{workload}", collector]
    return commands


def cell(result: Result | None) -> str:
    if result is None:
        return ""
    pause = "" if result.pause is None else f" / {result.pause:.1f}"
    return f"{result.seconds:.2f} / {result.megabytes:.0f}{pause}"


def against(table: dict[str, dict[str, Result]], name: str, peer: str) -> str:
    pairs = [(column[name], column[peer]) for column in table.values() if name in column]
    seconds = statistics.geometric_mean(own.seconds / other.seconds for own, other in pairs)
    memory = statistics.geometric_mean(own.megabytes / other.megabytes for own, other in pairs)
    return f"{seconds:.2f} / {memory:.2f}"


def print_table(table: dict[str, dict[str, Result]], peer: str) -> None:
    print(f"\n| seconds / peak MiB / worst pause in ms | {' | '.join(table)} | to {peer} |")
    print("|---" * (len(table) + 2) + "|")
    for name in next(iter(table.values())):
        cells = [cell(column.get(name)) for column in table.values()]
        print(f"| {name} | {' | '.join(cells)} | {against(table, name, peer)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that `make bench-gc` builds")
    parser.add_argument("-n", "--runs", type=int, default=3)
    arguments = parser.parse_args()
    programs, runs = arguments.programs, arguments.runs

    print_table({name: measure(commands_for(programs, name), runs) for name in WORKLOADS}, "Boehm")
    cliffs = {shape: measure({collector: [f"{programs}/cliffs", collector, shape]
                              for collector in ["mark-sweep", "generational"]}, runs)
              for shape in CLIFFS}
    print_table(cliffs, "mark-sweep")
    cycles = {f"cycles x {scale}": measure({collector: [f"{programs}/cycles", collector, str(scale)]
                                            for collector in ["mark-sweep", "refcount"]}, runs)
              for scale in CYCLE_SCALES}
    print_table(cycles, "mark-sweep")
    large = run([f"{programs}/window", "generational", "10"])
    print(f"\nwindow with ten times the live data, on generational: {cell(large)}")


if __name__ == "__main__":
    main()
