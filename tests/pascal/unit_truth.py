"""The true results of the routines in which Free Pascal's may be wrong, worked out independently."""
import re
from datetime import datetime, timedelta
from decimal import Decimal, getcontext
from fractions import Fraction
from itertools import count

getcontext().prec = 150
getcontext().Emax, getcontext().Emin = 10 ** 17, -10 ** 17
EPOCH = datetime(1899, 12, 30)
DAY = timedelta(days=1)
STEPS = {"week": 7 * DAY, "day": DAY, "hour": DAY / 24, "minute": DAY / 1440, "second": timedelta(seconds=1),
         "millisecond": timedelta(milliseconds=1), "month": 30.4375 * DAY, "year": 365.25 * DAY}


def decimal(value):
    value = Fraction(value)
    return Decimal(value.numerator) / value.denominator


def series(first, ratio):
    total = term = first
    for index in count(1):
        term *= ratio(index)
        if total + term == total:
            return total
        total += term


def arctan(x):
    """Euler's series, which needs |x| <= 1 to be quick."""
    if abs(x) > 1:
        return (PI / 2).copy_sign(x) - arctan(1 / x)
    return series(x / (1 + x * x), lambda n: 2 * n * x * x / ((2 * n + 1) * (1 + x * x)))


PI = 4 * arctan(Decimal(1))


def sin(x):
    x %= 2 * PI
    return series(x, lambda n: -x * x / (2 * n * (2 * n + 1)))


def cos(x):
    return sin(x + PI / 2)


def arsinh(x):
    return (abs(x) + (x * x + 1).sqrt()).ln().copy_sign(x)


FUNCTIONS = {
    "sin": sin, "cos": cos, "sincos": lambda x, *_: [sin(x), cos(x)], "tan": lambda x: sin(x) / cos(x),
    "cot(an)?": lambda x: cos(x) / sin(x), "sec(ant)?": lambda x: 1 / cos(x), "csc|cosecant": lambda x: 1 / sin(x),
    "arctan": arctan, "exp": Decimal.exp, "ln": Decimal.ln, "lnxp1": lambda x: (1 + x).ln(), "log10": Decimal.log10,
    "log2": lambda x: x.ln() / Decimal(2).ln(), "logn": lambda base, x: x.ln() / base.ln(),
    r"(int)?power|\*\*": lambda base, exponent: base ** exponent, "ldexp": lambda x, exponent: x * 2 ** exponent,
    "hypot": lambda x, y: (x * x + y * y).sqrt(), "sinh": lambda x: (x.exp() - (-x).exp()) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2, "tanh": lambda x: 1 - 2 / ((2 * min(x, Decimal(999))).exp() + 1),
    "arc?sinh": arsinh, "arc?cosh": lambda x: (x + (x * x - 1).sqrt()).ln(),
    "arc?tanh": lambda x: ((1 + x) / (1 - x)).ln() / 2,
}


def looked_up(table, name):
    return next((each for pattern, each in table.items() if re.fullmatch(pattern, name)), None)


def true_reals(routine, call):
    """None unless it is an elementary function."""
    function = looked_up(FUNCTIONS, routine.name) if routine.unit in ("math", "system") else None
    if function is None:
        return None
    found = function(*map(decimal, call.values()))
    return found if isinstance(found, list) else [found]


def instant(moment):
    return EPOCH + int(moment) * DAY + timedelta(milliseconds=round(abs(moment - int(moment)) * 86400000))


def moment_of(when):
    days, rest = divmod(when - EPOCH, DAY)
    return days + rest / DAY * (-1 if days < 0 else 1)


def sign(one, other):
    return (one > other) - (one < other)


def true_date(name, call):
    """What a routine on moments gives, by Python's calendar; None for one that is not listed here."""
    times = {key: instant(call[key]) for key in ("moment", "one", "other", "first", "last") if key in call}
    when, one, other = (times.get(key) for key in ("moment", "one", "other"))
    unit = "(" + "|".join(STEPS) + ")"
    if found := re.fullmatch(f"{unit}span", name):
        return abs(one - other) / STEPS[found[1]]
    if found := re.fullmatch(f"{unit}sbetween|withinpast{unit}s", name):
        return abs(one - other) // STEPS[found[1]] if found[1] else abs(one - other) // STEPS[found[2]] <= call["count"]
    if found := re.fullmatch(f"inc{unit}", name):
        return moment_of(when + call.get("steps", 1) * STEPS[found[1]])
    if found := re.fullmatch(f"{unit}oftheyear", name):
        elapsed = (when - datetime(when.year, 1, 1)) // STEPS[found[1]]
        return when.isocalendar().week if found[1] == "week" else elapsed + (found[1] == "day")
    return {"weekof": lambda: when.isocalendar().week, "decodedateweek": lambda: list(when.isocalendar()),
            "decodedateday": lambda: [when.year, when.timetuple().tm_yday],
            "issameday": lambda: one.date() == other.date(), "comparetime": lambda: sign(one.time(), other.time()),
            "comparedatetime": lambda: sign(one, other), "sametime": lambda: one.time() == other.time(),
            "datetimetounix": lambda: (when - datetime(1970, 1, 1)) // STEPS["second"],
            "datetimetojuliandate": lambda: (when - EPOCH) / DAY + 2415018.5,
            "datetimetomodifiedjuliandate": lambda: (when - EPOCH) / DAY + 15018,
            "juliandatetodatetime": lambda: moment_of(EPOCH + (call["julian"] - 2415018.5) * DAY),
            "modifiedjuliandatetodatetime": lambda: moment_of(EPOCH + (call["julian"] - 15018) * DAY),
            "startoftheweek": lambda: float(int(call["moment"]) - when.weekday()),
            "endoftheweek": lambda: moment_of(EPOCH + (int(call["moment"]) - when.weekday() + 7) * DAY -
                                              STEPS["millisecond"]),
            "datetimeinrange": lambda: (times["first"] <= when <= times["last"] if call.get("takesends", True) else
                                        times["first"] < when < times["last"]),
            "samedatetime": lambda: one == other,
            "filedatetodatetime": lambda: moment_of(datetime(1970, 1, 1) + timedelta(seconds=call["filedate"])),
            }.get(name, lambda: None)()


def integer_in(digits):
    """None unless `val` would take it, whatever its size."""
    found = re.fullmatch(r" *([-+]?)(\$|0x|&|%|)(\w+)", digits)
    try:
        return int(found[1] + found[3], {"$": 16, "0x": 16, "&": 8, "%": 2, "": 10}[found[2]])
    except (TypeError, ValueError):
        return None
