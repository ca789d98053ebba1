#!/usr/bin/env python3
"""Time Pascal's storage strategies. Runs are interleaved, must print the same, and give medians.

frames     the programs of bench/pascal under --frames=stack and --frames=heap, against the default
collected  this folder's programs under --heap=generational, against their twins in C on Boehm's collector
"""
import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median

HERE = Path(__file__).resolve().parent


def build_pascal(strata: Path, source: Path, binary: Path, *options: str) -> Path:
    subprocess.run([strata, "build", source, *options, "-o", binary], check=True)
    return binary


def frames(strata: Path, source: Path, scratch: Path) -> dict[str, Path]:
    return {kind: build_pascal(strata, source, scratch / kind, f"--frames={kind}")
            for kind in ("native", "stack", "heap")}


def collected(strata: Path, source: Path, scratch: Path) -> dict[str, Path]:
    subprocess.run(["cc", "-O2", source.with_suffix(".c"), "-lgc", "-o", scratch / "boehm"], check=True)
    return {"C, Boehm": scratch / "boehm",
            "Pascal": build_pascal(strata, source, scratch / "pascal", "--heap=generational")}


SUITES = {"frames": (frames, HERE.parent / "pascal"), "collected": (collected, HERE)}


def median_times(binaries: dict[str, Path], repeats: int) -> dict[str, float]:
    samples: dict[str, list[float]] = {label: [] for label in binaries}
    outputs = set()
    for _ in range(repeats):
        for label, binary in binaries.items():
            start = time.perf_counter()
            outputs.add(subprocess.run([binary], check=True, capture_output=True, cwd=binary.parent).stdout)
            samples[label].append(time.perf_counter() - start)
    if len(outputs) != 1:
        sys.exit("the programs printed different results")
    return {label: median(times) for label, times in samples.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("strata", type=Path, help="the strata command")
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("-n", "--repeats", type=int, default=5)
    options = parser.parse_args()

    build, folder = SUITES[options.suite]
    ratios: dict[str, list[float]] = {}
    for source in sorted(folder.glob("*.pas")):
        with tempfile.TemporaryDirectory() as scratch:
            times = median_times(build(options.strata, source, Path(scratch)), options.repeats)
        (base_label, base), *others = times.items()
        for label, seconds in others:
            ratios.setdefault(label, []).append(seconds / base)
        print(f"{source.stem:<16}{base_label} {base:.3f} s" +
              "".join(f"{label:>9} {each[-1]:.2f}" for label, each in ratios.items()), flush=True)
    print("geometric mean" + "".join(f"{label:>9} {geometric_mean(each):.2f}" for label, each in ratios.items()))


if __name__ == "__main__":
    main()
