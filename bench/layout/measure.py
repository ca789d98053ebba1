"""Times strata layout on large call graphs, from starting the command to its last byte of output."""
import random
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import WALL, Bench, Program, parser_for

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


CASES = {"million-calls": (random_graph, write_calls),
         "million-calls-in-ci-files": (random_graph, write_ci),
         "chain-of-100000": (partial(chain, ROUTINES), write_calls),
         "chain-of-a-million": (partial(chain, 10 * ROUTINES), write_calls)}


def contenders(strata: Path, case: str, scratch: Path) -> dict[str, Program]:
    make_graph, write = CASES[case]
    files = write(make_graph(), scratch)
    return {name: Program([strata, "layout", *files, *options], folder=scratch) for name, options in OUTPUTS.items()}


def main() -> int:
    parser = parser_for(__doc__, rounds=5)
    parser.add_argument("build", type=Path)
    options = parser.parse_args()
    strata = options.build.resolve() / "strata"
    bench = Bench(options)
    bench.compare("call graphs", {case: partial(contenders, strata, case) for case in CASES}, [WALL],
                  peers={}, outputs_agree=False)
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
