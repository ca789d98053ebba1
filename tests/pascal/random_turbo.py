"""Seeded Free Pascal programs on strings, dynamic arrays, sized integers and files.

Each routine changes its own variables, its parameters and the globals at random, and prints all of
them. Integers wrap. Two rules leave nothing to the compiler's choice:

  PURE     A function in an expression changes nothing, so the order of evaluation cannot matter.
  WIDENED  An operand of div, mod or a comparison is cast to int64, so no width is left open.
"""
import random

INTEGERS = ["byte", "shortint", "word", "smallint", "longint", "longword", "int64", "qword"]
TEXTS = ["ansistring", "ansistring", "brief", "shortstring"]
KINDS = INTEGERS + TEXTS + ["numbers", "numbers", "words", "grid", "entry", "link"]

PRELUDE = """{$mode objfpc}{$H+}{$Q-}{$R-}
type
  brief = string[7];
  numbers = array of longint;
  words = array of ansistring;
  grid = array of numbers;
  entry = record name: ansistring; counts: numbers; size: word end;
  link = ^entry;
  sample = packed record tag: byte; value: longint; name: brief; seen: set of 0..40 end;
var log: text; samples: file of sample; held: sample;

function spot(n, count: int64): int64; begin result := abs(n mod count) end;
function item(const a: numbers; n: int64): longint;
begin if a = nil then result := -1 else result := a[spot(n, length(a))] end;
function phrase(a: words; n: int64): ansistring;
begin if a = nil then result := 'none' else result := a[spot(n, length(a))] end;
function total(const a: array of longint): int64;
var each: longint; begin result := 0; for each in a do result := result * 3 + each end;
function numeral(n: int64): ansistring; begin str(n, result) end;
function reversed(s: ansistring): ansistring;
var i: longint; begin result := s; for i := 1 to length(s) do result[i] := s[length(s) + 1 - i] end;
function made(const name: ansistring; counts: numbers): entry;
begin result.name := name; result.counts := counts; result.size := length(name) end;
procedure show(const a: numbers); overload; begin write(length(a), ':', total(a), ' ') end;
procedure show(const a: words); overload; var s: ansistring; begin for s in a do write(s, ','); write(' ') end;
procedure show(const a: grid); overload; var row: numbers; begin for row in a do show(row); write('/ ') end;
procedure show(const e: entry); overload; begin write(e.name, e.size, ' '); show(e.counts) end;
procedure show(p: link); overload; begin show(p^) end;
procedure replay;
var line: ansistring;
begin
  reset(log);
  while not eof(log) do begin readln(log, line); write(line, '|') end;
  rewrite(log)
end;
"""


class Routine:
    """Writes statements over a scope, which maps each variable to its kind."""

    def __init__(self, chance, scope, callees):
        self.chance, self.scope, self.callees = chance, scope, callees

    def variable(self, *kinds):
        places = [name for name, kind in self.scope.items() if kind in kinds]
        for name, kind in self.scope.items():
            whole = {"entry": name, "link": name + "^"}.get(kind)
            places += [f"{whole}.{field}" for field, of in
                       (("name", "ansistring"), ("counts", "numbers"), ("size", "word")) if whole and of in kinds]
            places += [whole] if kind == "link" and "entry" in kinds else []
        return self.chance.choice(places)

    def pick(self, depth, leaves, branches):
        return self.chance.choice(leaves if depth <= 0 or self.chance.random() < 0.3 else branches)()

    def small(self, most=9):
        return f"spot({self.integer(1)}, {most})"

    def integer(self, depth=2):
        def inner():
            return self.integer(depth - 1)
        choose = self.chance.choice
        return self.pick(depth, [
            lambda: f"int64({self.variable(*INTEGERS)})",
            lambda: f"int64({self.variable(*INTEGERS)} {choose(['and', 'or', 'xor'])} {choose([1, 127, 255, 40000])})",
            lambda: f"int64(not {self.variable(*INTEGERS)})",
            lambda: f"int64({self.variable(*INTEGERS)} {choose(['shl', 'shr'])} {self.chance.randrange(32)})",
            lambda: f"length({self.variable(*TEXTS, 'numbers', 'words')})",
        ], [
            lambda: f"({inner()} {choose(['+', '-', '*', 'xor'])} {inner()})",
            lambda: f"({inner()} {choose('+-*')} {choose([1, 3, 200, 70000, 3000000000])})",
            lambda: f"({inner()} {choose(['div', 'mod'])} (1 + spot({inner()}, 999)))",
            lambda: f"int64({choose(INTEGERS)}({inner()}))",
            lambda: f"int64(ord({self.condition(depth - 1)}))",
            lambda: f"int64(item({self.numbers(depth - 1)}, {inner()}))",
            lambda: f"total({self.variable('numbers')})",
            lambda: f"pos({self.text(0)}, {self.variable('ansistring')})",
        ])

    def text(self, depth=2):
        def inner():
            return self.text(depth - 1)
        return self.pick(depth, [
            lambda: self.variable(*TEXTS), lambda: self.variable(*TEXTS),
            lambda: repr("".join(self.chance.choices("abc ", k=self.chance.choice([0, 1, 2, 9])))),
        ], [
            lambda: f"copy({inner()} + {inner()} + {inner()}, 1, 60)",
            lambda: f"copy({self.variable(*TEXTS)}, {self.small()}, {self.small()})",
            lambda: f"numeral({self.integer(depth - 1)})",
            lambda: f"reversed({inner()})",
            lambda: f"upcase({self.variable(*TEXTS)})",
            lambda: f"phrase({self.variable('words')}, {self.integer(depth - 1)})",
            lambda: f"stringofchar('z', {self.small()})",
        ])

    def numbers(self, depth=1):
        return self.pick(depth, [lambda: self.variable("numbers")], [
            lambda: f"copy({self.variable('numbers')}, {self.small(3)}, {self.small()})",
            lambda: f"numbers.create({self.small()}, longint({self.integer(0)}))",
            lambda: f"made({self.text(0)}, {self.numbers(0)}).counts",
        ])

    def condition(self, depth=1):
        relation = self.chance.choice(["=", "<>", "<", ">="])
        return self.chance.choice([lambda: f"{self.integer(depth)} {relation} {self.integer(depth)}",
                                   lambda: f"{self.variable(*TEXTS)} {relation} {self.text(depth)}",
                                   lambda: f"odd({self.integer(depth)})"])()

    def value(self, kind):
        if kind in INTEGERS:
            return f"{kind}({self.integer()})"
        if kind == "entry" and self.chance.random() < 0.5:
            return f"made({self.text(1)}, {self.numbers()})"
        return self.text() if kind in TEXTS else self.numbers() if kind == "numbers" else self.variable(kind)

    def change_text(self):
        s = self.variable(*TEXTS)
        return self.chance.choice([
            f"if length({s}) < 60 then {s} := {s} + {self.text(1)} + {s}",
            f"if length({s}) < 60 then insert({self.text(1)}, {s}, {self.small()})",
            f"delete({s}, {self.small()}, {self.small(4)})",
            f"if {s} <> '' then {s}[1 + spot({self.integer(1)}, length({s}))] := 'q'",
            f"if {s} <> '' then setlength({s}, spot({self.integer(1)}, length({s})))",
            f"writestr({s}, {self.variable(*INTEGERS)}:4, {self.variable('brief')})"])

    def change_array(self):
        a, w, g = self.variable("numbers"), self.variable("words"), self.variable("grid")
        return self.chance.choice([
            f"setlength({self.chance.choice([a, w, g])}, {self.small(6)})",
            f"setlength({g}, {self.small(4)}, {self.small(4)})",
            f"if {a} <> nil then {a}[spot({self.integer(1)}, length({a}))] := {self.value('longint')}",
            f"if {w} <> nil then {w}[spot({self.integer(1)}, length({w}))] := {self.text()}",
            f"if {g} <> nil then {g}[spot({self.integer(1)}, length({g}))] := {self.numbers()}",
            f"if {g} <> nil then {a} := {g}[high({g})]",
            f"if length({a}) < 20 then insert({self.value('longint')}, {a}, {self.small()})",
            f"if length({w}) < 20 then insert(ansistring({self.variable(*TEXTS)}), {w}, {self.small()})",
            f"delete({self.chance.choice([a, w])}, {self.small(4)}, {self.small(3)})",
            f"{self.chance.choice([a, w, g])} := nil"])

    def use_file(self):
        place = f"seek(samples, spot({self.integer(1)}, filesize(samples)))"
        return self.chance.choice([
            f"writeln(log, {self.variable(*INTEGERS)}:{self.small()}, ' ', {self.text(1)})", "replay",
            f"begin held.value := {self.value('longint')}; held.name := {self.text(1)}; "
            f"held.seen := held.seen + [{self.small(41)}]; seek(samples, filesize(samples)); write(samples, held) end",
            f"begin {place}; read(samples, held); {self.variable(*TEXTS)} := held.name; write(held.value, ' ') end",
            f"begin {place}; write(samples, held); truncate(samples) end"])

    def call(self):
        name, parameters = self.chance.choice(self.callees)
        # A const or var argument that the callee can reach in two ways would leave the result open.
        own = Routine(self.chance, {place: kind for place, kind in self.scope.items() if place[0] == "l"}, [])
        arguments = [f"l{KINDS.index(kind)}" if mode else own.value(kind) for mode, kind in parameters]
        return f"{name}({', '.join(arguments)})"

    def statement(self, depth):
        kind = self.chance.choice([each for each in KINDS if each != "link"])
        simple = [lambda: f"{self.variable(kind)} := {self.value(kind)}"] * 3 + [
            self.change_text, self.change_array, self.change_array, self.use_file,
            lambda: f"{self.chance.choice(['inc', 'dec'])}({self.variable(*INTEGERS)}, {self.small(300)})"]
        compound = [lambda: f"if {self.condition()} then {self.block(depth - 1)} else {self.block(depth - 1)}",
                    lambda: f"for k{depth} := 1 to 3 do {self.block(depth - 1)}"]
        return self.chance.choice(simple + compound * (depth > 0) + [self.call] * (depth > 1 and bool(self.callees)))()

    def block(self, depth, count=2):
        return "begin\n" + ";\n".join(self.statement(depth) for _ in range(count)) + "\nend"

    def report(self):
        return " ".join(f"write({name}, ' ');" if kind in INTEGERS + TEXTS else f"show({name});"
                        for name, kind in self.scope.items()) + " writeln;"


def variables(chance, letter):
    """One of each kind: the scope, its declarations, and the statements that start and end it."""
    scope = {f"{letter}{number}": kind for number, kind in enumerate(KINDS)}
    first = {"entry": "default(entry)", **dict.fromkeys(TEXTS, "'start'"),
             **dict.fromkeys(["numbers", "words", "grid"], "nil")}
    starts = [f"new({name}); {name}^.size := 1;" if kind == "link" else
              f"{name} := {first.get(kind) or f'{kind}({chance.getrandbits(62)})'};" for name, kind in scope.items()]
    return (scope, "var k1, k2: longint; " + " ".join(f"{name}: {kind};" for name, kind in scope.items()),
            " ".join(starts), f"dispose({letter}{KINDS.index('link')})")


def random_turbo(seed, routines):
    chance = random.Random(seed)
    shared, declared, start, end = variables(chance, "g")
    parts, callees = [PRELUDE, declared], []
    for number in range(routines):
        kinds = chance.sample(sorted(set(KINDS) - {"link"}), 3)
        parameters = [(chance.choice(["", "var "]), kind) for kind in kinds]
        own, own_declared, own_start, own_end = variables(chance, "l")
        body = Routine(chance, {**shared, **own, **{f"p{n}": kind for n, kind in enumerate(kinds)}}, callees[-2:])
        heading = "; ".join(f"{mode}p{n}: {kind}" for n, (mode, kind) in enumerate(parameters))
        parts += [f"procedure r{number}({heading});", own_declared,
                  f"begin {own_start}\n{body.block(2, 12)};\n{body.report()} {own_end} end;"]
        callees.append((f"r{number}", parameters))
    own, own_declared, own_start, own_end = variables(chance, "l")
    calls = [Routine(chance, own, [callee]).call() + ";" for callee in callees * 2]
    return "\n".join([*parts, "procedure main;", own_declared, f"begin {own_start}", *calls, f"{own_end} end;",
                      "begin assign(log, 'log.txt'); rewrite(log); assign(samples, 'samples.dat'); rewrite(samples);",
                      f"write(samples, held); {start} main; replay; close(log); close(samples); {end} end.", ""])
