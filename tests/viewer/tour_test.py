"""Each command of the tour works, and its translation has the same ones."""
import re
from pathlib import Path

from harness import PascalTest

ROOT = Path(__file__).resolve().parent.parent.parent


def commands(name):
    return re.findall(r"^strata (.*)", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.M)


class Tour(PascalTest):
    def test_each_command(self):
        (self.folder / "examples").symlink_to(ROOT / "examples")
        self.assertGreater(len(commands("tour.md")), 20)
        for command in commands("tour.md"):
            with self.subTest(command):
                done = self.strata(*command.split())
                self.assertEqual(done.returncode, 3 if "dangling" in command else 0, done.errors)
                self.assertNotIn("never reached", done.errors)
                if command.startswith("view"):
                    self.assertTrue((self.folder / Path(command.split()[1]).with_suffix(".html").name).exists())

    def test_the_translation(self):
        self.assertEqual(commands("tour.zh.md"), commands("tour.md"))
