"""`strata build --emit` shows what each pass leaves."""
import unittest
from pathlib import Path

from harness import STRATA, PascalTest

SAMPLE = """program sample(output);
type link = ^integer;
var p, q: link;
begin new(p); q := p; p^ := 2; if p^ > 1 then writeln(p^:1) end.
"""
HERE = Path(__file__).parent


class Dumps(PascalTest):
    def dump(self, path, *options):
        done = self.start(STRATA, "build", path, *options)
        self.assertEqual(done.returncode, 0, done.errors)
        return done.output

    def test_the_tree_has_its_types(self):
        tree = self.dump(self.write(SAMPLE, "sample.pas"), "--emit=tree")
        self.assertIn("""
    if
      binary >: boolean
        target: integer
          variable p: link
""", tree)

    def test_the_ir_shows_roots_only_under_a_collector(self):
        path = self.write(SAMPLE, "sample.pas")
        self.assertNotRegex(self.dump(path, "--emit=ir"), "Roots|may collect")
        collected = self.dump(path, "--emit=ir", "--heap=copying")
        self.assertRegex(collected, r"4  T\d+: pointer := serve new\(@Type_T\d+\), may collect\n")
        self.assertRegex(collected, r"4  Roots.p := T\d+\n")

    def test_every_program_can_be_dumped(self):
        for path in [*HERE.glob("turbo/*.pas"), *HERE.glob("storage/*.pas"), *HERE.glob("language/*.pas")]:
            text = path.read_text(errors="replace")
            options = ["--scope=dynamic"] if "{ always: --scope=dynamic }" in text else []
            if "prints:" in text:
                with self.subTest(path.name):
                    self.assertRegex(self.dump(path, "--emit=tree", *options), r"^program \w+\n")
                    self.assertRegex(self.dump(path, "--emit=ir", *options), r"\nroutine \w+_R0: void")


if __name__ == "__main__":
    unittest.main()
