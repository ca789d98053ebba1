"""Times strata layout on large call graphs, from starting the command to its last byte of output.

Usage: measure.py BUILD [RUNS]
"""
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUTINES = 100_000
CALLS_EACH = 10
ROUTINES_PER_CI_FILE = 100
OUTPUTS = {"text": [], "json": ["--format=json"], "dot": ["--format=dot"], "page": ["-o", "page.html"]}

Graph = list[list[int]]


def random_graph() -> Graph:
    """Each routine calls later ones, anywhere in the graph."""
    dice = random.Random(1)
    return [dice.sample(range(caller + 1, ROUTINES), min(CALLS_EACH, ROUTINES - caller - 1))
            for caller in range(ROUTINES)]


def chain(length: int) -> Graph:
    return [[caller + 1] for caller in range(length - 1)] + [[]]


def frame(routine: int) -> int:
    return 8 + 8 * (routine % 23)


def write_calls(graph: Graph, folder: Path) -> list[str]:
    with open(folder / "graph.calls", "w") as file:
        for caller, callees in enumerate(graph):
            print(f"routine_{caller} {frame(caller)}:", *(f"routine_{each}" for each in callees), file=file)
    return ["graph.calls"]


def ci_lines(graph: Graph, first: int) -> list[str]:
    """As gcc writes them, with a node for each function that the file only declares."""
    own = range(first, min(first + ROUTINES_PER_CI_FILE, len(graph)))
    declared = set(own)
    lines = [f'graph: {{ title: "u{first}.c"']
    for caller in own:
        lines.append(f'node: {{ title: "routine_{caller}" label: "routine_{caller}\\nu{first}.c:1:5\\n'
                     f'{frame(caller)} bytes (static)" }}')
        for callee in graph[caller]:
            if callee not in declared:
                declared.add(callee)
                lines.append(f'node: {{ title: "routine_{callee}" label: "routine_{callee}\\nall.h:1:5" '
                             'shape : ellipse }')
            lines.append(f'edge: {{ sourcename: "routine_{caller}" targetname: "routine_{callee}" '
                         f'label: "u{first}.c:2:9" }}')
    return [*lines, "}"]


def write_ci(graph: Graph, folder: Path) -> list[str]:
    names = []
    for first in range(0, len(graph), ROUTINES_PER_CI_FILE):
        names.append(f"u{first}.ci")
        (folder / names[-1]).write_text("\n".join(ci_lines(graph, first)))
    return names


def seconds(command: list[str], folder: Path) -> float:
    with open(folder / "output", "w") as output:
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, stdout=output, check=True)
        return time.perf_counter() - start


def main() -> None:
    strata = str(Path(sys.argv[1]).resolve() / "strata")
    runs = int(sys.argv[2]) if len(sys.argv) > 2 else 5
    wide = random_graph()
    cases = [("100,000 routines, a million calls, .calls", wide, write_calls),
             ("the same in 1,000 .ci files", wide, write_ci),
             ("a chain of 100,000, .calls", chain(ROUTINES), write_calls),
             ("a chain of a million, .calls", chain(10 * ROUTINES), write_calls)]
    print(f"{f'seconds, median of {runs}':44}", *(f"{name:>6}" for name in OUTPUTS))
    for title, graph, write in cases:
        with tempfile.TemporaryDirectory() as name:
            command = [strata, "layout", *write(graph, Path(name))]
            times = [statistics.median(seconds(command + options, Path(name)) for _ in range(runs))
                     for options in OUTPUTS.values()]
        print(f"{title:44}", *(f"{each:6.2f}" for each in times), flush=True)


if __name__ == "__main__":
    main()
