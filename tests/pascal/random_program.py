"""Seeded, well-typed Pascal programs whose output no storage strategy may change.

A program is a row of cases. Each is a procedure with routines nested in it, and prints a checksum of
all that it saw. Three rules keep every program correct:

  DEFINED  Each variable is set on entry, and no pointer, closure or task is ever nil.
  SMALL    Each stored integer is reduced modulo a small prime.
  FINITE   Each call and each goto spends fuel, and without fuel a routine returns at once.

The features say what else a program may use:

  recursion  routines call themselves and their callers; without it, static frames take the program
  additions  declare, own, variable-length and conformant arrays, ref, inout, name, and calls in the
             middle of expressions, whose order ISO 7185 leaves open
  unique     unique pointers
  outliving  closures and tasks
  shadowing  variables share a few names, which matters under dynamic scope
"""
import random
from dataclasses import dataclass, field, replace

CALLS_PER_CASE = 40

TYPES = """type link = ^cell;
  row = array[0..2] of integer;
  {types}
  cell = record value: integer; next: link; items: row; links: array[0..1] of link{fields} end;
var sum, fuel, total: integer; root: link; {variables}
procedure note(n: integer); begin sum := (sum * 31 + n) mod 1000003 end;
function spend: boolean; begin spend := fuel > 0; fuel := fuel - 1 end;
function successor(n: integer): integer; begin successor := (n + 1) mod 1009 end;
"""

OUTLIVING = """procedure idle; begin end;
procedure advance(t: task);
begin if not (inTask or finished(t)) then begin inTask := true; resume(t); inTask := false end end;
"""

CONFORMANT = """function weigh(var v: array[lo..hi: integer] of link): integer;
var k, t: integer;
begin t := 0; for k := lo to hi do t := t + v[k]^.value; weigh := t mod 1009 end;
"""


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str
    is_borrowed: bool = False  # it ends with its routine's call, so a closure may not use it
    is_thunk: bool = False


@dataclass(frozen=True)
class Routine:
    name: str
    parameters: tuple  # of (mode, kind)
    result: str = ""
    may_outlive: bool = False
    earlier: tuple = ()  # the routines that were complete before it began

    @property
    def is_unary(self):
        return self.parameters == (("", "integer"),) and self.result == "integer"


@dataclass(frozen=True)
class Scope:
    variables: dict = field(default_factory=dict)
    routines: tuple = ()
    labels: tuple = ()
    results: tuple = ()
    counters: tuple = ()  # free for a `for` statement
    is_quiet: bool = False  # neither allocates nor calls, so it needs no roots

    def declaring(self, variables):
        return replace(self, variables={**self.variables, **{each.name: each for each in variables}})

    def for_outliving(self):
        return Scope({name: each for name, each in self.variables.items() if not each.is_borrowed},
                     tuple(each for each in self.routines if each.may_outlive))


class Generator:
    def __init__(self, seed, features):
        self.random = random.Random(seed)
        self.features = set(features)
        self.count = 0

    def has(self, feature):
        return feature in self.features

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, choices):
        return self.random.choice(list(choices))

    def new_name(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def variable_names(self, kinds):
        if self.has("shadowing"):
            numbers = self.random.sample(range(len(kinds) + 1), len(kinds))
            return [f"{kind}{number}" for kind, number in zip(kinds, numbers)]
        return [self.new_name(kind[0]) for kind in kinds]

    # Places and expressions.

    def named(self, scope, kind):
        return [each.name for each in scope.variables.values() if each.kind == kind]

    def index(self, scope, length, depth):
        if depth == 0 or self.chance(0.5):
            return str(self.random.randrange(length))
        return f"({self.value(scope, 'integer', depth - 1)}) mod {length}"

    def place(self, scope, kind, depth=2):
        names = self.named(scope, kind)
        if names and (depth == 0 or self.chance(0.55)):
            return self.pick(names)
        inner = max(depth - 1, 0)
        if kind == "cell":
            return self.place(scope, "link", inner) + "^"
        if kind == "link" and self.named(scope, "vector") and self.chance(0.3):
            return f"{self.pick(self.named(scope, 'vector'))}[{self.index(scope, 2, depth)}]"
        if kind == "integer" and self.chance(0.4):
            return f"{self.place(scope, 'row', inner)}[{self.index(scope, 3, depth)}]"
        if kind == "link" and self.chance(0.4):
            return f"{self.place(scope, 'cell', inner)}.links[{self.index(scope, 2, depth)}]"
        member = {"integer": "value", "link": "next", "row": "items", "closure": "call"}[kind]
        return f"{self.place(scope, 'cell', inner)}.{member}"

    def callable(self, scope, result):
        return [] if scope.is_quiet else [each for each in scope.routines if each.result == result]

    def value(self, scope, kind, depth=2):
        if depth > 0 and self.has("additions") and kind in ("integer", "link") and self.chance(0.2):
            if self.callable(scope, kind):
                return self.call(scope, self.pick(self.callable(scope, kind)), depth - 1)
        if kind == "closure":
            unary = [each for each in scope.routines if each.is_unary and each.may_outlive]
            if unary and not scope.is_quiet and self.chance(0.6):
                return "@" + self.pick(unary[-3:]).name
        if kind != "integer" or (depth == 0 and self.chance(0.8)) or self.chance(0.35):
            return self.place(scope, kind, depth)
        if depth == 0:
            return str(self.random.randrange(100))
        if self.has("outliving") and not scope.is_quiet and self.chance(0.3):
            return f"{self.place(scope, 'closure', depth - 1)}({self.value(scope, kind, depth - 1)})"
        left, right = self.value(scope, kind, depth - 1), self.value(scope, kind, depth - 1)
        return f"({left} {self.pick('+-*')} {right} + {self.random.randrange(50)}) mod 1009"

    def condition(self, scope):
        if self.chance(0.25):
            return f"{self.value(scope, 'link', 1)} <> {self.value(scope, 'link', 1)}"
        return f"odd({self.value(scope, 'integer', 1)})"

    def routine_argument(self, scope, callee):
        choices = scope.routines if self.has("recursion") else callee.earlier
        return self.pick([each.name for each in choices if each.is_unary][-3:] or ["successor"])

    def argument(self, scope, callee, mode, kind, depth):
        if kind == "routine":
            return self.routine_argument(scope, callee)
        if mode == "name":  # a thunk that used thunks twice would take exponential time
            plain = replace(scope, variables={name: each for name, each in scope.variables.items()
                                              if not each.is_thunk})
            names = self.named(scope, kind)
            return self.pick(names) if names and self.chance(0.3) else self.place(plain, kind, depth)
        return self.place(scope, kind, depth) if mode == "var" else self.value(scope, kind, depth)

    def call(self, scope, callee, depth):
        arguments = [self.argument(scope, callee, mode, kind, depth) for mode, kind in callee.parameters]
        return callee.name + (f"({', '.join(arguments)})" if arguments else "")

    # Statements.

    def assignment(self, scope, _):
        kinds = ["integer", "integer", "link", "link", "cell", "row"] + ["closure"] * 2 * self.has("outliving")
        kind = self.pick(kinds)
        return f"{self.place(scope, kind)} := {self.value(scope, kind)}"

    def observation(self, scope, _):
        return f"note({self.value(scope, 'integer')})"

    def allocation(self, scope, _):
        """The object is filled through `made`, which nothing else uses."""
        steps = [f"made^.value := {self.value(scope, 'integer', 0)}", f"made^.items := {self.place(scope, 'row', 0)}"]
        steps += [f"made^.{member} := {self.place(scope, 'link', 0)}" for member in ("next", "links[0]", "links[1]")]
        steps += ["made^.call := root^.call"] * self.has("outliving")
        if self.chance(0.3):
            steps = [f"made^ := {self.place(scope, 'cell', 0)}"]
        if self.chance(0.5):
            steps.append(f"made^.next := {self.value(scope, 'link', 1)}")
        if self.chance(0.15):
            return f"begin new(made); {'; '.join(steps)}; note(made^.next^.value); dispose(made) end"
        return f"begin new(made); {'; '.join(steps)}; {self.place(scope, 'link')} := made end"

    def invocation(self, scope, _):
        callee = self.pick(scope.routines[-4:])
        target = self.pick(self.named(scope, callee.result)) + " := " if callee.result else ""
        return target + self.call(scope, callee, 1)

    def choice(self, scope, depth):
        return f"if {self.condition(scope)} then {self.compound(scope, depth)} else {self.compound(scope, depth)}"

    def loop(self, scope, depth):
        if not scope.counters:
            return self.observation(scope, depth)
        inner = replace(scope, counters=scope.counters[1:])
        return f"for {scope.counters[0]} := 1 to 2 do {self.compound(inner, depth)}"

    def with_statement(self, scope, depth):
        members = [Variable("value", "integer"), Variable("next", "link"), Variable("items", "row")]
        return f"with {self.place(scope, 'cell')} do {self.compound(scope.declaring(members), depth)}"

    def jump(self, scope, _):
        return f"if odd(sum div 7) then begin if spend then goto {self.pick(scope.labels)} end"

    def result(self, scope, depth):
        if not scope.results:
            return self.observation(scope, depth)
        function = self.pick(scope.results)
        return f"{function.name} := {self.value(scope, function.result)}"

    def block(self, scope, depth):
        variables, declarations, settings = self.local_variables(self.local_kinds(2))
        body = self.compound(scope.declaring(variables), depth)
        return f"declare var {declarations} begin {settings}; {body} end"

    def weighing(self, scope, _):
        return f"note(weigh({self.pick(self.named(scope, 'vector') + [self.place(scope, 'cell') + '.links'])}))"

    def ownership(self, scope, _):
        owner, other = self.pick(self.named(scope, "owner")), self.pick(self.named(scope, "owner"))
        held = self.place(scope, "link", 0)
        return self.pick([
            f"begin new(spare); spare^.held := {held}; spare^.rest := {owner}; {owner} := spare end",
            f"if {owner} <> nil then begin note({owner}^.held^.value); {other} := {owner}^.rest end",
            f"{owner} := {other}"])

    def tasking(self, scope, _):
        bodies = [each for each in scope.routines if each.may_outlive and not each.result
                  and all(mode == "" and kind != "routine" for mode, kind in each.parameters)]
        task = self.pick(self.named(scope, "task"))
        if bodies and self.chance(0.5):
            return f"begin {task} := spawn {self.call(scope, self.pick(bodies), 1)}; advance({task}) end"
        return self.pick([f"advance({task})", "if inTask then suspend"])

    def statement(self, scope, depth):
        kinds = [self.assignment] * 4 + [self.observation] * 2 + [self.result, self.jump]
        kinds += [self.weighing] * self.has("additions")
        if depth > 0:
            kinds += [self.choice, self.loop, self.with_statement] + [self.block] * 2 * self.has("additions")
        if not scope.is_quiet:
            kinds += [self.allocation] * 2 + [self.invocation] * 5
            kinds += [self.ownership] * 2 * self.has("unique") + [self.tasking] * 4 * self.has("outliving")
        return self.pick(kinds)(scope, depth - 1)

    def statements(self, scope, depth, most):
        return ";\n  ".join(self.statement(scope, depth) for _ in range(self.random.randint(1, most)))

    def compound(self, scope, depth):
        return f"begin {self.statements(scope, depth, 2)} end"

    # Declarations.

    def local_kinds(self, most):
        kinds = ["integer", "integer", "link", "link", "cell", "row"] + ["owner"] * self.has("unique")
        kinds += ["vector"] * ({"additions", "recursion"} <= self.features and not self.has("shadowing"))
        kinds += ["closure", "task"] * self.has("outliving")
        return self.random.choices(kinds, k=self.random.randint(1, most))

    def local_variables(self, kinds, names=None):
        variables = [Variable(name, kind) for name, kind in zip(names or self.variable_names(kinds), kinds)]
        starts = {"integer": f"@ := {self.random.randrange(1000)}", "link": "@ := root^.next", "cell": "@ := root^",
                  "row": "@ := root^.items", "owner": "@ := nil", "closure": "@ := root^.call", "task": "@ := worker",
                  "vector": "@[0] := root; @[1] := root^.next; @[high(@)] := root^.links[0]"}
        types = {"vector": "array[0..1 + sum mod 2] of link"}
        return (variables, " ".join(f"{each.name}: {types.get(each.kind, each.kind)};" for each in variables),
                "; ".join(starts[each.kind].replace("@", each.name) for each in variables))

    def signature(self):
        if self.chance(0.35):
            return (("", "integer"),), "integer"
        modes = ["", "", "var"] + ["ref", "inout", "name"] * self.has("additions")
        kinds = ["integer", "integer", "link", "link", "cell", "row", "routine"]
        parameters = [(self.pick(modes), kind) for kind in self.random.choices(kinds, k=self.random.randint(0, 3))]
        return tuple(parameters), self.pick(["", "", "integer", "link"])

    def receive(self, scope, routine, names):
        """The scope with the routine's parameters in it, and their declarations."""
        texts = []
        for name, (mode, kind) in zip(names, routine.parameters):
            if kind == "routine":
                name = self.new_name("passed")
                texts.append(f"function {name}(n: integer): integer")
                scope = replace(scope, routines=(*scope.routines, Routine(name, (("", "integer"),), "integer")))
            else:
                texts.append(f"{mode} {name}: {kind}".strip())
                scope = scope.declaring([Variable(name, kind, mode != "", mode == "name")])
        return scope, f"({'; '.join(texts)})" if texts else ""

    def inner_routines(self, scope, depth):
        texts = []
        for _ in range(self.random.randint(1, 2) if depth > 1 else self.random.randint(0, depth)):
            parameters, result = self.signature()
            may_outlive = self.has("outliving") and self.chance(0.6)
            earlier = tuple(each for each in scope.routines if not each.name.startswith("passed"))
            inner = Routine(self.new_name("f" if result else "p"), parameters, result, may_outlive, earlier)
            texts.append(self.routine(scope.for_outliving() if may_outlive else scope, inner, depth - 1))
            scope = replace(scope, routines=(*scope.routines, inner))
        return scope, "".join(texts)

    def routine(self, scope, routine, depth):
        kinds = self.local_kinds(3)
        names = self.variable_names([kind for _, kind in routine.parameters] + kinds)
        scope, parameters = self.receive(scope, routine, names)
        variables, declarations, settings = self.local_variables(kinds, names[len(routine.parameters):])
        retained = [Variable(self.new_name("kept"), "integer")] * (self.has("additions") and self.chance(0.2))
        label = len(scope.labels) + 1
        scope = replace(scope.declaring(variables + retained), labels=(*scope.labels, label),
                        results=scope.results + (routine,) * bool(routine.result),
                        routines=scope.routines + (routine,) * self.has("recursion"))
        scope, inner = self.inner_routines(scope, depth)
        scope = replace(scope, counters=("first", "second"), is_quiet=not inner and self.chance(0.3))
        start = {"": "", "integer": f"{routine.name} := 1; ", "link": f"{routine.name} := root; "}[routine.result]
        heading = (f"function {routine.name}{parameters}: {routine.result}" if routine.result
                   else f"procedure {routine.name}{parameters}")
        ending = self.invocation(scope, 0) if inner else self.observation(scope, 0)
        return (f"{heading};\nlabel {label}, 99;\n"
                f"var {declarations} first, second: integer; made: link;{' spare: owner;' * self.has('unique')}\n"
                + "".join(f"own {each.name}: integer;\n" for each in retained) + inner +
                f"begin\n  {start}{settings};\n  if not spend then goto 99;\n  {self.statements(scope, 2, 2)};\n"
                f"  {ending};\n{label}: {self.statements(scope, 1, 2)};\n  {self.observation(scope, 0)};\n99: end;\n")

    def prelude(self):
        unique, outliving = self.has("unique"), self.has("outliving")
        types = "owner = unique ^box; box = record held: link; rest: owner end; " * unique
        types += "closure = reference to function(n: integer): integer;" * outliving
        variables = "shelf: owner; " * unique + "worker: task; inTask: boolean;" * outliving
        return (TYPES.format(types=types, fields="; call: closure" * outliving, variables=variables)
                + OUTLIVING * outliving + CONFORMANT * self.has("additions"))

    def reset(self):
        return ("procedure restart(seed: integer);\nbegin\n"
                f"  sum := seed; total := seed mod 1009; fuel := {CALLS_PER_CASE}; new(root);\n"
                "  with root^ do begin\n"
                "    value := 1; items[0] := 2; items[1] := 3; items[2] := 4;\n"
                "    next := root; links[0] := root; links[1] := root\n  end;\n"
                + "  root^.call := @successor; worker := spawn idle; inTask := false;\n" * self.has("outliving") +
                "  new(root^.next); root^.next^ := root^; root^.next^.value := 5\nend;\n")

    def program(self, cases):
        variables = [Variable("total", "integer"), Variable("root", "link")]
        variables += [Variable("shelf", "owner")] * self.has("unique")
        variables += [Variable("worker", "task")] * self.has("outliving")
        scope = Scope(routines=(Routine("successor", (("", "integer"),), "integer", True),)).declaring(variables)
        routines = [self.routine(scope, Routine(f"case{number}", ()), self.pick([2, 2, 3])) for number in range(cases)]
        calls = [f"  restart({number}); case{number}; case{number}; writeln({number}:1, sum:9, root^.value:5)"
                 for number in range(cases)]
        return (f"program generated(output);\n{self.prelude()}{self.reset()}{''.join(routines)}"
                "begin\n" + ";\n".join(calls) + "\nend.\n")


def random_program(seed, features, cases):
    return Generator(seed, features).program(cases)
