"""The ways in which a routine may differ from Free Pascal's. docs/units.md lists the same for users.

Each is a test of one call: its arguments, what strata gave and what Free Pascal gave."""
import math
import os
import re
from datetime import datetime
from decimal import Decimal
from fnmatch import fnmatchcase
from fractions import Fraction

from unit_driver import FAULT, FOLDER
from unit_truth import decimal, integer_in, true_date, true_reals
from unit_values import bounds_of

DIFFERENCES = []
PRECISION = {"single": 2.0 ** -23, "double": 2.0 ** -52, "extended": 2.0 ** -63}


def allowed(names):
    def register(test):
        DIFFERENCES.append((names, test))
    return register


def is_allowed(routine, call, ours, theirs):
    return any(test(routine, call, ours, theirs) for names, test in DIFFERENCES
               if re.fullmatch(names, f"{routine.unit}.{routine.name}"))


@allowed(r".*\.(try.*|texttofloat)")
def a_failed_conversion_leaves_zero(routine, call, ours, theirs):
    """Free Pascal's leaves the old value or rubbish."""
    return FAULT not in (ours, theirs) and not ours[0] and not theirs[0]


@allowed(r"(math|system)\..*")
def an_elementary_function_is_nearer_the_truth(routine, call, ours, theirs):
    """Or it is within two units of the last place; 16 for those that, like Free Pascal's, go through exp."""
    truth = ours != FAULT and routine.result != "int64" and true_reals(routine, call)
    if not truth or not all(map(is_finite, ours)):
        return False
    units = 16 if routine.name in ("power", "sinh", "cosh") else 2
    slack = units * decimal(PRECISION[routine.parameters[0].type])
    others = theirs if theirs != FAULT and all(map(is_finite, theirs)) else ours
    return all(abs(decimal(mine) - exact) <= slack * abs(exact) + Decimal("1e-4950") or
               abs(decimal(mine) - exact) < abs(decimal(other) - exact)
               for exact, mine, other in zip(truth, ours, others))


def is_finite(value):
    return isinstance(value, Fraction) or math.isfinite(value)


@allowed(r"(math|system|ucomplex)\..*")
def an_overflow_in_plain_arithmetic_is_infinite(routine, call, ours, theirs):
    """The fault comes when it is written or rounded."""
    return theirs == FAULT and ours != FAULT and ours[0] in (math.inf, -math.inf)


@allowed(r"math\.mod")
def a_small_remainder_is_kept(routine, call, ours, theirs):
    """Free Pascal's gives 0 for every divisor below 1e-16."""
    return theirs == [0] and abs(call["divisor"]) <= 1e-16


@allowed(r"system\.sar(shortint|smallint)")
def a_shift_counts_modulo_the_width(routine, call, ours, theirs):
    """Free Pascal's does that for constants, but counts modulo 32 for variables."""
    return ours == [call["value"] >> call["distance"] % (8 if "short" in routine.name else 16)]


@allowed(r"dateutils\.scandatetime")
def twelve_pm_is_noon(routine, call, ours, theirs):
    """Free Pascal's adds twelve hours to it."""
    return re.match(r"12:\d+ pm", call["written"]) and abs(ours[0] + 0.5 - theirs[0]) < 1e-12


@allowed(r"ucomplex\..*|math\.(futurevalue|presentvalue|payment|numberofperiods|randg)|"
         r"dateutils\.(scandatetime|(try)?iso8601todate|datetimeto(modified)?juliandate)")
def a_longer_formula_rounds_otherwise(routine, call, ours, theirs):
    if FAULT in (ours, theirs):
        return False
    mine, other = (complex(*each[0]) if routine.result == "complex" else each[-1] for each in (ours, theirs))
    return not isinstance(mine, str) and abs(mine - other) <= abs(other) / 10 ** 14


@allowed(r"dateutils\..*|sysutils\.filedatetodatetime")
def dates_before_the_epoch_follow_the_calendar(routine, call, ours, theirs):
    """Free Pascal's are up to a day out before 1899-12-30, and file dates before 1970. Its comparisons may miss
    a millisecond."""
    moments = [call[each.name] for each in routine.parameters if each.type == "tdatetime" or each.name == "filedate"]
    if ours == FAULT or min([*moments, ours[0]]) >= 0 and not re.match("compare|same", routine.name):
        return False
    truth = true_date(routine.name, call)
    if isinstance(truth, float):
        return abs(ours[0] - truth) <= 1e-9 * max(1, abs(truth) / 1000)
    return ours in (truth, [truth])


@allowed(r"sysutils\.((try)?strto(u?int|dword)(def)?|helper_tointeger)|strutils\.hex2dec")
def an_integer_that_does_not_fit_is_refused(routine, call, ours, theirs):
    """Free Pascal keeps its low 32 bits."""
    low, high = bounds_of("longword" if re.search("uint|dword", routine.name) else "longint")
    value = integer_in(call["digits"] if "digits" in call else "$" + call["hexadecimal"])
    return value is not None and not low <= value <= high and ours in (FAULT, [False, 0], [call.get("default")])


@allowed(r"system\.val")
def val_reports_an_integer_that_does_not_fit(routine, call, ours, theirs):
    """Free Pascal keeps its low bits; past 64 bits it names a later digit."""
    if "digits" not in call or not re.fullmatch(r"[ +-]*(\$|0x|&|%|)[0-9a-fA-F]+[ a]?(\.0)?", call["digits"]):
        return False
    low, high = bounds_of(routine.parameters[1].type)
    value = integer_in(call["digits"]) or integer_in(re.sub(r"(\.0|.)$", "", call["digits"]))
    return value is not None and not low <= value <= high and ours[1] != 0


@allowed(r"system\.(write)?str|sysutils\.(floattostrf|currtostrf|format|fmtstr|helper_format)")
def a_currency_that_rounds_up_keeps_its_size(routine, call, ours, theirs):
    """Free Pascal writes 999.9999 in a narrow field as 10.0E+03, and 0.995 to two digits as 10."""
    has_currency = "amount" in call or routine.parameters[0].type == "currency"
    if not has_currency or FAULT in (ours, theirs):
        return False
    if call.get("style") == 0:
        return 10 * Fraction(ours[0].replace(",", ".")) == Fraction(theirs[0].replace(",", "."))
    return ours[0].replace(" ", "") == re.sub(r"(?<!\d)10([.,]0*E)", r"1\1", theirs[0]).replace(" ", "")


@allowed(r"strutils\.numb2dec")
def a_digit_must_suit_its_base(routine, call, ours, theirs):
    return ours == FAULT and any(int(each, 36) >= call["radix"] for each in call["figures"])


@allowed(r"strutils\.inttobin")
def no_digits_are_an_empty_string(routine, call, ours, theirs):
    return call["width"] == 0 and theirs == FAULT and ours == [""]


@allowed(r"strutils\.(try)?romantoint(def)?")
def a_roman_numeral_is_well_formed(routine, call, ours, theirs):
    """Free Pascal's takes CMC and XLL."""
    is_refused = ours == FAULT or ours[0] is False or ours == [call.get("default", 0)]
    return is_refused and not re.fullmatch("M*(CM|CD|D?C{0,4})(XC|XL|L?X{0,4})(IX|IV|V?I{0,4})", call["roman"].upper())


@allowed(r"strutils\.iswild")
def wildcards_match_as_a_shells_do(routine, call, ours, theirs):
    """Free Pascal's goes wrong after a star."""
    recase = str.upper if call["ignorescase"] else str
    return "*" in call["wildcards"] and ours == [fnmatchcase(recase(call["whole"]), recase(call["wildcards"]))]


@allowed(r"strutils\.numb2usa")
def no_comma_follows_a_minus(routine, call, ours, theirs):
    return ours[0] == theirs[0].replace("-,", "-")


@allowed(r"strutils\.stringsreplace")
def the_first_pattern_that_fits_is_replaced(routine, call, ours, theirs):
    """Straight after a replacement, Free Pascal's tries only the later patterns, even without rfreplaceall."""
    pattern = "|".join(f"({re.escape(each)})" for each in call["parts"])
    return ours == [re.sub(pattern, lambda found: call["replacements"][found.lastindex - 1], call["whole"],
                           count=1 - call["flags"] % 2, flags=re.I * (call["flags"] >= 2))]


@allowed(r"math\.(floor|ceil|divmod)|sysutils\.datetimetofiledate")
def a_result_that_does_not_fit_is_a_fault(routine, call, ours, theirs):
    """Free Pascal keeps its low bits."""
    if routine.name == "divmod":
        low, high = bounds_of(routine.parameters[2].type)
        return ours == FAULT and (call["dividend"] < 0 or not low <= call["dividend"] // call["divisor"] <= high)
    size = abs(call["value"]) if "value" in call else abs(call["recent"] - 25569) * 86400
    return ours == FAULT and size >= 2 ** 31 - 1


@allowed(r"sysutils\.(incamonth|incmonth|systemtimetodatetime)|dateutils\.(daysinamonth|scandatetime|endofamonth)")
def a_date_that_does_not_exist_is_a_fault(routine, call, ours, theirs):
    """Free Pascal's make one up."""
    if "parts" in call:
        year, month, day, _, hour, minute, second, millisecond = call["parts"]
        return ours == FAULT and not exists(year, month, day, hour, minute, second, millisecond * 1000)
    if "written" in call:
        return ours == FAULT and re.search(r"\b24:", call["written"])
    return ours == FAULT and "month" in call and not (
        1 <= call["month"] <= 12 and 12 <= call["year"] * 12 + call["month"] - 1 + call.get("steps", 1) < 120000)


def exists(*parts):
    try:
        return bool(datetime(*parts))
    except ValueError:
        return False


@allowed(r"sysutils\.(try)?strtodatetime(def)?")
def blanks_in_a_date_and_time_do_no_harm(routine, call, ours, theirs):
    """Free Pascal's divides the text at its first blank, wherever that is, and reads `1-2-47 1` as the year 471."""
    is_refused = ours == FAULT or ours[0] in (False, call.get("default"))
    return re.search(r"\d +\d+$" if is_refused else r"^ |  |^[\d:]+ PM", call["stamped"])


@allowed(r"sysutils\.adjustlinebreaks")
def every_line_break_is_adjusted(routine, call, ours, theirs):
    """Free Pascal's changes nothing if the length would stay the same."""
    return ours == [re.sub("\r\n|\r|\n", ["\n", "\r\n", "\r"][call.get("style", 0)], call["lines"])]


@allowed(r"sysutils\.(format|fmtstr|helper_format)")
def an_unknown_letter_in_a_format_is_a_fault(routine, call, ours, theirs):
    """Free Pascal's drops the field."""
    return ours == FAULT and "%z" in call["pattern"]


@allowed(r"sysutils\.(format|fmtstr|helper_format)")
def a_qword_is_never_negative(routine, call, ours, theirs):
    is_shown = re.search(r"%6:[-.\d]*[dD]", call["pattern"])
    return is_shown and call["natural"] >= 2 ** 63 and str(call["natural"]) in ours[0]


@allowed(r"sysutils\.(floattostrf|currtostrf|format|fmtstr|helper_format|helper_tostring)")
def a_special_value_is_plain(routine, call, ours, theirs):
    """Free Pascal writes +,Inf$ and -0$."""
    if not is_finite(call["value"]):
        return ours in (["Nan"], ["+Inf"], ["-Inf"])
    return FAULT not in (ours, theirs) and without_zeros_sign(ours[0]) == without_zeros_sign(theirs[0])


def without_zeros_sign(text):
    return re.sub(r"[-(](\$?0[.,]?0*)(?![.,\d])\)?", r"\1", text).replace(" ", "")


@allowed(r"system\.(upcase|lowercase)|sysutils\.(wide|unicode)(upper|lower)case")
def wide_letters_need_no_cwstring(routine, call, ours, theirs):
    given, = call.values()
    recase = str.upper if "up" in routine.name else str.lower
    return theirs == FAULT and ours == [ord(recase(chr(given))) if isinstance(given, int) else recase(given)]


@allowed(r"sysutils\.ansi(uppercase|comparetext|stricomp|sametext)")
def bytes_above_ascii_have_no_case(routine, call, ours, theirs):
    """Free Pascal takes them for Latin-1, which damages UTF-8."""
    if "one" in call:
        one, other = (call[name].encode("latin-1").lower() for name in ("one", "other"))
        order = (one > other) - (one < other)
        return not (one + other).isascii() and ours == [order == 0 if routine.result == "boolean" else order]
    return ours == [call["whole"].encode("latin-1").upper().decode("latin-1")]


@allowed(r"sysutils\.expandfilename|dos\.fexpand")
def a_path_is_expanded_in_full(routine, call, ours, theirs):
    """Free Pascal's keeps a leading // and is misled by a name with two dots in it."""
    truth = os.path.normpath(FOLDER / re.sub("^/+", "/", call["path"]))
    return ours[0].rstrip("/") == truth.rstrip("/") and re.search(r"^//|[^/]\.\.|\.\.[^/]", call["path"])
