"""Runs each command of examples/exercises/README.md, and compares its answer."""
import re
import shutil
import subprocess

from support import ROOT, STRATA, ExerciseCase

EXAMPLES = ROOT / "examples/exercises"
COMMANDS = re.findall(r"^\$ strata (.*)\n((?:(?!\$ |```).*\n)*)", (EXAMPLES / "README.md").read_text(), re.M)
MEASURED = re.compile(r"^(live pages at exit +|(?:cache|TLB) misses \(model\) +)(\d+).*", re.M)


class Examples(ExerciseCase):
    def test_every_file_has_a_command(self):
        self.assertEqual({command.split()[1] for command, _ in COMMANDS},
                         {path.name for path in EXAMPLES.iterdir()} - {"README.md"})

    def test_every_answer_is_right(self):
        shutil.copytree(EXAMPLES, self.folder, dirs_exist_ok=True)
        for command, answer in COMMANDS:
            with self.subTest(command):
                printed = subprocess.run([STRATA, *command.split()], cwd=self.folder, check=True, text=True,
                                         stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
                found = dict(MEASURED.findall(printed))
                for name, wanted in MEASURED.findall(answer):
                    self.assertAlmostEqual(int(found[name]), int(wanted), delta=4 + int(wanted) / 20)
                pieces = re.split(r"\.\.\.\n?", MEASURED.sub(r"\1", answer))
                self.assertRegex(MEASURED.sub(r"\1", printed),
                                 r"(?s)\A" + ".*?".join(map(re.escape, pieces)) + r"\Z")
