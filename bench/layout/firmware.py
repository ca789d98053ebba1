"""Times strata layout on a firmware image of over 2 MB: copies of all of newlib, with its DWARF.

Usage: firmware.py BUILD [RUNS]
"""
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GCC = ["arm-none-eabi-gcc", "-mthumb", "-mcpu=cortex-m3", "-nostdlib"]
LEAST_BYTES = 2 << 20


def run(*command: str, cwd: Path) -> str:
    return subprocess.run(command, cwd=cwd, check=True, text=True, capture_output=True).stdout


def code_bytes(name: str, folder: Path) -> int:
    return int(run("arm-none-eabi-size", name, cwd=folder).splitlines()[1].split()[0])


def build(folder: Path) -> None:
    """It has no main, so every function is an entry point."""
    run(*GCC, "-r", "-Wl,--whole-archive,-z,muldefs", "-lc", "-lm", "-Wl,--no-whole-archive", "-lgcc", "-o", "all.o",
        cwd=folder)
    copies = [f"copy{index}.o" for index in range(LEAST_BYTES // code_bytes("all.o", folder) + 1)]
    for index, copy in enumerate(copies):
        symbols = run("arm-none-eabi-nm", "--extern-only", "--just-symbols", "all.o", cwd=folder).split()
        (folder / "names").write_text("".join(f"{name} {name}_{index}\n" for name in set(symbols)))
        run("arm-none-eabi-objcopy", "--redefine-syms=names", "all.o", copy, cwd=folder)
    run(*GCC, *copies, "-Wl,--unresolved-symbols=ignore-all,-Ttext=0x8000000,-e,printf_0", "-o", "fw.elf", cwd=folder)


def seconds(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True)
    assert done.returncode in (0, 1) and b"Worst-case stack" in done.stdout, done.stderr
    return time.perf_counter() - start


def main() -> None:
    command = [str(Path(sys.argv[1]).resolve() / "strata"), "layout", "fw.elf"]
    runs = int(sys.argv[2]) if len(sys.argv) > 2 else 5
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build(folder)
        print(f"{code_bytes('fw.elf', folder):,} bytes of code and constants, in a file of "
              f"{(folder / 'fw.elf').stat().st_size:,}; seconds, median and worst of {runs}")
        for options in [], ["--match-types"]:
            times = [seconds(command + options, folder) for _ in range(runs)]
            print(f"{' '.join(options) or 'by default':16} {statistics.median(times):6.2f} {max(times):6.2f}")


if __name__ == "__main__":
    main()
