"""A Pascal program that calls routines of a unit with the arguments that it reads, and writes what they give.

Its input is, for each call, the routine's number, a random seed and the arguments. Its output is a line for
each call: the result and each argument that may have changed, or `fault`."""
import os
import subprocess
from pathlib import Path

from unit_routines import Parameter
from unit_values import INTEGERS, element_of, lines_of, value_in

FOLDER = Path(__file__).resolve().parent / "units"
PRELUDE = (FOLDER / "driver.inc").read_text()
FAULT = "fault"
BUFFERS = {"pchar": "tbuffer", "pointer": "tbuffer", "untyped": "tbuffer", "pwidechar": "twidebuffer"}
# The values of every `format`. A boolean after them takes the other way, through `array of const`.
FORMAT_VALUES = [Parameter(name, kind, False, False) for name, kind in [
    ("small", "longint"), ("large", "int64"), ("whole", "string"), ("value", "double"), ("amount", "currency"),
    ("character", "char"), ("natural", "qword"), ("wide", "extended"), ("counted", "comp")]]
LISTS = {"values": "", "array of const": ", true"}


def inputs_of(routine):
    return [each for given in routine.parameters for each in (FORMAT_VALUES if given.type in LISTS else [given])]


def outputs_of(routine):
    """A result is widened, so that one of too small a type shows."""
    kind = routine.result
    kind = ("extended" if kind in ("single", "double", "tdatetime") else "string" if kind == "shortstring" else
            "int64" if kind in INTEGERS and kind != "qword" or kind.startswith("tvalue") else kind)
    changed = [each for each in routine.parameters if each.is_changed or each.name == "target"]
    return [Parameter("outcome", kind, True, False)] * bool(kind) + changed


def declaration(name, kind):
    if kind in BUFFERS:
        return f"{name}_room: {BUFFERS[kind]}; " + f"{name}: {kind};" * (kind != "untyped")
    return f"{name}: {kind};"


def taking(name, kind):
    if element_of(kind):
        return f"setlength({name}, taken_count); for n := 0 to high({name}) do {taking(name + '[n]', element_of(kind))}"
    if kind in BUFFERS:
        return f"take_buffer({name}_room);" + f" {name} := @{name}_room[0];" * (kind != "untyped")
    reader = {"string": "taken", "shortstring": "taken", "unicodestring": "taken_wide",
              "tformatsettings": "taken_settings"}.get(kind)
    return f"{name} := {reader};" if reader else f"take({name});"


def showing(name, kind):
    if element_of(kind):
        return f"for n := 0 to high({name}) do begin {showing(name + '[n]', element_of(kind))} mark(',') end;"
    if kind == "untyped":
        return f"show({name}_room, 64);"
    writer = {"string": "show_text", "shortstring": "show_text", "unicodestring": "show_wide",
              "pwidechar": "show_wide", "pchar": "show_pointed"}.get(kind)
    return f"{writer}({name});" if writer else f"show({name}, sizeof({name}));"


def call_of(routine):
    if routine.statement:
        return routine.statement + ";"
    listed = ", ".join("p_" + each.name for each in FORMAT_VALUES)
    given = [f"[{listed}{LISTS[each.type]}]" if each.type in LISTS else
             f"p_{each.name}" + "_room" * (each.type == "untyped") for each in routine.parameters]
    if routine.name.startswith("helper_"):
        called = f"{given.pop(0)}.{routine.name.removeprefix('helper_')}"
    elif routine.name.isidentifier() and routine.name != "mod":
        called = f"{routine.unit}.{routine.name}"
    else:
        return f"p_outcome := {' '.join(given[:-1])} {routine.name} {given[-1]};"
    return "p_outcome := " * bool(routine.result) + called + f"({', '.join(given)})" * bool(given) + ";"


def procedure_for(number, routine):
    inputs, outputs = inputs_of(routine), outputs_of(routine)
    variables = " ".join(declaration("p_" + each.name, each.type) for each in dict.fromkeys(inputs + outputs))
    takes = " ".join(taking("p_" + each.name, each.type) for each in inputs)
    shows = " ".join(showing("p_" + each.name, each.type) + " mark(' ');" for each in outputs)
    return f"procedure call{number}; var n: longint; {variables} begin {takes} {call_of(routine)} {shows} end;"


def driver_text(routines, catches):
    """Free Pascal's driver `catches` exceptions. The x87 raises one only at its next instruction."""
    units = dict.fromkeys(["sysutils"] + [each.unit for each in routines if each.unit != "system"])
    procedures = "\n".join(procedure_for(number, each) for number, each in enumerate(routines))
    choice = "case number of " + " ".join(f"{number}: call{number};" for number in range(len(routines))) + " end"
    if catches:
        choice = f"try {choice}; idle := idle + 1 except answer := '{FAULT}' end"
    return (f"{{$mode objfpc}}{{$H+}} uses {', '.join(units)};\n{PRELUDE}\n{procedures}\n"
            "var number: longint; idle: extended = 0;\n"
            f"begin while not eof do begin readln(number, randseed); answer := ''; {choice}; writeln(answer) end end.")


def answers(program, number, routine, calls):
    """What the routine gives for each of the calls. strata's driver ends at a fault, and is started again."""
    inputs = inputs_of(routine)
    requests = [f"{number} {seed}\n" + "".join(line + "\n" for each in inputs
                                               for line in lines_of(each.type, call[each.name]))
                for seed, call in enumerate(calls, 1)]
    lines = []
    while len(lines) < len(calls):
        done = subprocess.run([program, str(routine)], input="".join(requests[len(lines):]), capture_output=True,
                              timeout=60, encoding="latin-1", cwd=FOLDER, env={**os.environ, "TZ": "UTC"})
        lines += done.stdout.splitlines()
        if done.returncode != 0:
            assert done.returncode == 3, f"{program} ended with {done.returncode} in {routine}: {done.stderr}"
            lines.append(FAULT)
    return [line if line == FAULT else
            [value_in(each.type, field) for each, field in zip(outputs_of(routine), line.split(" "))] for line in lines]
