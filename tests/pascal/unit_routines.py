"""The routines that the built-in units declare, read from their interfaces."""
import re
from collections import namedtuple
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[2] / "pascal" / "library"
HEADING = re.compile(r"^(?:function|procedure|operator) ([^(:;]+)(?:\((.*?)\))?(?:: (\w+))?;", re.M | re.S)
ALIASES = {"float": "extended", "real": "double", "anytext": "string", "ansistring": "string",
           "troundtorange": "shortint", "anyvalues": "values", "strata_pattern": "string"}
UNTYPED = {"settings": "tformatsettings"}

Parameter = namedtuple("Parameter", "name type is_changed has_default")


class Routine(namedtuple("Routine", "file name parameters result statement", defaults=[None])):
    @property
    def unit(self):
        return self.file.split("/")[0]

    def __str__(self):
        return f"{self.name}({', '.join(each.type for each in self.parameters)})"


def type_named(name, file):
    is_short = name == "string" and file.startswith(("system", "dos"))
    return "shortstring" if is_short or name.endswith("str") else ALIASES.get(name, name)


def parameters_in(text, file):
    for group in filter(None, re.sub(r"\s+", " ", text).split("; ")):
        mode, names, kind, default = re.fullmatch(r"(var |out |const )?([^:]+)(?:: ([^=]+?))?( = .*)?", group).groups()
        for name in names.split(", "):
            # `fillword` and its like tell the run time their size in this way.
            if not (name == "bytes" and default):
                yield Parameter(name, type_named(kind or UNTYPED.get(name, "untyped"), file),
                                mode in ("var ", "out "), bool(default))


def compilers_own():
    """The routines of `system` that take many types, and so have no declaration. Each has its own statement."""
    numbers = ["byte", "longint", "int64", "qword"]
    reals = ["single", "double", "extended", "comp", "currency"]
    forms = [(f"{name}; value: {kind}{more}", statement) for kind in numbers + reals
             for name, more, statement in [
                 ("str", "", "str(p_value, p_outcome)"), ("str", "; width: byte", "str(p_value:p_width, p_outcome)"),
                 ("writestr", "; width: byte", "writestr(p_outcome, p_value, '|', p_value:p_width)"),
                 ("str", "; width, places: byte", "str(p_value:p_width:p_places, p_outcome)")][:3 + (kind in reals)]]
    forms += [(f"val; {'numeral' if kind in reals else 'digits'}: string; out value: {kind}; out code: longint",
               f"val(p_{'numeral' if kind in reals else 'digits'}, p_value, p_code)") for kind in numbers + reals]
    for kind in ("shortstring", "ansistring", "unicodestring"):
        forms += [(f"copy; var whole: {kind}; position, number: longint",
                   "p_whole := copy(p_whole, p_position, p_number)"),
                  (f"delete; var whole: {kind}; position, number: longint", "delete(p_whole, p_position, p_number)"),
                  (f"insert; var whole: {kind}; part: {kind}; position: longint",
                   "insert(p_part, p_whole, p_position)")]
    forms += [(f"{name}; var value: {kind}", f"p_value := {name}(p_value)") for kind in ("double", "extended")
              for name in "abs sqr sqrt exp ln sin cos arctan round trunc".split()]
    for heading, statement in forms:
        name, listed = heading.split("; ", 1)
        result = "string" if "p_outcome" in statement else ""
        yield Routine("system", name, tuple(parameters_in(listed, "")), result, statement)


def all_routines():
    """Each overload, and again without its defaults. Those for the compiler's own use are left out."""
    found = list(compilers_own())
    for path in sorted(LIBRARY.rglob("*.pas")):
        file = str(path.relative_to(LIBRARY).with_suffix(""))
        for name, listed, result in HEADING.findall(path.read_text().split("\nimplementation")[0]):
            if not name.startswith("strata_"):
                parameters = tuple(parameters_in(listed, file))
                required = tuple(each for each in parameters if not each.has_default)
                found += [Routine(file, name, each, type_named(result, file))
                          for each in dict.fromkeys([parameters, required])]
    return found
