#!/usr/bin/env python3
"""Time the Pascal programs of this folder under strata and Free Pascal.

Runs are interleaved, each one's output is compared with the program's .out
file, and medians are reported. Ratios are to `fpc -O2`, whose checks are off.
Programs in turbo/ are in Free Pascal's own dialect. The others are ISO, so it
gets -Miso, and their memory is compared with a build in which integer is int64.
"""
import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median

TIMED = ("fpc", "checked", "unchecked")


def build_with_fpc(text: str, binary: Path, is_iso: bool) -> None:
    source = binary.with_suffix(".pas")
    source.write_text(text)
    subprocess.run(["fpc", "-Miso" if is_iso else "-Mfpc", "-O2", source], check=True, capture_output=True)


def build(strata: Path, source: Path, scratch: Path) -> dict[str, Path]:
    """Compile one program each way, and return the executables by label."""
    binaries = {label: scratch / f"{source.stem}_{label}" for label in (*TIMED, "fpc64")}
    text = source.read_text()
    is_iso = source.parent.name != "turbo"
    build_with_fpc(text, binaries["fpc"], is_iso)
    build_with_fpc(re.sub(r"\binteger\b", "int64", text) if is_iso else text, binaries["fpc64"], is_iso)
    subprocess.run([strata, "build", source, "-o", binaries["checked"]], check=True)
    subprocess.run([strata, "build", source, "--no-checks", "-o", binaries["unchecked"]], check=True)
    return binaries


def seconds(binary: Path, expected: bytes) -> float:
    start = time.perf_counter()
    done = subprocess.run([binary], check=True, capture_output=True, cwd=binary.parent)
    elapsed = time.perf_counter() - start
    if done.stdout != expected:
        sys.exit(f"{binary.name} printed the wrong output")
    return elapsed


def peak_mib(binary: Path) -> float:
    """GNU time starts the child, which would otherwise inherit this script's peak."""
    done = subprocess.run(["time", "-f", "%M", binary], check=True, capture_output=True, cwd=binary.parent)
    return int(done.stderr.split()[-1]) / 1024


def median_times(binaries: dict[str, Path], expected: bytes, repeats: int) -> dict[str, float]:
    samples: dict[str, list[float]] = {label: [] for label in TIMED}
    for repeat in range(repeats):
        shift = repeat % len(TIMED)
        for label in TIMED[shift:] + TIMED[:shift]:
            samples[label].append(seconds(binaries[label], expected))
    return {label: median(times) for label, times in samples.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strata", type=Path, help="the strata command")
    parser.add_argument("programs", type=Path, nargs="*", help="default: the ISO programs here")
    parser.add_argument("-n", "--repeats", type=int, default=5)
    options = parser.parse_args()

    print(f"{'program':<14}{'fpc, s':>8}{'checked':>10}{'unchecked':>11}{'fpc, MiB':>11}{'checked, MiB':>14}")
    checked, unchecked = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for source in options.programs or sorted(Path(__file__).parent.glob("*.pas")):
            binaries = build(options.strata, source, Path(scratch))
            times = median_times(binaries, source.with_suffix(".out").read_bytes(), options.repeats)
            checked.append(times["checked"] / times["fpc"])
            unchecked.append(times["unchecked"] / times["fpc"])
            print(f"{source.stem:<14}{times['fpc']:>8.3f}{checked[-1]:>10.2f}{unchecked[-1]:>11.2f}"
                  f"{peak_mib(binaries['fpc64']):>11.1f}{peak_mib(binaries['checked']):>14.1f}", flush=True)
    print(f"{'geometric mean':<22}{geometric_mean(checked):>10.2f}{geometric_mean(unchecked):>11.2f}")


if __name__ == "__main__":
    main()
