"""The harness that every benchmark uses: it runs, checks, and prints the tables.

A *workload* is one job, and its *contenders* are the ways of doing it: strata's and its peers'. The
harness runs the contenders in turn, for several rounds, so that a change in the machine's speed
meets them all alike. It checks that they print the same, and reports each one's median, its ratio
to its peer, and the geometric mean and worst case of those ratios.

A folder's script only says what its workloads are:

    bench = Bench(parser_for(__doc__).parse_args())
    bench.compare("sorting", {"small": lambda scratch: {"peer": Program([...]), "strata": Program([...])}})
    sys.exit(bench.finish())
"""
import argparse
import contextlib
import json
import mmap
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean, median

WALL, CPU, PEAK = "wall_s", "cpu_s", "peak_mib"
TITLES = {WALL: "seconds", CPU: "processor seconds", PEAK: "peak MiB"}

Command = Sequence[str | Path]
Figures = dict[str, float]
Medians = dict[str, dict[str, Figures]]  # by workload, then by contender


class Failure(Exception):
    """A workload gave no result that can be trusted."""


@dataclass
class Outcome:
    """One run of one contender."""
    figures: Figures
    output: bytes = b""
    errors: str = ""


Contender = Callable[[], Outcome]
Workload = Callable[[Path], Mapping[str, Contender]]  # builds its contenders in a scratch folder


def children_seconds() -> float:
    """The processor time of the commands that have ended. GNU time's is cut to hundredths of a second."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass
class Program:
    """A contender that is a command. Calling it runs the command once.

    Each line "metric NAME NUMBER" on its standard error is one more figure. The metric idle_s is
    time that the program sleeps on purpose, and is taken off its wall time.
    """
    command: Command
    environment: Mapping[str, str] = field(default_factory=dict)
    folder: Path | None = None
    expected: bytes | None = None  # its output, where that is known beforehand
    statuses: Sequence[int] = (0,)
    timeout: int | None = None

    def __call__(self) -> Outcome:
        # GNU time starts the command, because a child of this script would inherit its peak memory.
        # The variables are set after that, so that a preloaded library serves the command alone.
        limit = ["timeout", str(self.timeout)] if self.timeout else []
        variables = ["env", *map("=".join, self.environment.items())] if self.environment else []
        with tempfile.NamedTemporaryFile() as usage, tempfile.TemporaryFile() as output:
            start, used = time.perf_counter(), children_seconds()
            done = subprocess.run([*limit, "time", "-q", "-f", "%M", "-o", usage.name, *variables, *self.command],
                                  cwd=self.folder, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE)
            seconds, used = time.perf_counter() - start, children_seconds() - used
            errors = done.stderr.decode(errors="replace")
            if done.returncode not in self.statuses or "cannot be preloaded" in errors:
                raise Failure(f"exit {done.returncode}: {errors.strip()[-400:]}")
            kilobytes = float(usage.read())
            output.seek(0)
            printed = output.read()
        if self.expected is not None and printed != self.expected:
            raise Failure("it printed the wrong output")
        lines = map(str.split, errors.splitlines())
        figures = {words[1]: float(words[2]) for words in lines if len(words) == 3 and words[0] == "metric"}
        seconds -= figures.pop("idle_s", 0)
        return Outcome({WALL: seconds, CPU: used, PEAK: kilobytes / 1024, **figures}, printed, errors)


def build(*command: str | Path, folder: Path | None = None) -> str:
    """Runs a command that prepares a workload, and returns what it printed."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise Failure(f"{command[0]} failed: {(done.stdout + done.stderr).strip()[-400:]}")
    return done.stdout


def prefault(mib: int) -> None:
    """Touches and releases memory, so that the next run gets pages that the host has backed.

    A virtual machine may hand idle free pages back to its host. Touching those again is many times
    slower, and mostly penalises users of huge pages.
    """
    with mmap.mmap(-1, mib << 20, flags=mmap.MAP_PRIVATE) as region:
        with contextlib.suppress(OSError):
            region.madvise(mmap.MADV_HUGEPAGE)
        region[::4096] = bytes(mib << 8)


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, with the columns lined up for a terminal."""
    lines = [heading, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    print()
    for line in [heading, ["-" * width for width in widths], *lines[1:]]:
        print("|", " | ".join(map(str.ljust, line, widths)), "|", flush=True)


def shown(value: float) -> str:
    """Three digits, which is more than timings repeat to, and never an exponent."""
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 1 else 3}f}"


def ratios_to_peer(medians: Medians, figure: str, contender: str, peer: str | None) -> dict[str, float]:
    """By workload, for those in which both have the figure."""
    pairs = {name: [row.get(label, {}).get(figure) for label in (contender, peer)] for name, row in medians.items()}
    return {name: own / other for name, (own, other) in pairs.items() if own and other}


def print_figure(title: str, medians: Medians, figure: str, peers: Mapping[str, str]) -> None:
    """A row for each workload and a column for each contender, with its ratio to its peer in brackets."""
    values = {name: {label: figures[figure] for label, figures in row.items() if figure in figures}
              for name, row in medians.items()}
    labels = list(dict.fromkeys(label for row in values.values() for label in row))
    ratios = {label: ratios_to_peer(medians, figure, label, peers.get(label)) for label in labels}

    def cell(name: str, label: str) -> str:
        ratio = f" ({ratios[label][name]:.2f})" if name in ratios[label] else ""
        return shown(values[name][label]) + ratio if label in values[name] else ""

    rows = [[name, *(cell(name, label) for label in labels)] for name in values if values[name]]
    if any(len(each) > 1 for each in ratios.values()):
        rows.append(["geometric mean", *(f"{geometric_mean(each.values()):.3f}" if each else ""
                                         for each in ratios.values())])
        rows.append(["worst case", *(f"{max(each.values()):.2f} ({max(each, key=each.get)})" if each else ""
                                     for each in ratios.values())])
    if rows:
        print_table([f"{title}: {TITLES.get(figure, figure)}", *labels], rows)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parser_for(description: str, rounds: int = 3) -> argparse.ArgumentParser:
    """The options that every benchmark takes. A script adds its own."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-n", "--rounds", "--runs", "--repeats", type=positive, default=rounds, metavar="N",
                        help="how many times each contender runs (%(default)s)")
    parser.add_argument("--only", type=lambda text: text.split(","), default=[], metavar="NAME,...",
                        help="run only these workloads")
    parser.add_argument("--prefault", type=int, default=0, metavar="MIB",
                        help="memory to touch before each run (%(default)s)")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write every run's figures to this file")
    return parser


class Bench:
    """One run of a benchmark script, with the options of parser_for."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.offered: list[str] = []
        self.samples: dict[str, dict[str, list[Figures]]] = {}
        self.failures = 0

    def fail(self, workload: str, reason: str) -> None:
        self.failures += 1
        print(f"FAILED {workload}: {reason}", flush=True)

    def take_turns(self, contenders: Mapping[str, Contender], outputs_agree: bool) -> dict[str, list[Figures]]:
        """Each round starts with another contender, so that none always follows the same one."""
        labels = list(contenders)
        samples: dict[str, list[Figures]] = {label: [] for label in labels}
        first_output = None
        for number in range(self.options.rounds):
            shift = number % len(labels)
            for label in labels[shift:] + labels[:shift]:
                if self.options.prefault:
                    prefault(self.options.prefault)
                try:
                    outcome = contenders[label]()
                except Failure as failure:
                    raise Failure(f"{label}: {failure}") from None
                first_output = outcome.output if first_output is None else first_output
                if outputs_agree and not outcome.output:
                    raise Failure(f"{label}: it printed nothing to compare")
                if outputs_agree and outcome.output != first_output:
                    raise Failure(f"{label}: its output differs from that of {labels[0]}")
                samples[label].append(outcome.figures)
        return samples

    def measure(self, workloads: Mapping[str, Workload], outputs_agree: bool = True) -> Medians:
        """Runs the chosen workloads. One that fails is reported and left out, and the rest go on."""
        self.offered += workloads
        medians = {}
        for name in filter(lambda name: name in (self.options.only or workloads), workloads):
            try:
                with tempfile.TemporaryDirectory() as scratch:
                    samples = self.take_turns(workloads[name](Path(scratch)), outputs_agree)
            except Failure as failure:
                self.fail(name, str(failure))
                continue
            self.samples.setdefault(name, {}).update(samples)
            medians[name] = {label: {figure: median(run[figure] for run in runs if figure in run) for figure in runs[0]}
                             for label, runs in samples.items()}
        return medians

    def compare(self, title: str, workloads: Mapping[str, Workload], figures: Sequence[str] = (WALL, PEAK),
                peers: Mapping[str, str] | None = None, outputs_agree: bool = True) -> Medians:
        """Measures, and prints a table for each of these figures and for each metric.

        `peers` names each contender's peer. By default the first contender is the peer of the rest.
        """
        medians = self.measure(workloads, outputs_agree)
        labels = [label for row in medians.values() for label in row]
        if peers is None:
            peers = {label: labels[0] for label in labels if label != labels[0]}
        metrics = [name for row in medians.values() for each in row.values() for name in each if name not in TITLES]
        for figure in dict.fromkeys([*figures, *metrics]):
            print_figure(title, medians, figure, peers)
        return medians

    def finish(self) -> int:
        """Returns the script's exit status: 1 after a failure, and 2 if --only names no workload."""
        if self.options.json:
            self.options.json.write_text(json.dumps(self.samples))
        if unknown := [name for name in self.options.only if name not in self.offered]:
            print(f"no workload is named {', '.join(unknown)}; there are: {', '.join(dict.fromkeys(self.offered))}",
                  file=sys.stderr)
            return 2
        return 1 if self.failures else 0
