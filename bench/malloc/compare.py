#!/usr/bin/env python3
"""Compare allocators: compare.py [options] LIB...

Each LIB is a shared library to preload, LABEL=PATH, or the word `system`
(no preload). Ratios are to the first LIB; lower is better.

A workload is any file in the directory whose first line contains "workload:".
Its standard output must be the same under every allocator. On standard error
it may print "metric NAME NUMBER" lines, whose medians are reported; the metric
idle_s is time spent asleep on purpose and is taken off the wall time.

Needs cc, nm, GNU time, timeout, and the programs named in command_for().
Exits 1 if any run fails or any output differs.
"""
import argparse
import contextlib
import json
import mmap
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import geometric_mean, median

Command = list[str | Path]
Sample = dict[str, float]
Samples = dict[str, list[Sample]]  # by allocator


def find_workloads(directory: Path) -> Iterator[Path]:
    for path in sorted(directory.iterdir()):
        if path.is_file():
            with path.open("rb") as file:
                if b"workload:" in file.readline():
                    yield path


def command_for(source: Path, scratch: Path) -> Command:
    """Return the command that runs a workload, compiling it first if needed."""
    if source.suffix == ".c":
        binary = scratch / source.stem
        # -fno-builtin keeps the compiler from removing malloc/free pairs.
        subprocess.run(["cc", "-O2", "-Wall", "-Wextra", "-fno-builtin-malloc",
                        "-fno-builtin-calloc", "-fno-builtin-free", "-pthread",
                        source, "-o", binary], check=True)
        return [binary]
    return {
        ".jq": ["jq", "-nrf", source],
        ".lua": ["lua5.4", source],
        ".pl": ["PERL_HASH_SEED=1", "perl", source],
        ".py": ["PYTHONMALLOC=malloc", "PYTHONHASHSEED=1", sys.executable, "-B", source],
        ".smt2": ["z3", source],
        ".sql": ["sqlite3", "-bail", ":memory:", f".read '{source}'"],
    }[source.suffix]


def defines_malloc(path: str) -> bool:
    """Some packages export only prefixed names; preloading those changes nothing."""
    symbols = subprocess.run(["nm", "-D", "--defined-only", path], capture_output=True, text=True)
    return any(word.split("@")[0] == "malloc" for word in symbols.stdout.split())


def prefault(mib: int) -> None:
    """Touch and release memory so that the next run gets pages the host has backed.

    A virtual machine may hand idle free pages back to its host. Touching those
    again is many times slower, and mostly penalises users of huge pages.
    """
    with mmap.mmap(-1, mib << 20, flags=mmap.MAP_PRIVATE) as region:
        with contextlib.suppress(OSError):
            region.madvise(mmap.MADV_HUGEPAGE)
        region[::4096] = bytes(mib << 8)


def run_once(command: Command, library: str, scratch: Path, limit: int) -> tuple[str, Sample]:
    """Return (standard output, measurements) for one run."""
    # GNU time starts the child because a child of this script would inherit
    # the script's own peak RSS.
    report = scratch / "peak"
    argv = ["timeout", str(limit), "time", "-f", "%M", "-o", report,
            "env", f"LD_PRELOAD={library}", *command]
    start = time.perf_counter()
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True,
                          text=True, errors="replace")
    wall = time.perf_counter() - start
    if done.returncode or not done.stdout or "cannot be preloaded" in done.stderr:
        raise RuntimeError(f"exit {done.returncode}: {done.stderr.strip()[-200:]}")
    lines = (line.split() for line in done.stderr.splitlines())
    sample = {w[1]: float(w[2]) for w in lines if len(w) == 3 and w[0] == "metric"}
    sample["wall_s"] = wall - sample.pop("idle_s", 0)
    sample["peak_mib"] = int(report.read_text()) / 1024
    return done.stdout, sample


def measure(command: Command, libraries: dict[str, str], scratch: Path,
            options: argparse.Namespace) -> Samples:
    """Run one workload under every library, rotating the order each round."""
    labels = list(libraries)
    samples = {label: [] for label in labels}
    expected = None
    for repeat in range(options.repeats):
        shift = repeat % len(labels)
        for label in labels[shift:] + labels[:shift]:
            if options.prefault:
                prefault(options.prefault)
            try:
                output, sample = run_once(command, libraries[label], scratch, options.timeout)
            except RuntimeError as error:
                raise RuntimeError(f"{label}: {error}") from None
            expected = expected or output
            if output != expected:
                raise RuntimeError(f"{label}: output differs from {labels[0]}")
            samples[label].append(sample)
    return samples


def print_row(name: str, cells: Iterable[str]) -> None:
    print(f"{name:<28}" + "".join(f"{cell:>17}" for cell in cells))


def print_tables(results: dict[str, Samples], labels: list[str]) -> None:
    def medians(name: str, key: str) -> list[float]:
        return [median(s[key] for s in results[name][label]) for label in labels]

    for key, title, digits in (("wall_s", "wall time, s", 3), ("peak_mib", "peak RSS, MiB", 1)):
        print_row(title, labels)
        ratios = []
        for name in results:
            row = medians(name, key)
            ratios.append([value / row[0] for value in row])
            print_row(name, (f"{value:.{digits}f} ({value / row[0]:.2f})" for value in row))
        print_row("geometric mean", (f"({geometric_mean(c):.3f})" for c in zip(*ratios)))
        print()
    for name in results:
        for key in results[name][labels[0]][0]:
            if key not in ("wall_s", "peak_mib"):
                print_row(f"{name} {key}", (f"{value:.1f}" for value in medians(name, key)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("libs", nargs="+", metavar="LIB")
    parser.add_argument("--dir", type=Path, default=Path(__file__).parent, help="workload directory")
    parser.add_argument("--only", help="comma-separated workload names")
    parser.add_argument("-n", "--repeats", type=int, default=5)
    parser.add_argument("--timeout", type=int, default=60, help="seconds allowed per run")
    parser.add_argument("--prefault", type=int, default=1024, metavar="MIB",
                        help="memory to touch before each run; 0 turns this off")
    parser.add_argument("--json", type=Path, help="also write every sample to this file")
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

    sources = {path.stem: path for path in find_workloads(options.dir.resolve())}
    names = options.only.split(",") if options.only else list(sources)
    if not names or not set(names) <= set(sources) or options.repeats < 1:
        parser.error("nothing to run; workloads found: " + ", ".join(sources))

    results = {}
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        for name in names:
            try:
                command = command_for(sources[name], scratch)
                results[name] = measure(command, libraries, scratch, options)
            except (RuntimeError, subprocess.CalledProcessError) as error:
                print(f"FAILED {name}: {error}")
    if results:
        print_tables(results, list(libraries))
    if options.json:
        options.json.write_text(json.dumps(results))
    print(f"{len(results)} of {len(names)} workloads ran with identical output")
    return 0 if len(results) == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
