"""A long block that runs once is moved to routines that are not optimised, and must do the same."""
import random
import re
import unittest

from harness import PascalTest

NAMES = "abcde"


def long_block(count):
    """Return statements that change the variables at random, and the values that they leave."""
    rng = random.Random(count)
    values = dict.fromkeys(NAMES, 1)
    statements = [f"{name} := 1" for name in NAMES]
    for number in range(count):
        target, (one, other) = rng.choice(NAMES), rng.sample(NAMES, 2)
        if number % 50 == 49:
            statements.append(f"for i := 1 to 3 do {target} := ({target} + i) mod 1000")
            values[target] = (values[target] + 6) % 1000
        elif number % 5 == 4:
            statements.append(f"if {one} > {other} then bump({target})")
            values[target] += values[one] > values[other]
        else:
            statements.append(f"{target} := ({one} * {other} + {number}) mod 1000")
            values[target] = (values[one] * values[other] + number) % 1000
    return ";\n".join(statements), values


def program(body, main):
    """`bump` takes its variable by address, so only the locals of `work` can stay in registers."""
    return f"""{{$mode iso}} program p(output);
        procedure bump(var x: integer); begin x := x + 1 end;
        procedure work(e: integer); label 1; var a, b, c, d, i: integer;
        begin {body.replace("bump(a)", "a := a + 1").replace("bump(e)", "e := e + 1")} end;
        var n: integer; begin {main} end."""


class ColdCode(PascalTest):
    BLOCK, VALUES = long_block(500)
    SHOW = "writeln(" + ", ' ', ".join(f"{name}:1" for name in NAMES) + ")"

    def parts(self, text, *options):
        done = self.strata("build", "--emit=ir", self.write(text), *options)
        self.assertEqual(done.returncode, 0, done.errors)
        return set(re.findall(r"work_R\d+_Part\d+", done.output))

    def test_it_computes_the_same_wherever_the_variables_lie(self):
        text = program(f"1: {self.BLOCK}; {self.SHOW}", "work(0); work(0)")
        for options in [], ["--no-checks"], ["--frames=heap", "--heap=copying"]:
            self.assertGreater(len(self.parts(text, *options)), 1)
            self.assert_prints(self.run_text(text, *options), 2 * (" ".join(map(str, self.VALUES.values())) + "\n"))

    def test_a_fault_in_it_has_the_programs_own_chain(self):
        done = self.run_text(program(f"1: {self.BLOCK};\na := a div (b - b); {self.BLOCK}", "work(0)"))
        self.assert_fails(done, 3, f"test.pas:{5 + self.BLOCK.count(chr(10))}:")
        self.assertEqual(re.findall(r"^ +(?:in|called from) (\w+)", done.errors, re.M), ["work", "p"])

    def test_code_that_may_run_often_stays_optimised(self):
        for body, main in ((f"1: {self.BLOCK}", "for n := 1 to 2 do work(n)"),
                           (f"1: while e < 5 do begin {self.BLOCK} end", "work(0)"),
                           (f"1: {self.BLOCK}; if a < 5 then goto 1", "work(0)"),
                           (f"1: {self.BLOCK}; if a < 5 then work(a)", "work(0)")):
            self.assertEqual(self.parts(program(body, main)), set())
        self.assertEqual(self.parts(program(f"1: {self.BLOCK}", "work(0)"), "--debug"), set())


if __name__ == "__main__":
    unittest.main()
