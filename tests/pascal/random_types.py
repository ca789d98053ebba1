"""Random Turbo Pascal types that hold no pointers, with statements that fill and print a variable of each."""
import random

INTEGERS = {"byte": (0, 255), "shortint": (-128, 127), "word": (0, 65535), "smallint": (-32768, 32767),
            "longint": (-2**31, 2**31 - 1), "longword": (0, 2**32 - 1), "int64": (-2**62, 2**62)}
REALS = ["single", "double", "extended", "comp", "currency"]
BOOLEANS = ["boolean", "boolean16", "boolean32", "bytebool", "wordbool", "longbool", "qwordbool"]
DIRECTIVES = {"packrecords": ["1", "2", "4", "8", "16", "c", "default"], "packenum": ["1", "2", "4"],
              "packset": ["1", "2", "4", "8", "default"]}


class Types:
    """Each type is a name, and a function that gives (place, value, shown) for the parts of a variable."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.declarations = []
        self.names = 0

    def name(self, letter):
        self.names += 1
        return f"{letter}{self.names}"

    def declare(self, text):
        name = self.name("t")
        if self.random.random() < 0.3:
            directive = self.random.choice(list(DIRECTIVES))
            self.declarations.append(f"{{${directive} {self.random.choice(DIRECTIVES[directive])}}}")
        self.declarations.append(f"{name} = {text};")
        return name

    def scalar(self, name, value, shown="{}"):
        return name, lambda place: [(place, value(), shown.format(place))]

    def integer(self):
        if self.random.random() < 0.4:
            name = self.random.choice(list(INTEGERS))
            low, high = INTEGERS[name]
        else:
            high = self.random.getrandbits(self.random.choice([1, 2, 3, 5, 7, 8, 11, 16, 23, 32, 45]))
            low = self.random.choice([0, 0, -high - 1, -3])
            name = self.declare(f"{low}..{high}")
        return self.scalar(name, lambda: self.random.choice([low, high, self.random.randint(low, high)]))

    def enumeration(self):
        values = [self.name("e") for _ in range(self.random.choice([1, 2, 3, 9, 40]))]
        return self.scalar(self.declare(f"({', '.join(values)})"), lambda: self.random.choice(values), "ord({})")

    def real(self):
        name = self.random.choice(REALS)
        scale = 1 if name == "comp" else 16
        return self.scalar(name, lambda: self.random.randint(-9999, 9999) / scale, "{}:0:4")

    def boolean(self):
        return self.scalar(self.random.choice(BOOLEANS), lambda: self.random.choice(["true", "false"]))

    def text(self):
        return self.scalar(self.declare(f"string[{self.random.randint(2, 9)}]"), lambda: "'ab'")

    def set(self):
        high = self.random.choice([3, 7, 8, 20, 31, 32, 50, 100, 255])
        low = self.random.choice([0, self.random.randint(0, high)])

        def parts(place):
            member = self.random.randint(low, high)
            return [(place, str(sorted({low, member})), f"{member} in {place}, {high} in {place}, {place} >= [{low}]")]
        return self.declare(f"set of {low}..{high}"), parts

    def packing(self):
        return self.random.choice(["", "", "packed ", "bitpacked "])

    def array(self, depth):
        name, parts = self.any(depth)
        indices = range(1, self.random.choice([2, 3, 4, 10 if depth == 0 else 2]))
        return (self.declare(f"{self.packing()}array[1..{indices[-1]}] of {name}"),
                lambda place: [part for index in indices for part in parts(f"{place}[{index}]")])

    def fields(self, depth, nesting):
        """The text of a field list, and the fields of its fixed part and of one variant."""
        fields = [(self.name("f"), *self.any(depth)) for _ in range(self.random.choice([0, 1, 2, 2, 3, 4]))]
        texts = [f"{field}: {name}" for field, name, _ in fields]
        if nesting > 0 and self.random.random() < 0.4:
            variants = [self.fields(depth, nesting - 1) for _ in range(self.random.randint(1, 3))]
            chosen = self.random.randrange(len(variants))
            tag = self.name("f")
            fields += [(tag, *self.scalar("byte", lambda: chosen))] + variants[chosen][1]
            texts.append(f"case {tag}: byte of " + "; ".join(f"{n}: ({text})" for n, (text, _) in enumerate(variants)))
        return "; ".join(texts), fields

    def record(self, depth):
        text, fields = self.fields(depth, 2)
        return (self.declare(f"{self.packing()}record {text} end"),
                lambda place: [part for field, _, parts in fields for part in parts(f"{place}.{field}")])

    def any(self, depth):
        if depth > 0 and self.random.random() < 0.35:
            return self.random.choice([self.array, self.record])(depth - 1)
        others = [self.enumeration, self.real, self.boolean, self.text, self.set]
        return self.random.choice([self.integer] * 3 + others)()


def program(seed, mode, count):
    """Prints the size, the bytes and the parts of a variable of each of `count` types."""
    types = Types(seed)
    routines = []
    for number in range(count):
        name, parts = types.record(2) if number % 4 else types.array(1)
        filled = parts("v")
        routines.append("\n".join(
            [f"procedure try{number};", f"var v: {name};", "begin", "  fillchar(v, sizeof(v), 0);"]
            + [f"  {place} := {value};" for place, value, _ in filled]
            + [f"  dump('{name}', v, sizeof(v));"] + [f"  writeln({shown});" for _, _, shown in filled] + ["end;"]))
    return "\n".join([f"{{$mode {mode}}}", "type", *types.declarations, """
procedure dump(name: string; var v; size: longint);
type bytes = array[1..30000] of byte;
var i: longint;
begin
  write(name, ' ', size, ':');
  for i := 1 to size do write(' ', bytes(v)[i]);
  writeln
end;""", *routines, "begin", *[f"try{number};" for number in range(count)], "end.", ""])
