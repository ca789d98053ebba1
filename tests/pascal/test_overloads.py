"""Seeded sets of overloads: each call that Free Pascal accepts must choose the same routine."""
import os
import random
import re
import unittest

from harness import PascalTest

INTEGERS = ["byte", "shortint", "word", "smallint", "longint", "cardinal", "int64", "qword"]
REALS = ["single", "double", "extended", "currency"]
TEXTS = ["char", "shortstring", "ansistring", "pchar", "brief", "widechar", "unicodestring"]
OTHERS = ["boolean", "longbool", "pointer", "plongint", "colour"]
ARRAYS = ["numbers", "array of longint", "array of byte", "array of double", "array of char", "triple",
          "array of const"]
FAMILIES = [INTEGERS, INTEGERS + REALS, REALS, TEXTS, TEXTS + OTHERS, INTEGERS + REALS + TEXTS + OTHERS]
TYPES = [*FAMILIES[-1], "digit", "numbers", "triple"]
FAMILIES.append(ARRAYS)
VALUES = {
    "integer": ["0", "-1", "200", "-200", "40000", "70000", "3000000000", "5000000000", "v_longint + 1",
                "v_word and v_byte", "length(v_ansistring)", "ord(v_char)", "-v_smallint", "v_digit"],
    "real": ["1.5", "0.1", "v_single * 2", "v_double + v_single", "v_longint / 2"],
    "text": ["'a'", "'abc'", "''", "v_shortstring + 'x'", "v_ansistring + v_char", "letters", "#$0100", "'a'#$0100"],
    "other": ["nil", "@v_longint", "true", "red"],
    "array": ["[1, 2]", "[1.5]", "['a', 'b']", "[v_byte]", "[v_longint, 300]", "[]", "letters", "v_longint"],
}
HEADING = """type digit = 0..9; brief = string[5]; colour = (red, green); numbers = array of longint;\
 triple = array[0..2] of longint;
var letters: array[0..3] of char; """ + " ".join(f"v_{name}: {name};" for name in TYPES)


def values_for(family):
    groups = {"integer": INTEGERS + REALS, "real": REALS, "text": TEXTS, "other": OTHERS, "array": ARRAYS}
    return [f"v_{name}" for name in family if name in TYPES] + [
        value for kind, names in groups.items() if set(names) & set(family) for value in VALUES[kind]]


def overload_set(chance, number):
    """The declarations of one set, and calls of it."""
    family = chance.choice(FAMILIES)
    arity = chance.choice([1, 1, 2])
    signatures = sorted({tuple(chance.choices(family, k=arity)) for _ in range(chance.randint(2, 5))})
    chance.shuffle(signatures)
    routines = []
    for types in signatures:
        parameters = "; ".join(f"p{i}: {name}" for i, name in enumerate(types))
        routines.append(f"procedure f{number}({parameters}); overload; begin writeln('{' '.join(types)}') end;")
    # Free Pascal makes a pchar of a wide constant by turning its characters into question marks.
    values = [value for value in values_for(family) if "#$" not in value or "pchar" not in str(signatures)]
    calls = [f"f{number}({', '.join(chance.choices(values, k=arity))});" for _ in range(8)]
    return " ".join(routines), calls


class Overloads(PascalTest):
    def program(self, mode, routines, calls):
        """Each call has a line of its own, from line 4."""
        return f"{mode}{{$R-}}{HEADING}\n{routines} begin\n" + "\n".join(calls) + "\nend."

    def compile_with_peer(self, text):
        """The lines that Free Pascal refuses."""
        done = self.start("fpc", "-Se10000", self.write(text, "peer.pas"))
        return {int(line) for line in re.findall(r"peer\.pas\((\d+),\d+\) Error", done.output)}

    def compare(self, seed, mode):
        chance = random.Random(seed)
        sets = [overload_set(chance, number) for number in range(40)]
        routines = " ".join(declared for declared, _ in sets)
        calls = [call for _, some in sets for call in some]
        refused = self.compile_with_peer(self.program(mode, routines, calls))
        taken = [call for line, call in enumerate(calls, 4) if line not in refused]
        self.assertGreater(len(taken), 100)
        text = self.program(mode, routines, taken)
        self.assertEqual(self.compile_with_peer(text), set())
        done = self.run_text(text)
        self.assertEqual(done.returncode, 0, done.errors)
        choices = zip(taken, self.start("./peer").output.splitlines(), done.output.splitlines(), strict=True)
        wrong = [f"{call} takes ({theirs}), not ({ours})" for call, theirs, ours in choices if theirs != ours]
        self.assertFalse(wrong, "\n".join(["", *wrong]))

    def test_choices_are_free_pascals(self):
        count = 1 if os.environ.get("STRATA_BRIEF") else int(os.environ.get("OVERLOAD_SEEDS", 2))
        for seed in range(count):
            with self.subTest(seed=seed):
                self.compare(seed, ["{$mode objfpc}{$H+}", "{$mode objfpc}"][seed % 2])

    def test_a_draw_is_refused(self):
        done = self.run_text("procedure p(a: byte; b: int64); begin end;\n"
                             "procedure p(a: int64; b: byte); begin end;\n"
                             "var b: byte; begin b := 1; p(b, b) end.")
        self.assert_fails(done, 1, "on lines 1 and 2 suit these arguments equally")


if __name__ == "__main__":
    unittest.main()
