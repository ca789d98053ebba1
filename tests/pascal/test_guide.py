"""The programs in the manual print what their comments say."""
import re
import unittest

from harness import PascalTest
from run_examples import TESTS, marks


class Guide(PascalTest):
    def test_each_program(self):
        pages = "".join((TESTS / f"../../docs/{page}.md").read_text() for page in ("pascal", "turbo", "storage"))
        programs = re.findall(r"```pascal\n(.*?)```", pages, re.S)
        self.assertTrue(programs)
        for text in programs:
            plain = "".join(line.strip("|") + "\n" for _, (line,) in marks(text, "prints"))
            variants = [(options, line + "\n") for _, (options, line) in marks(text, "with (.*?) prints")]
            for options, expected in variants or [("", plain)]:
                with self.subTest(program=text.splitlines()[0], options=options):
                    self.assert_prints(self.run_text(text, *options.split()), expected)


if __name__ == "__main__":
    unittest.main()
