"""Code that runs once, and the code of a very long routine, is moved to parts, and must do the same."""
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


class LongCode(PascalTest):
    """Most of the length is filler that never runs, and that the C compiler drops at once."""
    FILLER = "if false then begin n := n + 1; n := n + 1 end;\n"

    def assert_is_cut(self, text, is_cut=True):
        done = self.strata("build", "--emit=c", self.write(text))
        self.assertEqual("_Part" in done.output, is_cut, done.errors)
        return done.output

    def test_jumps_leave_a_part_with_its_variables_up_to_date(self):
        gap = self.FILLER * 150
        text = f"""{{$mode objfpc}}
            function work(last: longint): longint; label again, done; var i, j, n: longint;
            begin
              n := 0; result := 0;
              for i := 1 to 9 do begin
                again: inc(n); {gap} result := result + i; {gap} if n mod 4 = 0 then goto again; {gap}
                if i = 2 then continue; {gap} for j := 1 to 9 do begin if j > i then break; inc(result, j) end;
                {gap} if i = last then exit; {gap} if i + last = 20 then goto done; {gap} if i = 8 then break
              end;
              result := -result;
              done: result := result * 100 + n
            end;
            var k: longint; begin for k in [3, 9, 15] do writeln(work(k)) end."""
        self.assertIn("PAS_LIGHT", self.assert_is_cut(text.replace("again: inc(n);", "again: inc(n);" + gap * 3)))
        self.assert_is_cut(text)
        for options in [], ["--frames=heap", "--heap=copying"]:
            self.assert_prints(self.run_text(text, *options), "13\n-16390\n5106\n")

    def test_a_long_case_takes_the_same_arms(self):
        arms = "".join(f"{3 * k}..{3 * k + 1}, {-k - 1}: begin {self.FILLER * 9} sum := sum * 3 mod 1009 + {k} end;\n"
                       for k in range(120))
        text = f"""{{$mode objfpc}} var i, n, sum: longint;
            begin n := 0; sum := 0;
              for i := -130 to 400 do case i of {arms} 390: break; else inc(sum, 7) end;
              writeln(sum); for i := 1 to 2 do sum := sum div (i - 2) end."""
        total = 0
        for i in range(-130, 390):
            arm = -i - 1 if i < 0 else i // 3 if i % 3 < 2 else 120
            total = total * 3 % 1009 + arm if arm < 120 else total + 7
        self.assertNotIn("PAS_LIGHT", self.assert_is_cut(text))
        done = self.run_text(text)
        self.assertEqual(done.output, f"{total}\n")
        self.assert_fails(done, 3, "division by zero")

    def test_a_long_chain_of_tests_takes_the_same_branches(self):
        chain = "".join(f"if next(i) mod 130 <= {k} then begin {self.FILLER * 14} inc(sum, {k}) end else\n"
                        for k in range(120))
        text = f"""{{$mode objfpc}} var i, n, sum, tests: longint;
            function next(i: longint): longint; begin inc(tests); next := i + 1 end;
            begin n := 0; sum := 0; tests := 0;
              for i := 0 to 999 do begin {chain} if i > 200 then break else dec(sum); inc(sum, 1000) end;
              writeln(sum, ' ', tests) end."""
        taken = [(i + 1) % 130 for i in range(249)]
        routines = self.assert_is_cut(text).split("<description>")[0].split("\n}\n")
        self.assertLess(max(map(len, routines)), 100_000)
        self.assert_prints(self.run_text(text), f"{sum(1000 + (k if k < 120 else -1) for k in taken)} "
                                                f"{sum(min(k + 1, 120) for k in taken) + 120}\n")

    def test_deep_branches_are_cut(self):
        text = "".join(f"if k > {k} then begin {self.FILLER * 20} inc(n);" for k in range(100)) + " end" * 100
        text = f"var k, n: longint; begin n := 0; for k := 30 to 120 do {text}; writeln(n) end."
        self.assertGreater(len(set(re.findall(r"_Part\d+", self.assert_is_cut(text)))), 60)
        self.assert_prints(self.run_text(text), f"{sum(min(k, 100) for k in range(30, 121))}\n")

    def test_a_web_of_gotos_is_optimised_lightly(self):
        count = 600
        body = "".join(f"{k}: {self.FILLER * 3} inc(n); if n < 5000 then goto {(k + 7) % count};" for k in range(count))
        text = f"""{{$goto on}} label {", ".join(map(str, range(count)))}; var n: longint;
            begin n := 0; {body} writeln(n) end."""
        self.assertRegex(self.strata("build", "--emit=c", self.write(text)).output, r"PAS_LIGHT void main_R0\(")
        self.assert_prints(self.run_text(text), f"{5000 + count - 1 - 4999 * 7 % count}\n")

    def test_a_routine_of_a_usual_length_stays_whole(self):
        self.assert_is_cut(f"var i, n: longint; begin n := 0; for i := 1 to 9 do begin {self.FILLER * 400} end end.",
                           is_cut=False)


if __name__ == "__main__":
    unittest.main()
