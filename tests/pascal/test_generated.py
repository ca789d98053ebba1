"""Seeded random programs, compared with a model: the checks that the plan drops, its set windows
and its rounding must never change an answer. SEED and ROUNDS in the environment run others."""
import os
import random
import unittest
from decimal import ROUND_HALF_UP, Decimal

from harness import PascalTest

SEED = int(os.environ.get("SEED", 1))
ROUNDS = int(os.environ.get("ROUNDS", 1))
MAXINT = 2 ** 63 - 1
RANGES = {"a": (0, 255), "b": (-128, 127), "c": (1, 60000), "d": (-2 ** 31, 2 ** 31 - 1), "e": (-MAXINT, MAXINT)}
SETS = {"p": (0, 9), "q": (-70, 70), "r": (60, 300), "s": (0, 2000)}


class Fault(Exception):
    pass


def apply(operator, left, right):
    if operator in ("div", "mod") and (right == 0 or (operator == "mod" and right < 0)):
        raise Fault
    if operator == "div":
        result = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    else:
        result = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__, "mod": int.__mod__}[operator](left, right)
    if not -MAXINT - 1 <= result <= MAXINT:
        raise Fault
    return result


def integer_expression(rng, values, depth):
    """Return Pascal text, and a function that gives its value or raises Fault."""
    if depth == 0 or rng.random() < 0.15:
        name = rng.choice([*values, None, None])
        value = values[name] if name else rng.choice([1, 2, 7, 8, 255, -3, 2 ** 31, 2 ** 40, MAXINT])
        return name or f"({value})", lambda: value
    text, left = integer_expression(rng, values, depth - 1)
    operator = rng.choice(["+", "-", "*", "div", "mod", "abs", "sqr"])
    if operator == "abs":
        return f"abs({text})", lambda: apply("+", abs(left()), 0)
    if operator == "sqr":
        return f"sqr({text})", lambda: apply("*", left(), left())
    other, right = integer_expression(rng, values, depth - 1)
    return f"({text} {operator} {other})", lambda: apply(operator, left(), right())


def set_expression(rng, values, depth):
    """Return Pascal text and its value."""
    if depth > 0 and rng.random() < 0.8:
        (text, left), (other, right) = (set_expression(rng, values, depth - 1) for _ in range(2))
        operator = rng.choice("+-*")
        return f"({text} {operator} {other})", {"+": left | right, "-": left - right, "*": left & right}[operator]
    if rng.random() < 0.5:
        name = rng.choice(list(SETS))
        return name, values[name]
    texts, members = [], set()
    for _ in range(rng.randrange(4)):
        ends = [rng.choice(["i", "j", "k", 0, 5, 63, 64, -1, 299]) for _ in range(rng.randint(1, 2))]
        texts.append("..".join(map(str, ends)))
        members |= set(range(values.get(ends[0], ends[0]), values.get(ends[-1], ends[-1]) + 1))
    return f"[{', '.join(texts)}]", members


class Generated(PascalTest):
    def check_cases(self, declarations, setup, cases):
        """Each case is a statement and its line of output, or None where it must fault."""
        arms = ";\n".join(f"{number}: begin {statement} end" for number, (statement, _) in enumerate(cases))
        self.assert_prints(self.strata("build", "-o", "p", self.write(f"""{{$mode iso}} program p(input, output);
            var which: integer; {declarations}
            begin {setup}; while not eof do begin readln(which); case which of\n{arms} end end end.""")), "")
        sound = [number for number, (_, output) in enumerate(cases) if output is not None]
        printed = self.start("./p", stdin="".join(f"{number}\n" for number in sound).encode())
        self.assertEqual(printed.errors, "")
        self.assertEqual(list(zip((cases[number][0] for number in sound), printed.output.splitlines())),
                         [cases[number] for number in sound])
        for number in sorted(set(range(len(cases))) - set(sound)):
            self.assertEqual(self.start("./p", stdin=b"%d" % number).returncode, 3, cases[number][0])

    def generators(self):
        return (random.Random(seed) for seed in range(SEED, SEED + ROUNDS))

    def test_integer_arithmetic_faults_exactly_when_the_model_does(self):
        for rng in self.generators():
            values = {name: rng.choice([*ends, rng.randint(*ends), 3]) for name, ends in RANGES.items()}
            cases = []
            for _ in range(150):
                text, value = integer_expression(rng, values, 3)
                try:
                    cases.append((f"writeln({text}:1)", str(value())))
                except Fault:
                    cases.append((f"writeln({text}:1)", None))
            self.check_cases("".join(f"{name}: {low}..{high};" for name, (low, high) in RANGES.items()),
                             ";".join(f"{name} := {value}" for name, value in values.items()), cases)

    def test_loops_fault_exactly_when_an_index_is_outside(self):
        for rng in self.generators():
            cases = []
            for _ in range(40):
                low, high, shift = rng.randint(-4, 3), rng.randint(2, 9), rng.randint(-2, 2)
                limits = rng.choice(["lo to hi", "hi downto lo", f"{low} to hi", f"{high} downto lo"])
                fits = low > high or (low + shift >= -2 and high + shift <= 7)
                cases.append((f"lo := {low}; hi := {high}; n := 0; for i := {limits} do "
                              f"begin a[i {shift:+}] := 1; n := n + 1 end; writeln(n:1)",
                              str(len(range(low, high + 1))) if fits else None))
            self.check_cases("a: array [-2..7] of integer; i, lo, hi, n: integer;", "", cases)

    def test_sets_agree_with_python(self):
        for rng in self.generators():
            values = {name: set(rng.sample(range(low, high + 1), 5)) for name, (low, high) in SETS.items()}
            values.update(i=rng.randint(0, 9), j=rng.randint(-200, 200), k=rng.randint(200, 5000))
            cases = []
            for _ in range(30):
                (text, left), (other, right) = (set_expression(rng, values, rng.randint(0, 2)) for _ in range(2))
                answers = (left == right, left <= right, left >= right, values["j"] in left)
                cases.append((f"writeln({text} = {other}, {text} <= {other}, {text} >= {other}, j in {text})",
                              "".join(f"{str(answer).lower():>5}" for answer in answers)))
                fits = all(-70 <= member <= 300 for member in left)
                cases.append((f"t := {text}; n := 0; for m := -70 to 300 do if m in t then n := n + m * m + 1; "
                              "writeln(n:1)", str(sum(m * m + 1 for m in left)) if fits else None))
            self.check_cases("".join(f"{name}: set of {low}..{high};" for name, (low, high) in SETS.items())
                             + "t: set of -70..300; i, j, k, m, n: integer;",
                             ";".join(f"{name} := {sorted(value) if name in SETS else value}"
                                      for name, value in values.items()), cases)

    def test_decimal_numbers_are_read_and_rounded_as_decimals(self):
        rng = random.Random(SEED)
        cases = [(Decimal(rng.randrange(-10 ** 7, 10 ** 7) * 5).scaleb(-rng.randrange(9)), rng.randint(1, 7))
                 for _ in range(2000 * ROUNDS)]
        done = self.run_text("""program p(input, output); var x: real; places: integer;
            begin while not eof do begin readln(x, places); writeln(x:1:places) end end.""",
                             stdin="".join(f"{value} {places}\n" for value, places in cases).encode())
        rounded = [value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0 for value, places in cases]
        self.assertEqual(done.output.split(), [f"{value:f}" for value in rounded])


if __name__ == "__main__":
    unittest.main()
