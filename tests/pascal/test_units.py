"""Each routine of the built-in units, beside Free Pascal's.

A routine that only computes gets seeded arguments, and may differ only as unit_differences.py allows. One that
deals with the machine is called by a program in units/, whose output must be the same from both compilers.

UNIT_CALLS is the number of calls of each routine, UNIT_SEED their seed, and UNIT_ONLY a pattern for the routines,
such as `math.power`. The full comparison is UNIT_CALLS=1000."""
import os
import random
import re
import shutil
import time
import unittest
from fractions import Fraction
from pathlib import Path

from harness import PascalTest
from unit_arguments import arguments_for
from unit_differences import is_allowed
from unit_driver import FOLDER, answers, driver_text
from unit_routines import all_routines
from unit_truth import decimal

CALLS = int(os.environ.get("UNIT_CALLS", 12))
SEED = os.environ.get("UNIT_SEED", "0")
ONLY = os.environ.get("UNIT_ONLY", ".*")
IS_QUICK = "UNIT_CALLS" not in os.environ
BUILD_OPTIONS = ["--debug"] if IS_QUICK else []  # which halves the time to compile
IS_BRIEF = "STRATA_BRIEF" in os.environ

# Only what is listed here gets seeded arguments, since a routine that deletes files or sends signals must not.
SEEDED_FILES = (r"(dateutils|math|strings|strutils|types|ucomplex)(/(?!masking).*)?|sysutils|"
                r"system(/numbers|/strings|/memory/bytes)?|"
                r"system/optional/(addresses|bits|byte_order|filling|interlocked|wide)|"
                r"sysutils/(booleans|date_reading|dates|editing|formatting|integers|money|number_helpers|paths|pchars|"
                r"real_reading|reals|splitting|string_helpers|texts|wide_texts)")
SEEDED_NAMES = r"(un)?packtime|fexpand|fsplit|fill(char|byte|[dq]?word)|move|filedatetodatetime|datetimetofiledate"
# In those files, these are left to the programs. Free Pascal's Boyer-Moore search never ends on some patterns.
UNSEEDED_NAMES = r"randomize|today|yesterday|tomorrow|stralloc|strnew|strdispose|initialize|finalize|findmatches.*"

# The routines that nothing compares, and why.
EXCUSED = {}


def is_seeded(routine):
    takes_address = routine.name in ("hexstr", "align") and routine.parameters[0].type == "pointer"
    if takes_address or re.fullmatch(UNSEEDED_NAMES, routine.name):
        return False
    return re.fullmatch(SEEDED_FILES, routine.file) or re.fullmatch(SEEDED_NAMES, routine.name)


def are_same(ours, theirs):
    """A NaN is the same as another."""
    if isinstance(ours, (list, tuple)) and isinstance(theirs, (list, tuple)):
        return len(ours) == len(theirs) and all(map(are_same, ours, theirs))
    return ours == theirs or ours != ours and theirs != theirs


def shown(value):
    if isinstance(value, dict):
        return ", ".join(f"{name}={shown(each)}" for name, each in value.items())
    if isinstance(value, list):
        return "[" + ", ".join(map(shown, value)) + "]"
    return f"{decimal(value):.21g}" if isinstance(value, Fraction) else ascii(value)[:80]


def coloured_cells(screen):
    """Each character that tmux lists, with its colours. Grey on black counts as the terminal's own."""
    rows, state = [], {}
    for line in screen.splitlines():
        rows.append([])
        for codes, character in re.findall(r"\x1b\[([\d;]*)m|(.)", line):
            for code in map(int, codes.split(";") if codes else []):
                state = {} if code == 0 else {**state, code // 10 or code: None if code in (37, 39, 40, 49) else code}
            shown_codes = [code for kind, code in sorted(state.items()) if code and (character != " " or kind == 4)]
            rows[-1] += [character + "".join(f"<{code}>" for code in shown_codes)] * bool(character)
    return "\n".join("".join(row).rstrip() for row in rows)


class Units(PascalTest):
    maxDiff = None

    def build_both(self, ours, theirs):
        done = self.start("fpc", "-Se20", self.write(theirs, "peer.pas"))
        self.assertEqual(done.returncode, 0, done.output)
        done = self.strata("build", self.write(ours, "ours.pas"), "-o", "ours", *BUILD_OPTIONS)
        self.assertEqual(done.returncode, 0, done.errors)

    def differences_in(self, number, routine):
        chance = random.Random(f"{SEED} {routine}")
        calls = [arguments_for(chance, routine) for _ in range(CALLS)]
        results = [answers(self.folder / program, number, routine, calls) for program in ("ours", "peer")]
        wrong = [f"  {shown(call)}: {shown(ours)}, not {shown(theirs)}" for call, ours, theirs in zip(calls, *results)
                 if not are_same(ours, theirs) and not is_allowed(routine, call, ours, theirs)]
        return [f"{routine} differs in {len(wrong)} of {CALLS} calls", *sorted(wrong, key=len)[:3]] if wrong else []

    def test_seeded_calls(self):
        chosen = [each for each in all_routines() if is_seeded(each) and re.search(ONLY, f"{each.unit}.{each}")]
        if IS_QUICK:  # one overload of each name
            random.Random(SEED).shuffle(chosen)
            chosen = list({(each.unit, each.name): each for each in chosen}.values())[::16 if IS_BRIEF else 1]
        for unit in dict.fromkeys(each.unit for each in chosen):
            with self.subTest(unit):
                routines = [each for each in chosen if each.unit == unit]
                self.build_both(driver_text(routines, catches=False), driver_text(routines, catches=True))
                lines = [line for number, each in enumerate(routines) for line in self.differences_in(number, each)]
                self.assertFalse(bool(lines), "\n" + "\n".join(lines))

    def test_programs(self):
        for path in sorted(FOLDER.glob("*.pas"))[:2 if IS_BRIEF else None]:
            if path.stem != "screen":
                with self.subTest(path.stem):
                    self.build_both(path.read_text(), path.read_text())
                    ours, theirs = (self.run_in_new_folder(program) for program in ("ours", "peer"))
                    self.assertEqual((ours.output, ours.returncode), (theirs.output, theirs.returncode), ours.errors)
                    self.assertTrue(ours.output.endswith("end\n"), ours.output)

    def run_in_new_folder(self, program):
        """Both programs get the same path, and the same environment."""
        shutil.rmtree(self.folder / "place", ignore_errors=True)
        (self.folder / "place").mkdir()
        shutil.copy(self.folder / program, self.folder / "place" / "program")
        return self.start("env", "-C", "place", "./program", "-v", "two words", stdin=b"12 \n\n", TZ="UTC",
                          LC_ALL="C.UTF-8", GREETING="hello")

    def screen_of(self, program):
        """What a terminal shows, with its colours, once the program has had its keys."""
        def tmux(*words):
            return self.start("tmux", "-f", "/dev/null", "-S", f"{program}.socket", *words).output

        def screen_with(word):
            deadline = time.monotonic() + 30
            while word not in (screen := tmux("capture-pane", "-p", "-e", "-N")) and time.monotonic() < deadline:
                time.sleep(0.05)
            self.assertIn(word, screen)
            return screen

        tmux("new-session", "-d", "-x", "80", "-y", "25", f"TERM=xterm ./{program}")
        try:
            screen_with("keys:")
            tmux("send-keys", "a", "Up", "Enter")
            return coloured_cells(screen_with("finished"))
        finally:
            tmux("kill-server")

    def test_screen(self):
        text = (FOLDER / "screen.pas").read_text()
        self.build_both(text, text)
        self.assertEqual(self.screen_of("ours"), self.screen_of("peer"))

    def test_every_routine_is_compared(self):
        sources = [*FOLDER.glob("*.pas"), FOLDER.parent / "file_machine.pas"]  # test_file_sequences.py runs that
        words = set(re.findall(r"\w+", re.sub(r"\{.*?\}|'.*?'", "", " ".join(map(Path.read_text, sources)).lower())))
        unseeded = {each.name for each in all_routines() if not is_seeded(each)}
        self.assertEqual(unseeded - words, set(EXCUSED))


if __name__ == "__main__":
    unittest.main()
