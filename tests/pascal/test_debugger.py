"""gdb steps through a program that is built with --debug, and prints its variables by name."""
import re
import unittest

from harness import PascalTest

PROGRAM = """program watched(output);
type link = ^cell; cell = record value: integer; next: link end;
var total: integer; table: array[1..3] of integer; head: link; value: integer;
procedure outer(count: integer; var sum: integer);
var shared, own_only: integer;
  procedure inner(total: integer);
  begin
    shared := shared + total;
    new(head);
    head^.value := shared
  end;
begin
  shared := 10; own_only := 4;
  inner(count);
  sum := shared
end;
begin
  total := 1; table[2] := 22;
  outer(5, total);
  writeln(total:1)
end."""

SESSION = ["skip -rfunction ^(pas|strata)_", "break test.pas:8", "run", "print total", "print shared",
           "print table.At[1]", "step", "step", "next", "up", "print shared", "print own_only", "print total",
           "print head != 0", "kill"]


class Debugger(PascalTest):
    def test_lines_and_variables(self):
        for options in ([], ["--frames=stack"], ["--frames=heap", "--heap=copying"]):
            with self.subTest(options):
                self.assert_prints(self.strata("build", self.write(PROGRAM), "--debug", *options), "")
                commands = [word for line in SESSION for word in ("-ex", line)]
                shown = self.start("gdb", "-batch", "-nx", *commands, "./test").output
                self.assertEqual(re.findall(r"^\$\d+ = (.*)", shown, re.M), ["5", "10", "22", "15", "4", "1", "1"])
                self.assertEqual(re.findall(r"^(\d+)\t +\w", shown, re.M), ["8", "9", "10", "11", "14"])


if __name__ == "__main__":
    unittest.main()
