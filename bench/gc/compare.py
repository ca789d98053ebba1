#!/usr/bin/env python3
"""Runs the collectors' workloads beside their peers, and then the cases that are hard for a collector."""
import re
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import CPU, PEAK, Bench, Command, Contender, Outcome, Program, parser_for

WORKLOADS = ["trees", "lru", "window", "threads"]
CLIFFS = ["huge-array", "shifted-array", "long-list", "all-survive", "full-heap",
          "drifting-sizes", "young-pins", "popular-pin", "many-weak", "many-finalizers", "many-pins",
          "dropped-data", "interning"]
MANY_ROOTS = ["many-handles", "deep-stack"]
HELPED = ["mark-sweep", "mark-sweep,helpers=1", "generational", "generational,helpers=1"]
COLLECTORS = ["mark-sweep", "mark-compact", "copying", "generational", "refcount"]
JAVA_HEAPS = {"trees": "256m", "lru": "256m", "window": "1200m"}
GO_WORKLOADS = ["trees", "window"]
CYCLE_SCALES = [1, 4, 16]


def run(command: Command) -> Outcome:
    """Adds the worst gap that the program saw between two of its steps, or else its collector's worst pause."""
    outcome = Program(command)()
    if pause := re.search(r"worst gap ([\d.]+)", outcome.errors) or re.search(r"worst pause ([\d.]+)", outcome.errors):
        outcome.figures["worst pause, ms"] = float(pause[1])
    if lap := re.search(r"worst lap ([\d.]+)", outcome.errors):
        outcome.figures["worst pause, CPU ms"] = float(lap[1])
    if garbage := re.search(r"shrank after ([\d.]+)", outcome.errors):
        outcome.figures["garbage before shrinking, times the data"] = float(garbage[1])
    return outcome


def on_collectors(program: Path, collectors: list[str], arguments: list[str], scratch: Path) -> dict[str, Contender]:
    return {collector: partial(run, [program, collector, *arguments]) for collector in collectors}


def beside_peers(programs: Path, workload: str, scratch: Path) -> dict[str, Contender]:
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
    collectors = [each for each in COLLECTORS if (workload, each) != ("threads", "refcount")]
    return ({label: partial(run, command) for label, command in commands.items()}
            | on_collectors(programs / workload, collectors, [], scratch))


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("programs", type=Path, help="the folder that `make gc-programs` builds")
    options = parser.parse_args()
    programs = options.programs.resolve()

    bench = Bench(options)
    bench.compare("collectors", {name: partial(beside_peers, programs, name) for name in WORKLOADS})
    bench.compare("cliffs", {
        shape: partial(on_collectors, programs / "cliffs", ["mark-sweep", "generational"], [shape])
        for shape in CLIFFS})
    bench.compare("many roots", {
        shape: partial(on_collectors, programs / "cliffs", ["generational", "generational,root-barrier"], [shape])
        for shape in MANY_ROOTS})
    bench.compare("many threads", {"crowd": lambda scratch: {
        f"{count} threads": partial(run, [programs / "crowd", "generational", str(count)]) for count in [8, 1000]}},
        [CPU, PEAK])
    bench.compare("helpers", {
        f"{name}-helped": partial(on_collectors, programs / name, HELPED, []) for name in ["trees", "lru", "window"]})
    bench.compare("cycles", {
        f"cycles-{scale}": partial(on_collectors, programs / "cycles", ["mark-sweep", "refcount"], [str(scale)])
        for scale in CYCLE_SCALES})
    bench.compare("a goal of 1 ms", {
        f"window-{scale}": partial(on_collectors, programs / "window", ["generational", "generational,pause=1000"],
                                   [str(scale)]) for scale in [1, 10]})
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
