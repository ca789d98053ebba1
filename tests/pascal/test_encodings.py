"""Source in any encoding: its bytes pass through, and no encoding is guessed."""
import unittest

from harness import PascalTest

# In GBK the second bytes of the first three are "}", "{" and a backslash.
TRICKY = "纝纚衆中文"


def commented(words, heading="program p(output);"):
    return f"{heading} {{{words}}} begin {{{words}}} write('{words}') end."


class Encodings(PascalTest):
    def assert_bytes(self, done, expected):
        self.assertEqual((done.returncode, done.errors, done.stdout), (0, "", expected))

    def assert_one_error(self, text, message, *options):
        done = self.strata("build", self.write(text), "--emit=c", *options)
        self.assert_fails(done, 1, message)
        self.assertEqual(done.errors.count("error:"), 1, done.errors)

    def test_bytes_pass_through_with_no_option(self):
        for encoding, words in ("utf-8", TRICKY), ("gbk", "中文"), ("latin-1", "café"):
            with self.subTest(encoding):
                self.assert_bytes(self.run_text(commented(words).encode(encoding)), words.encode(encoding))

    def test_a_brace_after_a_utf8_character_is_a_brace(self):
        self.assert_prints(self.run_text("{$mode objfpc} { 中{ inner } outer é} begin write(1) end."), "1")

    def test_half_of_a_character_is_no_brace_once_the_encoding_is_named(self):
        for encoding, words, heading, options in [
                ("gbk", TRICKY, "program p(output);", ["--encoding=GBK"]),
                ("gbk", TRICKY, "{$codepage cp936} program p(output);", []),
                ("gbk", TRICKY, "(*$CODEPAGE 936 *)", ["--encoding=latin1"]),
                ("shift_jis", "マボ", "", ["--encoding", "shift_jis"]),
                ("utf-8-sig", "中", "", ["--encoding=gbk"])]:
            with self.subTest(heading=heading, options=options):
                done = self.run_text(commented(words, heading).encode(encoding), *options)
                self.assert_bytes(done, words.encode(encoding.removesuffix("-sig")))

    def test_an_included_file_takes_its_includers_code_page(self):
        self.write(f"{{{TRICKY}}} write(1)".encode("gbk"), "more.inc")
        self.assert_prints(self.run_text("{$codepage gbk} begin {$I more.inc} end."), "1")

    def test_where_the_encoding_matters_a_message_names_the_option(self):
        for text in commented("纝"), commented("纚", ""), "begin writeln(1)； end.":
            with self.subTest(text):
                self.assert_fails(self.run_text(text.encode("gbk")), 1, "--encoding=")
        hidden = self.run_text("begin {纚} write(1); { 纝} end.".encode("gbk"))
        self.assertRegex(hidden.errors, "test.pas:1:9: warning: .*--encoding=")

    def test_an_encoding_must_extend_ascii(self):
        for name in "klingon", "utf-16", "utf-7", "ibm037", "iso-2022-jp", "gbk//ignore", "":
            with self.subTest(name):
                self.assert_fails(self.run_text("begin end.", "--encoding=" + name), 2, "--encoding needs")
                self.assert_one_error(f"{{$codepage {name}}} begin end.", "no code page")

    def test_what_looks_like_ascii_is_named(self):
        for text, message in [
                ("var count: byte; begin \u0441ount := 1 end.", "1:24: error: '\u0441' is a Cyrillic letter (U+0441)"),
                ("b\u0435gin end.", "looks like the Latin 'e'"),
                ("var top: byte; begin t\u03bf\u03c1 := 1 end.", "Greek letter"),
                ("var x: byte; begin \uff58 := 1 end.", "full-width letter"),
                ("begin writeln(1 \u2013 2) end.", "typeset dash (U+2013); delete it and type '-'"),
                ("begin\u00a0end.", "typeset blank (U+00A0)"),
                ("begin счёт end.", "'счёт' can stand only in a string or a comment")]:
            with self.subTest(text):
                self.assert_one_error(text, message)
        self.assert_one_error("begin writeln(1)； end.".encode("gbk"), "full-width sign", "--encoding=gbk")
        self.assert_one_error("{$codepage 1251} b\u0435gin end.".encode("cp1251"), "Cyrillic letter")


if __name__ == "__main__":
    unittest.main()
