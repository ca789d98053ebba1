"""Writes long Pascal programs, of a chosen mix of statements in a chosen shape."""
import random
from typing import Callable

HEADINGS = {"ISO": "(output)", "Turbo": ""}
PROGRAM = """program long{heading};
type link = ^node; node = record value: integer; next: link end;
var a, b, i: integer; x: real; letter: char; letters: set of char; head, item: link;
  table: array [0..99] of integer; points: array [0..99] of record u, v: real; count: integer end;
  {strings}
{routines}begin
a := 1; b := 2; x := 0; letter := 'a'; letters := []; new(head); head^.value := 0; head^.next := nil;
{body};
writeln(a:1) end.
"""
STRINGS = {"ISO": "line: packed array [1..8] of char;", "Turbo": "line, part: string; long: ansistring;"}

# A semicolon and a space part the statements that must stay together. N and M stand for numbers.
ARITHMETIC = ["a := (a * 7 + b + N) mod 100",
              "table[a] := (table[b] + a) mod 1000",
              "if table[a] > N then b := a else b := table[a] div 10"]
COMMON = ARITHMETIC + [
    "x := x / 2 + points[a].u * N",
    "with points[b] do count := (count + N) mod 1000",
    "letter := chr(ord('a') + (a + N) mod 26)",
    "if letter in letters then letters := letters - [letter] else letters := letters + [letter]",
    "new(item); item^.value := N; item^.next := head; head := item",
    "if head^.next <> nil then begin item := head; head := item^.next; dispose(item) end",
    "b := (head^.value + b) mod 100",
    "while b > M do b := b div 2",
    "if a = M then writeln('step N: ', b:4, x:12:2)"]
MIXED = {"ISO": COMMON + ["line := 'step    '; line[a mod 8 + 1] := letter",
                          "if line < 'step M' then a := b"],
         "Turbo": COMMON + ["str(a + N, part); line := copy(line, 2, 20) + ':' + part",
                            "if pos('M', line) > 0 then delete(line, 1, 2)",
                            "long := copy(long, 3, 40) + letter + 'N'",
                            "if long = line then b := a"]}
MIXES = {"arithmetic": dict.fromkeys(HEADINGS, ARITHMETIC), "mixed": MIXED}

# From groups of statements to a program's routines and its body.
Shape = Callable[[list[str]], tuple[str, str]]
STATEMENTS_IN_A_GROUP = 10


def once(groups: list[str]) -> tuple[str, str]:
    return "", ";\n".join(groups)


def in_a_loop(groups: list[str]) -> tuple[str, str]:
    return "", "for i := 1 to 100 do begin\n" + ";\n".join(groups) + " end"


def in_routines(groups: list[str]) -> tuple[str, str]:
    routines = "".join(f"procedure step{number};\nbegin\n{group}\nend;\n" for number, group in enumerate(groups))
    return routines, in_a_loop([f"step{number}" for number in range(len(groups))])[1]


def in_case_arms(groups: list[str]) -> tuple[str, str]:
    arms = ";\n".join(f"{number}: begin\n{group} end" for number, group in enumerate(groups))
    return "", f"for i := 1 to 10000 do case (i + a) mod {len(groups)} of\n{arms} end"


def in_else_ifs(groups: list[str]) -> tuple[str, str]:
    tests = " else\n".join(f"if (i + a) mod {len(groups)} = {number} then begin\n{group} end"
                           for number, group in enumerate(groups))
    return "", f"for i := 1 to 10000 do {tests}"


def in_small_loops(groups: list[str]) -> tuple[str, str]:
    return "", ";\n".join(in_a_loop([group])[1] for group in groups)


SHAPES: dict[str, Shape] = {"once": once, "in-a-loop": in_a_loop, "in-routines": in_routines,
                            "in-case-arms": in_case_arms, "in-else-ifs": in_else_ifs, "in-small-loops": in_small_loops}


def groups_of(kinds: list[str], count: int) -> list[str]:
    """About `count` statements, drawn from `kinds` in the same order each time."""
    chance = random.Random(count)
    groups = []
    while count > 0:
        group: list[str] = []
        while len(group) < STATEMENTS_IN_A_GROUP:
            kind = chance.choice(kinds).replace("N", str(chance.randrange(3000)))
            group += kind.replace("M", f"{chance.randrange(100):03}").split("; ")
        groups.append(";\n".join(group))
        count -= len(group)
    return groups


def long_program(dialect: str, mix: str, shape: str, count: int) -> str:
    routines, body = SHAPES[shape](groups_of(MIXES[mix][dialect], count))
    return PROGRAM.format(heading=HEADINGS[dialect], strings=STRINGS[dialect], routines=routines, body=body)
