"""Measures recording, replaying and the explicit heaps, and prints each figure beside its target.

Usage: measure.py BUILD [--runs N] [PART...]; the parts are record, heaps, scale and size.
Compared commands take turns, and a ratio is the median of the ratios of each turn.
"""
import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
WORKLOADS = HERE.parent / "malloc"
PROGRAMS: dict[str, list[str | Path]] = {
    "lua": ["lua5.4", "lua_tables.lua"],
    "sqlite": ["sqlite3", "-bail", ":memory:", ".read sqlite_orders.sql"],
    "jq": ["jq", "-nrf", "jq_group.jq"],
    "tables": ["lua5.4", HERE / "short_lived_tables.lua"],
    "strings": ["lua5.4", HERE / "scattered_strings.lua"],
}
TLSF_CALLS = ["tlsf", "create", "allocate", "allocate_aligned", "resize", "reallocate", "release",
              "add_region"]


def seconds_of(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=WORKLOADS)
    return time.perf_counter() - start


def recording(build: Path, folder: Path, name: str) -> list[str | Path]:
    return [build / "strata", "record", "-o", folder / name, "--", *PROGRAMS[name]]


def measure_record(build: Path, folder: Path, runs: int) -> None:
    print("Recorded time over plain time (target: at most 1.5)")
    for name, command in PROGRAMS.items():
        ratios = [seconds_of(recording(build, folder, name)) / seconds_of(command)
                  for _ in range(runs)]
        size = (folder / name).stat().st_size / 2**20
        print(f"  {name:8}{statistics.median(ratios):6.2f}   trace of {size:.1f} MiB")


def replay(build: Path, trace: Path, heaps: str) -> dict[str, dict[str, Any]]:
    command = [build / "strata", "replay", trace, f"--heap={heaps}", "--format=json"]
    return {heap["name"]: heap for heap in json.loads(subprocess.check_output(command))["heaps"]}


def measure_heaps(build: Path, folder: Path, runs: int) -> None:
    print("Each heap beside the system's malloc (target: lea at most 1.5 of its time)")
    for name in PROGRAMS:
        seconds_of(recording(build, folder, name))
        turns = [replay(build, folder / name, "all") for _ in range(runs)]
        for heap, first in turns[0].items():
            ratio = statistics.median(turn[heap]["ns_per_call"] / turn["system"]["ns_per_call"]
                                      for turn in turns)
            print(f"  {name:8}{heap:14}time {ratio:5.2f}   footprint over live "
                  f"{first['footprint_ratio']:5.2f}   longest search {first['longest_search']}")


def write_churn(path: Path, calls: int) -> None:
    """A .rep file with a thousand blocks live at any time."""
    with path.open("w") as file:
        file.write(f"0\n1000\n{calls}\n1\n")
        file.writelines(f"a {block} 64\n" for block in range(1000))
        for step in range((calls - 1000) // 2):
            block = step * 7919 % 1000
            file.write(f"f {block}\na {block} {step * 104729 % 499}\n")


def measure_scale(build: Path, folder: Path, runs: int) -> None:
    print("Replay on every heap, with 1000 blocks live (target: time follows calls, memory stays)")
    for calls in 2_000_000, 20_000_000:
        write_churn(folder / "churn.rep", calls)
        seconds = seconds_of(["time", "-f%M", "-o", folder / "memory", build / "strata", "replay",
                              folder / "churn.rep"])
        memory = int((folder / "memory").read_text()) / 1024
        print(f"  {calls:9} calls {seconds:6.1f} s {memory:6.1f} MiB")


def measure_size(build: Path, folder: Path, runs: int) -> None:
    kept = [f"-Wl,--undefined=strata_heap_{call}" for call in TLSF_CALLS]
    subprocess.run(["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", "-Os", "-DNDEBUG",
                    "-ffreestanding", "-nostdlib", "-ffunction-sections", "-fdata-sections",
                    "-Wl,--gc-sections,--entry=strata_heap_create", *kept,
                    build / "strata_heap.c", "-o", folder / "tlsf.elf"], check=True)
    table = subprocess.check_output(["arm-none-eabi-size", folder / "tlsf.elf"], text=True)
    print(f"tlsf on a Cortex-M3: {table.splitlines()[1].split()[0]} bytes of code and constants "
          "(target: under 2048)")


def main() -> None:
    parts = {"record": measure_record, "heaps": measure_heaps, "scale": measure_scale,
             "size": measure_size}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        for part in options.parts:
            parts[part](options.build.resolve(), Path(folder), options.runs)


if __name__ == "__main__":
    main()
