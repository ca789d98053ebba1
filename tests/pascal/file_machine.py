"""Drives file_machine.pas, whose slots 0 and 1 are text files, 2 and 3 typed, 4 untyped, and 5 the program."""
from pathlib import Path

SOURCE = (Path(__file__).resolve().parent / "file_machine.pas").read_text()
TEXTS, ITEMS, RAW, PROGRAM = (0, 1), (2, 3), 4, 5


def machine_source(is_quiet):
    return SOURCE if is_quiet else SOURCE.replace("{$I-} { the switch }", "")


def step(slot, operation, argument=0):
    """The input for one operation, whose argument is a number or a name."""
    number, name = (0, argument) if isinstance(argument, str) else (argument, "")
    return f"{slot} {number}\n{operation}\n{name}\n"


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
