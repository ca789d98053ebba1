#!/usr/bin/env python3
"""Runs unmodified programs on libgc and on its replacement."""
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import CPU, PEAK, WALL, Bench, Command, Program, parser_for

HERE = Path(__file__).resolve().parent

# Each pair has the same number of markers: what the client gets by itself, and one on each processor.
PEERS = {"strata": "libgc", "strata, parallel": "libgc, parallel"}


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


def contenders(command: Command, build: Path, scratch: Path) -> dict[str, Program]:
    ours = {"LD_LIBRARY_PATH": str(build / "boehm")}
    parallel = {"LD_PRELOAD": str(build / "bench/boehm/parallel.so")}
    return {"libgc": Program(command), "strata": Program(command, ours),
            "libgc, parallel": Program(command, parallel), "strata, parallel": Program(command, ours | parallel)}


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("build", type=Path, help="the build folder, after `make all boehm-programs`")
    parser.add_argument("workloads", nargs="*", help="run only these")
    options = parser.parse_intermixed_args()
    options.only += options.workloads
    build = options.build.resolve()
    if not (build / "boehm/libgc.so.1").exists():
        parser.error(f"{build}/boehm/libgc.so.1 is missing")

    bench = Bench(options)
    for group, commands in workload_groups(build / "bench/boehm").items():
        workloads = {name: partial(contenders, command, build) for name, command in commands.items()}
        bench.compare(group, workloads, [WALL, CPU, PEAK], PEERS)
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
