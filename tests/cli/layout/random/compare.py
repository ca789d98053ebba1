"""Holds strata's bounds against the stack pointer at every instruction that qemu runs.

Usage: compare.py STRATA FIRST COUNT    tries the programs of that many seeds
"""
import collections
import functools
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from generate import RECURSION_DEPTH, Program, generate

HERE = Path(__file__).resolve().parent
ARM_STATE = re.compile(rb"R13=(\w+) R14=(\w+) R15=(\w+)")
RISCV_STATE = re.compile(rb" pc +(\w+)\n(?:.*\n)*? x0/zero .* x1/ra +(\w+) +x2/sp +(\w+)")


@dataclass
class Board:
    name: str
    flags: str
    machine: str
    code: int
    ram: int

    @property
    def is_arm(self) -> bool:
        return self.machine != "virt"

    @property
    def gcc(self) -> list[str]:
        return ["arm-none-eabi-gcc" if self.is_arm else "riscv64-unknown-elf-gcc", *self.flags.split()]


@dataclass
class Measurement:
    used: int
    calls: dict[int, int]  # the depth of each function, by its address
    names: set[str]


BOARDS = [Board("M0", "-mthumb -mcpu=cortex-m0", "microbit", 0, 0x20000000),
          Board("M4F", "-mthumb -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16", "mps2-an386", 0, 0x20000000),
          Board("M33", "-mthumb -mcpu=cortex-m33 -mfloat-abi=soft", "mps2-an505", 0x10000000, 0x38000000),
          Board("RV32", "-march=rv32imac -mabi=ilp32", "virt", 0x80000000, 0x80100000),
          Board("RV32D", "-march=rv32imafdc -mabi=ilp32d", "virt", 0x80000000, 0x80100000)]


def run(*command: object, cwd: Path | None = None, seconds: int = 60) -> bytes:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, cwd=cwd,
                          stdin=subprocess.DEVNULL, timeout=seconds).stdout


@functools.cache
def libgcc(*gcc: str) -> str:
    return run(*gcc, "-print-libgcc-file-name").decode().strip()


def choose_compiler(board: Board, dice: random.Random) -> list[str]:
    """Debian's lld can neither relax RISC-V code nor optimise it at link time. Functions that gcc
    merged could be active twice at once, and the depths that are stated would then be wrong."""
    is_clang = dice.random() < 0.3
    flags = [dice.choice(["-O0", "-O1", "-O2", "-O2", "-O3", "-Os", "-Os", "-Oz" if is_clang else "-Og"])]
    choices = ["-flto", "-g", "-ffunction-sections -fdata-sections -Wl,--gc-sections", "-fno-omit-frame-pointer"]
    flags += [word for each in choices if dice.random() < 0.4 for word in each.split()]
    if dice.random() < 0.25:
        flags.append(dice.choice(["-mlong-calls", "-mexecute-only" if is_clang and board.name != "M0" else
                                  "-fno-common" if is_clang else "-mpure-code"] if board.is_arm else
                                 ["-msave-restore", "-mcmodel=medany"]))
    if not is_clang:
        return [*board.gcc, *flags, *([] if board.is_arm else ["-misa-spec=2.2"]), "-fno-ipa-icf",
                "-Wl,--no-warn-rwx-segments"]
    target = ["--target=arm-none-eabi"] if board.is_arm else ["--target=riscv32-unknown-elf", "-mno-relax"]
    return ["clang", *target, *board.flags.split(),
            *(flag for flag in flags if board.is_arm or flag != "-flto")]


def build(board: Board, compiler: list[str], sources: list[str], folder: Path) -> None:
    """clang's driver cannot link bitcode for a bare target, so lld is run by itself."""
    common = [*compiler, "-w", "-ffreestanding", HERE / "board.c", *sources]
    linking = [f"--defsym=CODE={board.code}", f"--defsym=RAM={board.ram}", f"-T{HERE / 'board.ld'}"]
    if compiler[0] == "clang":
        run(*common, "-c", cwd=folder)
        run("ld.lld", *linking, *["--gc-sections"] * ("-fdata-sections" in compiler), *sorted(folder.glob("*.o")),
            libgcc(*board.gcc), "-o", "fw.elf", cwd=folder)
    else:
        run(*common, "-nostdlib", "-Wl," + ",".join(linking), libgcc(*board.gcc), "-o", "fw.elf", cwd=folder)


def trace(board: Board, folder: Path) -> list[tuple[int, int, int]]:
    """The program counter, the link register and the stack pointer, before each instruction."""
    emulator = ["qemu-system-arm", "-semihosting"] if board.is_arm else ["qemu-system-riscv32", "-bios", "none"]
    run(*emulator, "-M", board.machine, "-nodefaults", "-nic", "none", "-display", "none", "-kernel", "fw.elf",
        "-singlestep", "-d", "cpu,nochain", "-D", "trace.log", cwd=folder, seconds=10)
    log = (folder / "trace.log").read_bytes()
    if board.is_arm:
        return [(int(pc, 16), int(lr, 16) & ~1, int(sp, 16)) for sp, lr, pc in ARM_STATE.findall(log)]
    steps = [(int(pc, 16), int(ra, 16), int(sp, 16)) for pc, ra, sp in RISCV_STATE.findall(log)]
    top = board.ram + 0x4000
    return steps[next(index for index, step in enumerate(steps) if step[2] == top):]


def depths_of_calls(steps: list[tuple[int, int, int]], starts: set[int]) -> dict[int, int]:
    """The most stack that a call of each function used, from its start to its return."""
    deepest: dict[int, int] = {}
    active: list[list[int]] = []
    for pc, link, sp in [*steps, (-1, 0, 1 << 32)]:
        while active and (sp > active[-1][2] or (pc == active[-1][1] and sp == active[-1][2])):
            start, _, top, lowest = active.pop()
            deepest[start] = max(deepest.get(start, 0), top - lowest)
            if active:
                active[-1][3] = min(active[-1][3], lowest)
        if pc in starts:
            active.append([pc, link, sp, sp])
        if active and sp < active[-1][3]:
            active[-1][3] = sp
    return deepest


def analyse(strata: str, folder: Path, options: list[str]) -> dict:
    done = subprocess.run([strata, "layout", "fw.elf", "--format=json", *options], cwd=folder,
                          capture_output=True, timeout=120)
    assert done.returncode in (0, 1) and done.stdout, done.stderr
    return json.loads(done.stdout)


def check(report: dict, seen: Measurement) -> None:
    """gcc's helpers for a switch never return to their callers, so a call of one has no end."""
    assert report["layered"] is None or report["layered"] >= seen.used, f"bound {report['layered']} < {seen.used}"
    for routine in report["routines"]:
        depth = seen.calls.get(routine.get("address"), 0)
        assert routine["stack"] is None or routine["stack"] >= depth or "thumb1_case" in routine["name"], \
            f"{routine['name']}: bound {routine['stack']} < {depth}"


def measure(seed: int, program: Program, folder: Path) -> Measurement:
    board = BOARDS[seed % len(BOARDS)]
    (folder / "program.c").write_text(program.text)
    (folder / "other.c").write_text(program.other_text)
    sources = ["program.c", *["other.c"] * bool(program.other_text), *["-DINTERRUPTS"] * program.has_interrupts]
    build(board, choose_compiler(board, random.Random(-seed)), sources, folder)
    steps = trace(board, folder)
    symbols = re.findall(r"^(\w+) [tTW] (\S+)", run("nm", "fw.elf", cwd=folder).decode(), re.MULTILINE)
    calls = {} if program.has_interrupts else depths_of_calls(steps, {int(place, 16) & ~1 for place, _ in symbols})
    return Measurement(steps[0][2] - min(sp for _, _, sp in steps), calls, {name.split(".")[0] for _, name in symbols})


def compare(strata: str, program: Program, seen: Measurement, folder: Path) -> tuple[str, float]:
    """Returns how the program got its bound, and the bound's ratio to the depth that was seen."""
    depths = [f"--recursion-depth={name}@{RECURSION_DEPTH}" for name in program.recursive if name in seen.names]
    attempts = {"by default": depths, "with --match-types": [*depths, "--match-types"],
                "with a depth for false cycles": [*depths, f"--recursion-depth={RECURSION_DEPTH if depths else 1}"]}
    if program.has_casts:
        del attempts["with --match-types"]
    reports = {way: analyse(strata, folder, options) for way, options in attempts.items()}
    for report in reports.values():
        check(report, seen)
    for way, report in reports.items():
        if report["layered"] is not None:
            return way, report["layered"] / seen.used
    return f"never ({', '.join(report['doubts'])})", 0


def main() -> int:
    strata, first, count = str(Path(sys.argv[1]).resolve()), int(sys.argv[2]), int(sys.argv[3])
    ratios = collections.defaultdict(list)
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as folder:
            try:
                program = generate(seed)
                way, ratio = compare(strata, program, measure(seed, program, Path(folder)), Path(folder))
            except (AssertionError, subprocess.SubprocessError) as error:
                way, ratio = "FAILED", 0
                print(f"seed {seed}: {error}", getattr(error, "stderr", None) or "", flush=True)
        if way.startswith("never"):
            print(f"seed {seed}: bounded {way}", flush=True)
        ratios[way].append(ratio)
    for way, found in sorted(ratios.items()):
        print(f"{len(found):5} {way}: median ratio {statistics.median(found):.2f}")
    return int("FAILED" in ratios)


if __name__ == "__main__":
    sys.exit(main())
