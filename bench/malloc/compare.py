#!/usr/bin/env python3
"""Compares allocators. Ratios are to the first LIB.

Each LIB is a shared library to preload, LABEL=PATH, or the word `system` (no preload).
A workload is any file in the folder whose first line contains "workload:".
"""
import os
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import Bench, Command, Program, build, parser_for


def is_workload(path: Path) -> bool:
    return path.is_file() and b"workload:" in path.read_bytes().partition(b"\n")[0]


def command_for(source: Path, scratch: Path) -> Command:
    """The command that runs a workload, which is first compiled if it needs to be."""
    if source.suffix == ".c":
        # -fno-builtin keeps the compiler from removing malloc/free pairs.
        build("cc", "-O2", "-Wall", "-Wextra", "-fno-builtin-malloc", "-fno-builtin-calloc", "-fno-builtin-free",
              "-pthread", source, "-o", scratch / source.stem)
        return [scratch / source.stem]
    return {
        ".jq": ["jq", "-nrf", source],
        ".lua": ["lua5.4", source],
        ".pl": ["PERL_HASH_SEED=1", "perl", source],
        ".py": ["PYTHONMALLOC=malloc", "PYTHONHASHSEED=1", sys.executable, "-B", source],
        ".smt2": ["z3", source],
        ".sql": ["sqlite3", "-bail", ":memory:", f".read '{source}'"],
    }[source.suffix]


def contenders(source: Path, libraries: dict[str, str], timeout: int, scratch: Path) -> dict[str, Program]:
    command = command_for(source, scratch)
    return {label: Program(command, {"LD_PRELOAD": path}, timeout=timeout) for label, path in libraries.items()}


def defines_malloc(path: str) -> bool:
    """Some packages export only prefixed names; preloading those changes nothing."""
    symbols = Program(["nm", "-D", "--defined-only", path], statuses=(0, 1))().output
    return any(word.split(b"@")[0] == b"malloc" for word in symbols.split())


def main() -> int:
    parser = parser_for(__doc__, rounds=5)
    parser.set_defaults(prefault=1024)
    parser.add_argument("libs", nargs="+", metavar="LIB")
    parser.add_argument("--dir", type=Path, default=Path(__file__).parent, help="the folder of workloads")
    parser.add_argument("--timeout", type=int, default=60, help="seconds allowed for one run")
    options = parser.parse_args()

    libraries = {}
    for spec in options.libs:
        label, _, path = spec.rpartition("=")
        label = label or Path(path).name
        if label in libraries:
            parser.error(f"{label} is given twice; use LABEL=PATH")
        if path != "system" and not defines_malloc(path):
            parser.error(f"{path} is not a shared library that defines malloc")
        libraries[label] = "" if path == "system" else os.path.abspath(path)

    sources = sorted(filter(is_workload, options.dir.resolve().iterdir()))
    if not sources:
        parser.error(f"{options.dir} holds no workload")
    bench = Bench(options)
    bench.compare("malloc", {path.stem: partial(contenders, path, libraries, options.timeout) for path in sources})
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
