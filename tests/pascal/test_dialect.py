"""Choosing the dialect, what Turbo Pascal leaves out, and its other files."""
import os
import pty
import subprocess
import unittest
from pathlib import Path

from harness import HEAPS, STRATA, PascalTest

ISO, TURBO = "          1\n", "1\n"


class Choice(PascalTest):
    def test_heading_mode_and_option_decide(self):
        for text, options, expected in [
                ("program p(output); begin writeln(1) end.", [], ISO),
                ("program p; begin writeln(1) end.", [], TURBO),
                ("begin writeln(1) end.", [], TURBO),
                ("program p(output); {$MODE ObjFPC} begin writeln(1) end.", [], TURBO),
                ("{$mode iso} program p; begin writeln(1) end.", [], ISO),
                ("{$mode iso} program p; var n: int64 = -2; begin writeln(n mod round(2.5)) end.", [], ISO),
                ("program p; begin writeln(1) end.", ["--dialect=iso"], ISO),
                ("program p(output); begin writeln(1) end.", ["--dialect=turbo"], TURBO)]:
            with self.subTest(text=text, options=options):
                self.assert_prints(self.run_text(text, *options), expected)

    def test_a_fallback_to_turbo_names_its_cause(self):
        text = "program p(output); var s: string; begin writeln(-7 mod 2) end."
        done = self.run_text(text)
        self.assertEqual(done.output, "-1\n")
        self.assertRegex(done.errors, r"\Atest.pas:1:27: warning: .* stops at 'string'.*\{\$mode fpc\}.*\n\Z")
        self.assertEqual(self.run_text(text).errors, done.errors, "the cached program must warn too")
        self.assert_prints(self.run_text("{$mode fpc}" + text), "-1\n")

    def test_mod_of_what_may_be_negative_warns_where_both_readings_compile(self):
        text = "program p(input, output); var n: integer; begin {}; writeln(n mod 2:1) end."
        self.assertIn("takes 'mod' of a value that may be negative", self.run_text(text.format("n := -7")).errors)
        self.assert_prints(self.run_text(text.format("n := 7")), "1\n")
        self.assert_prints(self.run_text(text.format("n := -7"), "--dialect=iso"), "1\n")

    def test_default_widths_are_mentioned_once_and_only_to_a_terminal(self):
        name = self.write("program p(output); begin writeln(1) end.")

        def on_terminal():
            controller, terminal = pty.openpty()
            with open(controller, "rb", buffering=0) as screen:
                subprocess.run([STRATA, "run", name], stdout=terminal, stderr=terminal, cwd=self.folder,
                               env=self.environment, check=True)
                os.close(terminal)
                return screen.read(4096).decode()

        self.assertIn("written with a default width", on_terminal())
        self.assertNotIn("warning", on_terminal())
        self.assert_prints(self.run_text("program q(output); begin writeln(1) end."), ISO)

    def test_heaptrc_reports_leaks(self):
        done = self.run_text("uses heaptrc; var p: pointer; begin getmem(p, 24) end.")
        self.assertIn("test.pas:1:37: leak: 1 object (24 bytes)", done.errors)

    def test_a_program_cannot_change_its_own_source(self):
        for action in "rewrite(f)", "append(f)", "erase(f)":
            text = f"var f: text; begin assign(f, paramstr(0)); {action} end."
            self.assert_fails(self.run_text(text), 3, "busy")
            self.assertEqual((self.folder / "test.pas").read_text(), text)

    def test_errors_come_from_the_reading_that_got_further(self):
        done = self.run_text("program p(output);\nvar s: string;\nbegin\n  s := t\nend.")
        self.assert_fails(done, 1, "test.pas:4:8: error: 't' is not declared")
        self.assertEqual(done.errors.count("error:"), 1)
        done = self.run_text("program p(output);\nvar f: file of char;\nbegin\n  put(f);\n  g\nend.")
        self.assert_fails(done, 1, "test.pas:5:3: error: 'g' is not declared")
        self.assertEqual(done.errors.count("error:"), 1)

    def test_stats_name_the_choice_and_halt_sets_the_exit_code(self):
        self.assert_fails(self.run_text("{$mode delphi} begin halt(7) end.", "--stats"), 7, "in mode delphi")

    def test_strict_rules_out_turbo(self):
        self.assert_fails(self.run_text("begin end.", "--strict", "--dialect=turbo"), 2, "rules out")


class Refusals(PascalTest):
    def test_each_feature_left_out_gets_one_message(self):
        for text, word in [("type t = class(tobject) x: integer end; begin end.", "classes"),
                           ("type t = object procedure p; end; begin end.", "objects"),
                           ("type generic t<x> = record end; begin end.", "generics"),
                           ("uses generics.collections; begin end.", "generics"),
                           ("begin try writeln finally end end.", "exceptions"),
                           ("begin asm mov ax, [bx+@1] end end.", "inline assembly"),
                           ("uses graph; begin end.", "there is no unit 'graph'"),
                           ("unit u; interface implementation end.", "this file is a unit"),
                           ("{$ifdef a} begin end.", "has no {$endif}"),
                           ("{$I test.pas} begin end.", "nest past the limit"),
                           ("begin writeln(1)； end.", "full-width sign; switch the keyboard to English and type ';'")]:
            with self.subTest(text=text):
                done = self.run_text(text)
                self.assert_fails(done, 1, word)
                self.assertEqual(done.errors.count("error:"), 1, done.errors)

    def test_the_caret_allows_for_wide_characters(self):
        done = self.run_text("begin writeln('中文', x) end.")
        self.assertIn("| " + " " * len("begin writeln('....', ") + "^", done.errors)


class OtherFiles(PascalTest):
    UNIT = "unit Tools;\r\ninterface\r\nprocedure Go;\r\nimplementation\r\nprocedure Go;\r\nbegin %s end;\r\nend."

    def test_a_changed_unit_is_not_taken_from_the_cache(self):
        for number in 1, 2:
            self.write("\ufeff" + self.UNIT % f"writeln({number})", "Tools.PAS")
            self.assert_prints(self.run_text("uses tools; begin go end."), f"{number}\n")

    def test_errors_and_faults_name_the_unit(self):
        self.write(self.UNIT % "x", "tools.pas")
        self.assert_fails(self.run_text("uses tools; begin go end."), 1, "tools.pas:6:7: error")
        self.write(self.UNIT % "writeln(1 div paramcount)", "tools.pas")
        done = self.run_text("uses tools;\nbegin go end.")
        self.assert_fails(done, 3, "in Go (tools.pas:6:15)\n  called from main (test.pas:2:7)")

    def test_text_in_any_encoding_passes_through(self):
        for encoding in "utf-8-sig", "gbk":
            text = "// 说明\r\nbegin { 注释 } writeln('你好', paramstr(1)) end."
            done = self.run_text(text.encode(encoding), "--", "!")
            self.assertEqual(done.stdout, "你好!\n".encode(encoding.removesuffix("-sig")))


class Storage(PascalTest):
    def test_strings_and_arrays_leave_nothing_behind(self):
        for number, name in enumerate(["strings", "arrays", "routines", "modules", "untyped"]):
            with self.subTest(name=name):
                path = Path(__file__).parent / "turbo" / f"{name}.pas"
                done = self.strata("run", path, "--leaks", "--heap=" + HEAPS[number])
                self.assertEqual((done.returncode, done.errors), (0, "no leaks: no object is left\n"))

    def test_appending_allocates_a_logarithm_of_times(self):
        done = self.run_text("var s: ansistring; a: array of byte; i: longint;\n"
                             "begin for i := 1 to 100000 do begin s := s + 'x'; setlength(a, i) end end.", "--stats")
        self.assertRegex(done.errors, r"allocated by new +\d\d objects")

    def test_collectors_reclaim_strings(self):
        text = "var s: ansistring; i: longint; begin for i := 1 to 20000 do s := stringofchar('x', 5000) end."
        for heap in "refcount", "copying":
            self.assert_prints(self.run_text(text, "--heap=" + heap, "--heap-size=16M"), "")


if __name__ == "__main__":
    unittest.main()
