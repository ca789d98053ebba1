#!/usr/bin/env python3
"""Times Pascal programs under strata and Free Pascal. Each must print what its .out file holds.

Ratios are to `fpc -O2`, whose checks are off. Programs in turbo/ are in Free Pascal's own dialect.
The others are ISO, so it gets -Miso. Their integers have 64 bits under strata, so memory is
compared with a second build by Free Pascal in which integer is int64.
"""
import re
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import PEAK, WALL, Bench, Program, build, parser_for, print_figure


def build_with_fpc(text: str, binary: Path, is_iso: bool) -> None:
    source = binary.with_suffix(".pas")
    source.write_text(text)
    build("fpc", "-Miso" if is_iso else "-Mfpc", "-O2", source)


def contenders(strata: Path, source: Path, scratch: Path) -> dict[str, Program]:
    text = source.read_text()
    is_iso = source.parent.name != "turbo"
    build_with_fpc(text, scratch / "fpc", is_iso)
    if is_iso:
        build_with_fpc(re.sub(r"\binteger\b", "int64", text), scratch / "fpc64", is_iso)
    build(strata, "build", source, "-o", scratch / "checked")
    build(strata, "build", source, "--no-checks", "-o", scratch / "unchecked")
    expected = source.with_suffix(".out").read_bytes()
    return {label: Program([scratch / label], folder=scratch, expected=expected)
            for label in ("fpc", "fpc64", "checked", "unchecked") if (scratch / label).exists()}


def main() -> int:
    parser = parser_for(__doc__, rounds=5)
    parser.add_argument("strata", type=Path, help="the strata command")
    parser.add_argument("programs", type=Path, nargs="*", help="default: the ISO programs here")
    options = parser.parse_intermixed_args()
    sources = options.programs or sorted(Path(__file__).parent.glob("*.pas"))

    bench = Bench(options)
    workloads = {source.stem: partial(contenders, options.strata, source) for source in sources}
    medians = bench.compare("Pascal", workloads, [WALL], {"checked": "fpc", "unchecked": "fpc"})
    same_integers = {name: {"fpc": row.get("fpc64", row["fpc"]), "checked": row["checked"]}
                     for name, row in medians.items()}
    print_figure("Pascal", same_integers, PEAK, {"checked": "fpc"})
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
