"""Pascal values as the bytes that a driver reads and writes. Reals are exact fractions, or floats if not finite."""
import math
import struct
from fractions import Fraction

INTEGERS = {"byte": "B", "shortint": "b", "word": "H", "smallint": "h", "longword": "I", "longint": "i",
            "int64": "q", "qword": "Q"}
REALS = {"single": "f", "double": "d", "tdatetime": "d"}
SCALES = {"currency": 10000, "comp": 1}
PACKED = {**INTEGERS, **REALS, "boolean": "?", "widechar": "H", "tfloatformat": "I", "ttextlinebreakstyle": "I",
          "tstringsplitoptions": "I", "tpaymenttime": "I", "treplaceflags": "I", "tformatsettings": "B",
          "complex": "dd", "tpoint": "ii", "trect": "iiii", "ttimestamp": "ii", "tsystemtime": "8H", "datetime": "6H"}
ELEMENTS = {"tstringarray": "string", "tchararray": "char", "tbytes": "byte", "sizeintarray": "int64",
            "ucs4string": "longword"}
EXTENDED_BIAS = 16383


def element_of(kind):
    """None unless it is an array."""
    return kind.removeprefix("array of ") if kind.startswith("array of ") else ELEMENTS.get(kind)


def bounds_of(kind):
    size = 2 ** (8 * struct.calcsize(INTEGERS[kind]))
    return (-size // 2, size // 2 - 1) if INTEGERS[kind].islower() else (0, size - 1)


def nearest_extended(value):
    """Its sign, exponent and 64 bits."""
    size = abs(Fraction(value))
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    bits = round(size * Fraction(2) ** (63 - exponent))
    return (value < 0, exponent, bits) if bits < 2 ** 64 else (value < 0, exponent + 1, bits // 2)


def extended_bytes(value):
    if isinstance(value, float) and not math.isfinite(value):
        return struct.pack("<QH", 3 << 62 if math.isnan(value) else 1 << 63, 0x7FFF | (value < 0) << 15)
    is_negative, exponent, bits = nearest_extended(value)
    return struct.pack("<QH", bits, (exponent + EXTENDED_BIAS) * (bits != 0) | is_negative << 15)


def extended_from(data):
    bits, top = struct.unpack("<QH", data)
    sign = -1 if top >> 15 else 1
    if top & 0x7FFF == 0x7FFF:
        return sign * math.inf if bits == 1 << 63 else math.nan
    return sign * bits * Fraction(2) ** (max(top & 0x7FFF, 1) - EXTENDED_BIAS - 63) if bits else Fraction(0)


def to_bytes(kind, value):
    if kind == "extended":
        return extended_bytes(value)
    if kind in SCALES:
        return struct.pack("<q", round(value * SCALES[kind]))
    if kind in PACKED:
        return struct.pack("<" + PACKED[kind], *(value if isinstance(value, tuple) else [value]))
    if kind == "tsyscharset":
        return sum(1 << ord(each) for each in set(value)).to_bytes(32, "little")
    return value.encode("utf-16-le" if kind in ("unicodestring", "pwidechar") else "latin-1", "surrogatepass")


def from_bytes(kind, data):
    if kind == "extended":
        return extended_from(data)
    if kind in SCALES:
        return Fraction(struct.unpack("<q", data)[0], SCALES[kind])
    if kind in PACKED:
        parts = struct.unpack("<" + PACKED[kind], data)
        return parts if len(parts) > 1 else parts[0]
    if kind == "tsyscharset":
        return "".join(chr(code) for code in range(256) if int.from_bytes(data, "little") >> code & 1)
    return data.decode("utf-16-le" if kind in ("unicodestring", "pwidechar") else "latin-1", "surrogatepass")


def stored(kind, value):
    """The value as a variable of that type holds it."""
    if element_of(kind):
        return [stored(element_of(kind), each) for each in value]
    return from_bytes(kind, to_bytes(kind, value))


def lines_of(kind, value):
    """An array is its length, and then its elements."""
    if element_of(kind):
        return [str(len(value))] + [to_bytes(element_of(kind), each).hex() for each in value]
    return [to_bytes(kind, value).hex()]


def value_in(kind, field):
    if element_of(kind):
        return [value_in(element_of(kind), each) for each in field.split(",")[:-1]]
    return from_bytes(kind, bytes.fromhex(field))
