"""Source files as people save them, and input past the limits."""
import unittest

from harness import PascalTest

CLEAN = "program p(output);\nvar i: integer;\nbegin\n  i := 0;\n  writeln('x');\n  i := 1 div i\nend.\n"


class Saved(PascalTest):
    def test_each_form_gives_the_same_output_and_line(self):
        for text in (CLEAN.replace("\n", "\r\n"), CLEAN.replace("\n", "\r"), "\ufeff" + CLEAN, CLEAN.rstrip(),
                     CLEAN.upper().replace("'X'", "'x'"), CLEAN.replace(" ", "\t"), CLEAN + "\x1a notes {"):
            with self.subTest(text):
                done = self.run_text(text)
                self.assert_fails(done, 3, "test.pas:6:8: error: division by zero")
                self.assertEqual(done.output, "x\n")

    def test_the_caret_lines_up_under_wide_characters(self):
        done = self.run_text("program p(output); begin\n\twrite('中文', x) end.")
        self.assertIn("test.pas:2:14: error:", done.errors)
        self.assertIn("      2 | \twrite('中文', x) end.\n        | \t" + " " * 14 + "^\n", done.errors)

    def test_a_file_name_stays_text(self):
        name = "-my \"odd\" 'name' $(x) %s\\ ??) *\n.pas"
        self.assert_fails(self.strata("run", "./" + self.write(CLEAN, name)), 3, name + ":6:8: error:")

    def test_names_that_c_claims(self):
        names = ["__asm__", "pas_add", "int64_t", "_bool", "_", "size_t", "typeof", "setjmp", "i386", "offsetof"]
        body = "; ".join(f"{name} := 1; total := total + {name}" for name in names)
        self.assert_prints(self.run_text(f"""program p(output); var total: integer;
            procedure q; var {", ".join(names)}: integer; begin {body} end;
            begin total := 0; q; write(total:1) end."""), "10")


class Refused(PascalTest):
    def test_unusable_files(self):
        for text, message in [
            ("", "test.pas:1:1: error: the file is empty"),
            ("program p;\nbegin { open\nend.", "test.pas:2:7: error: this comment is never closed"),
            (CLEAN.encode("utf-16"), "saved as UTF-16"),
            (b"\x7fELF\x02\x01" + bytes(1000), "is this a Pascal source file?"),
            (b" " * (33 << 20), "limit of 32 MiB"),
        ]:
            with self.subTest(message):
                done = self.run_text(text)
                self.assert_fails(done, 1, message)
                self.assertEqual(done.errors.count("error:"), 1)
        self.assert_fails(self.strata("run", "absent.pas"), 1, "absent.pas: error: No such file")
        self.assert_fails(self.strata("run", "."), 1, "Is a directory")

    def test_a_flood_of_errors_is_cut(self):
        done = self.run_text("program p; var i: integer; begin " + "i := true; " * 5000 + "end.")
        self.assert_fails(done, 1, "only the first 25 errors")
        self.assertEqual(done.errors.count("error:"), 25)


def nested_programs(depth):
    """Programs that nest one construct `depth` deep, and print 1."""
    bodies = [
        "i := " + "(" * depth + "1" + ")" * depth,
        "i := 1" + " * i" * depth,
        "i := ord(" + "not not " * (depth // 2) + "true)",
        "begin " * depth + "end " * depth,
        "if i = 0 then i := 2 else " * depth,
        "case i of 1: repeat " * (depth // 2) + "until true end " * (depth // 2),
    ]
    return [f"program p(output); var i: integer; begin i := 1; {body}; write(i:1) end." for body in bodies]


def nested_routines(depth):
    return ("program p(output); procedure top; var i: integer;" + "procedure q;" * (depth - 1)
            + "begin i := 1 end;" + "begin q end;" * (depth - 2) + "begin q; write(i:1) end; begin top end.")


class Nesting(PascalTest):
    def test_deep_programs_run(self):
        for text in [*nested_programs(600), nested_routines(300)]:
            with self.subTest(text[:80]):
                self.assert_prints(self.run_text(text), "1")

    def test_programs_near_the_limit_translate(self):
        for text in [*nested_programs(9900), nested_routines(1000)]:
            with self.subTest(text[:80]):
                self.assert_prints(self.strata("build", self.write(text), "--emit=c", "-o", "p.c"), "")

    def test_nesting_past_the_limit_gets_one_error(self):
        types = "program p; var a: " + "array [1..1] of " * 100000 + "char; begin end."
        for text in [*nested_programs(100000), nested_routines(100000), types]:
            with self.subTest(text[:80]):
                done = self.run_text(text)
                self.assert_fails(done, 1, "past the limit of")
                self.assertEqual(done.errors.count("error:"), 1)


if __name__ == "__main__":
    unittest.main()
