"""Times strata layout on a firmware image of over 2 MB: copies of all of newlib, with its DWARF."""
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import Bench, Contender, Failure, Outcome, Program, build, parser_for

GCC = ["arm-none-eabi-gcc", "-mthumb", "-mcpu=cortex-m3", "-nostdlib"]
LEAST_BYTES = 2 << 20


def code_bytes(path: Path) -> int:
    return int(build("arm-none-eabi-size", path).splitlines()[1].split()[0])


def build_image(folder: Path) -> Path:
    """It has no main, so every function is an entry point."""
    run = partial(build, folder=folder)
    run(*GCC, "-r", "-Wl,--whole-archive,-z,muldefs", "-lc", "-lm", "-Wl,--no-whole-archive", "-lgcc", "-o", "all.o")
    symbols = set(run("arm-none-eabi-nm", "--extern-only", "--just-symbols", "all.o").split())
    copies = [f"copy{index}.o" for index in range(LEAST_BYTES // code_bytes(folder / "all.o") + 1)]
    for index, copy in enumerate(copies):
        (folder / "names").write_text("".join(f"{name} {name}_{index}\n" for name in symbols))
        run("arm-none-eabi-objcopy", "--redefine-syms=names", "all.o", copy)
    run(*GCC, *copies, "-Wl,--unresolved-symbols=ignore-all,-Ttext=0x8000000,-e,printf_0", "-o", "fw.elf")
    return folder / "fw.elf"


def analyse(strata: Path, image: Path, *options: str) -> Outcome:
    """Some of newlib has no bound, for which the exit status is 1."""
    outcome = Program([strata, "layout", image, *options], statuses=(0, 1))()
    if b"Worst-case stack" not in outcome.output:
        raise Failure(outcome.errors)
    return outcome


def contenders(strata: Path, scratch: Path) -> dict[str, Contender]:
    image = build_image(scratch)
    print(f"{code_bytes(image):,} bytes of code and constants, in a file of {image.stat().st_size:,}")
    return {"by default": partial(analyse, strata, image),
            "--match-types": partial(analyse, strata, image, "--match-types")}


def main() -> int:
    parser = parser_for(__doc__, rounds=5)
    parser.add_argument("build", type=Path)
    options = parser.parse_args()
    bench = Bench(options)
    bench.compare("firmware", {"newlib": partial(contenders, options.build.resolve() / "strata")}, peers={},
                  outputs_agree=False)
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
