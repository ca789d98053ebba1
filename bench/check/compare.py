#!/usr/bin/env python3
"""Measures `strata check`: beside heaptrack and Valgrind on the real programs of bench/malloc, and
the time of one report on a large heap. Valgrind takes minutes, and runs only with --valgrind."""
import re
import sys
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
from harness import Bench, Outcome, Program, build, parser_for  # noqa: E402
from malloc.compare import command_for, is_workload  # noqa: E402

FOUND_SOMETHING = 3


def without_heaptracks_words(program: Program) -> Outcome:
    outcome = program()
    outcome.output = outcome.output.partition(b"some time...\n")[2].partition(b"Heaptrack finished")[0]
    return outcome


def checkers(source: Path, strata: Path, with_valgrind: bool, scratch: Path) -> dict:
    words = list(map(str, command_for(source, scratch)))
    settings = [word for word in words if re.match(r"[A-Z_]+=", word)]
    command = words[len(settings):]
    under = partial(Program, environment=dict(word.split("=") for word in settings), statuses=(0, FOUND_SOMETHING))
    return {
        "plain": under(command),
        "check": under([strata, "check", "--", *command]),
        "heaptrack": partial(without_heaptracks_words, under(["heaptrack", "-o", scratch / "profile", *command])),
        **({"valgrind": under(["valgrind", "-q", "--leak-check=full", *command])} if with_valgrind else {}),
    }


def large_heap(blocks: int, strata: Path, scratch: Path) -> dict[str, Program]:
    build("cc", "-O2", "-g", "-fno-builtin", HERE / "large_heap.c", "-o", scratch / "large_heap")
    return {"report": Program([strata, "check", scratch / "large_heap", str(blocks)], statuses=(FOUND_SOMETHING,))}


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("strata", type=Path)
    parser.add_argument("--valgrind", action="store_true")
    options = parser.parse_args()
    strata = options.strata.resolve()
    sources = [path for path in sorted((HERE.parent / "malloc").iterdir()) if is_workload(path) and path.suffix != ".c"]
    bench = Bench(options)
    bench.compare("check", {path.stem: partial(checkers, path, strata, options.valgrind) for path in sources})
    bench.compare("large heap", {f"{count}M": partial(large_heap, count * 10**6, strata) for count in (5, 50)})
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
