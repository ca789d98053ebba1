"""Makes each write, seek, truncation, close and read of a program fail in turn. It must always learn of it."""
import os
import shlex
import subprocess
import unittest
from itertools import count
from pathlib import Path

from file_machine import PROGRAM, RAW, files_in, machine_source, step
from harness import PascalTest

FAILING_FILES = Path(__file__).resolve().parent / "failing_files.c"
CALLS = ["write", "lseek", "ftruncate", "close", "read"]
MARK = "(made to fail)\n"

TURBO_STEPS = [
    (0, "assign", "text"), (0, "rewrite"), (0, "writeln", 1), (0, "flush"), (0, "flood", 15), (0, "close"),
    (0, "append"), (0, "write", 2), (0, "reset"), (0, "line"), (0, "append"), (0, "write", 3), (0, "assign", "open"),
    (0, "rewrite"), (0, "writeln", 4),
    (2, "assign", "data"), (2, "rewrite"), (2, "flood", 3), (2, "size"), (2, "write", 5), (2, "seek", 1), (2, "read"),
    (2, "write", 6), (2, "eof"), (2, "read"), (2, "truncate"), (2, "write", 7), (2, "reset"), (2, "read"),
    (3, "assign", "data"), (3, "reset"), (3, "write", 8), (2, "write", 9), (3, "close"), (2, "close"),
    (RAW, "assign", "raw"), (RAW, "rewrite", 1), (RAW, "write", 900), (RAW, "write", 900), (RAW, "write", 2000),
    (RAW, "seek", 0), (RAW, "read", 10), (RAW, "write", 1),
]

ISO = """program p(output, named, unnamed, small);
var named, small: text; unnamed: file of integer; i, sum: integer;
procedure scratch;
var numbers: file of integer; lines: text;
begin
  rewrite(numbers); for i := 1 to 9000 do write(numbers, i);
  reset(numbers); while not eof(numbers) do begin read(numbers, i); sum := sum + i end;
  rewrite(lines); write(lines, 'abc'); reset(lines); lines^ := 'x'; reset(lines); writeln(lines^)
end;
begin
  sum := 0; scratch;
  rewrite(named); writeln(named, 1); rewrite(named); writeln(named, 2); reset(named); read(named, i);
  rewrite(named); writeln(named, sum + i);
  rewrite(unnamed); for i := 1 to 9000 do write(unnamed, i);
  rewrite(small); writeln(small, sum); writeln(sum)
end.
"""

CARELESS = """{$I-}
var t: text; f: file of longint; n: longint;
begin
  assign(t, 'text'); rewrite(t); writeln(t, '':2000); flush(t); writeln(t); close(t);
  assign(f, 'data'); rewrite(f); write(f, 1, 2); seek(f, 0); read(f, n); truncate(f); close(f);
  writeln(n); flush(output)
end.
"""

# Files that end with their variables, or are written after `halt`, and more than one way to standard output.
ENDINGS = """{$mode iso}
program p(output);
var other: text; kept: file of longint; raw: file;
procedure forget; var t: text; f: file of byte;
begin assign(t, 'text'); rewrite(t); writeln(t, 1); assign(f, 'bytes'); rewrite(f); f^ := 2; put(f) end;
procedure last; begin reset(kept); get(kept); write(kept, 5); writeln(output, 'last') end;
begin
  addexitproc(last); forget;
  assign(other, ''); rewrite(other); write('a'); write(other, 'b'); write(stdout, 'c');
  assign(raw, ''); rewrite(raw, 1); blockwrite(raw, 'de', 2);
  rewrite(kept, 'kept'); write(kept, 3, 4); halt
end.
"""


class Failures(PascalTest):
    def build(self, text):
        words = [os.environ.get("CC", "cc"), '"$@"', shlex.quote(str(FAILING_FILES))]
        compiler = self.write(" ".join(["#!/bin/sh\nexec", *words, *(f"-Wl,--wrap={call}" for call in CALLS)]), "cc")
        (self.folder / compiler).chmod(0o755)
        self.assert_prints(self.strata("build", self.write(text), "-o", "program", CC=str(self.folder / compiler)), "")

    def attempt(self, script, **failure):
        folder = self.folder / f"run{len(list(self.folder.iterdir()))}"
        folder.mkdir()
        done = subprocess.run([self.folder / "program", "argument"], input=script, capture_output=True, text=True,
                              cwd=folder, env={**self.environment, **failure}, timeout=60)
        done.files = files_in(folder)
        return done

    def fail_each_call(self, text, calls, script="", is_told=lambda done: False):
        self.build(text)
        clean = self.attempt(script)
        self.assertEqual(clean.returncode, 0, clean.stderr)
        self.assertFalse(is_told(clean))
        for call in calls:
            for later in [{}, {"FAIL_LATER": "1"}][:1 + (call == "write")]:
                for number in count(1):
                    done = self.attempt(script, FAIL_CALL=call, FAIL_AT=str(number), **later)
                    if MARK not in done.stderr:
                        break
                    faulted = done.returncode == 3 and "Input/output error" in done.stderr
                    # A write that fails while nobody can be told is tried again.
                    mended = call == "write" and not later and (done.stdout, done.files) == (clean.stdout, clean.files)
                    self.assertTrue(faulted or is_told(done) or mended, (call, number, later, done.stderr))
                self.assertGreater(number, 1, f"the program never calls {call}")

    def test_iso(self):
        self.fail_each_call(ISO, ["write", "lseek", "close", "read"])

    def test_turbo(self):
        self.fail_each_call(machine_source(is_quiet=False), CALLS, "".join(step(*each) for each in TURBO_STEPS))

    def test_turbo_under_quiet_files(self):
        script = "".join(step(*each) + step(PROGRAM, "ioresult") for each in TURBO_STEPS)
        self.fail_each_call(machine_source(is_quiet=True), CALLS, script, lambda done: "ioresult [101]" in done.stdout)

    def test_a_failure_that_is_never_taken(self):
        self.fail_each_call(CARELESS, CALLS)

    def test_the_ends_of_variables_and_programs(self):
        self.fail_each_call(ENDINGS, ["write", "lseek", "close", "read"])


class Surroundings(PascalTest):
    def in_shell(self, text, command):
        self.assert_prints(self.strata("build", self.write(text), "-o", "program"), "")
        return self.start("sh", "-c", command)

    def test_a_closed_standard_output_does_not_lead_into_a_file(self):
        done = self.in_shell("var f: text; begin assign(f, 'data'); rewrite(f); writeln('stray'); flush(output) end.",
                             "./program >&-")
        self.assert_fails(done, 3, "cannot write to standard output")
        self.assertEqual((self.folder / "data").read_text(), "")

    def test_a_limit_on_file_size_is_a_fault_that_names_the_file(self):
        done = self.in_shell("var f: text; begin assign(f, 'data'); rewrite(f); writeln(f, '':9000); close(f) end.",
                             "ulimit -f 1; ./program")
        self.assert_fails(done, 3, "cannot write to 'data': File too large")

    def test_a_fault_also_tells_of_output_that_it_loses(self):
        done = self.in_shell("begin writeln('x'); writeln(1 div paramcount) end.", "./program >/dev/full")
        self.assert_fails(done, 3, "division by zero")
        self.assertIn("cannot write to standard output: No space left", done.errors)


if __name__ == "__main__":
    unittest.main()
