"""The command line, the streams, suppressions and refusals."""
import json
import re
import shutil
import subprocess
from pathlib import Path

from checking import STRATA, CheckTest, subject


class Command(CheckTest):
    def test_streams_and_status_pass_through(self):
        done = self.strata("check", "-o", "report", "--suppressions=/dev/null", "--", subject("memory"),
                           "no such scene", status=98)
        self.assertEqual(done.stderr, "")
        done = self.strata("check", "-o", "report", "cat", input="through", status=0)
        self.assertEqual(done.stdout, "through")

    def test_text(self):
        text = self.strata("check", subject("misuse"), "free_twice", status=3).stderr
        self.assertRegex(text, r"(?s)^double-free: a second release of a block of 32 bytes\n"
                               r" +at free_twice \(misuse.c:\d+\)\n.* freed at freed .* allocated at make .*"
                               r"strata: 1 error; lost 0 bytes in 0 blocks; .*guarded 1,00\d of 1,00\d alloc")

    def test_the_manuals_example(self):
        manual = (Path(__file__).parents[2] / "docs/check.md").read_text()
        source, shown = re.search(r"(?s)```c\n(.*?)```\n\n```\n\$ .*?\n(.*?)strata: process", manual).groups()
        (self.folder / "server.c").write_text(source)
        subprocess.run(["cc", "-g", "server.c", "-o", "server"], cwd=self.folder, check=True)
        text = self.strata("check", "--", "./server", status=3).stderr
        self.assertEqual(text.split("strata: process")[0].replace("an access", "a read"), shown)

    def test_a_copy_of_the_command_works(self):
        copy = shutil.copy(STRATA, self.folder / "with space")
        done = subprocess.run([copy, "check", subject("processes"), "lose"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 3)
        self.assertIn("lost: 11 bytes in 1 block\n", done.stderr)

    def test_the_programs_text_stays_text(self):
        self.strata("check", "--format=json", "-o", self.output, subject("memory"), b"\x1b[2J\xff\"\xc3\xa9",
                    status=98)
        self.assertEqual(json.loads(self.output.read_text())["command"][1], '?[2J?"é')

    def test_refusals(self):
        marked = self.folder / "marked"
        shutil.copy(subject("memory"), marked)
        marked.chmod(0o4700)
        for command, cause in [([subject("static")], "statically linked"), ([marked], "set-user-ID"),
                               ([subject("own_malloc")], "a malloc of its own"),
                               (["env", subject("static"), "write_freed"], "a static program")]:
            self.assertIn(cause, self.strata("check", *command, status=1).stderr)
        self.strata("check", "./absent", status=127)

    def test_wrong_usage(self):
        (self.folder / "input").write_text("kept")
        for words in ([], ["--format=xml", "true"], ["--depth=65", "true"], ["--interval=-1", "true"],
                      ["--signal=KILL", "true"], ["--guard=x", "true"], ["-o", "input", "cat", "input"]):
            self.strata("check", *words, status=2)
        self.strata("check", "-o", "absent/report", "true", status=1)
        self.assertEqual((self.folder / "input").read_text(), "kept")


class Suppressions(CheckTest):
    def option(self, text):
        (self.folder / "known").write_text(text)
        return "--suppressions=known"

    def test_a_leak_by_function_file_or_module(self):
        for text in ("leak:make_list", "\ufeff# known\r\n\r\n\tLEAK : make_*  # why\r\n",
                     "leak:subjects/memory.c", "leak:check_memory"):
            report = self.check("memory", "lose_list", self.option(text), status=0)
            self.assertEqual(report["totals"]["suppressed"], {"bytes": 1160, "blocks": 20})

    def test_other_names_and_kinds_do_not_match(self):
        self.check("memory", "lose_list", self.option("leak:make\nleak:ory.c\noverrun:make_list"), status=3)

    def test_the_program_goes_on_after_a_suppressed_access(self):
        report = self.check("misuse", "read_freed", self.option("use-after-free:read_freed"), status=0)
        self.assertEqual((report["errors"], report["suppressed_errors"], self.printed), ([], 1, "0\n"))

    def test_a_bad_line_is_named(self):
        for line in "leak", "leak:", "leek:main":
            done = self.strata("check", self.option(f"leak:main\n{line}\n"), "true", status=1)
            self.assertIn("known:2: error:", done.stderr)
