#!/usr/bin/env python3
"""Times Pascal's storage strategies.

frames     the programs of bench/pascal under --frames=stack and --frames=heap, against the default
collected  this folder's programs under --heap=generational, against their twins in C on Boehm's collector
"""
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import Bench, Program, build, parser_for

HERE = Path(__file__).resolve().parent


def build_pascal(strata: Path, source: Path, binary: Path, *options: str) -> Program:
    build(strata, "build", source, *options, "-o", binary)
    return Program([binary], folder=binary.parent)


def frames(strata: Path, source: Path, scratch: Path) -> dict[str, Program]:
    return {kind: build_pascal(strata, source, scratch / kind, f"--frames={kind}")
            for kind in ("native", "stack", "heap")}


def collected(strata: Path, source: Path, scratch: Path) -> dict[str, Program]:
    build("cc", "-O2", source.with_suffix(".c"), "-lgc", "-o", scratch / "boehm")
    return {"C, Boehm": Program([scratch / "boehm"]),
            "Pascal": build_pascal(strata, source, scratch / "pascal", "--heap=generational")}


SUITES = {"frames": (frames, HERE.parent / "pascal"), "collected": (collected, HERE)}


def main() -> int:
    parser = parser_for(__doc__, rounds=5)
    parser.add_argument("strata", type=Path, help="the strata command")
    parser.add_argument("suite", choices=SUITES)
    options = parser.parse_args()
    contenders, folder = SUITES[options.suite]
    bench = Bench(options)
    bench.compare(options.suite, {source.stem: partial(contenders, options.strata, source)
                                  for source in sorted(folder.glob("*.pas"))})
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
