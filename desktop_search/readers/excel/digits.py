"""Numbers in the masks that are made of the placeholders 0, # and ?."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from desktop_search.readers.excel.masks import unmasked

Display = Callable[[float], str]

_PLACEHOLDERS = "0#?"
_FRACTION = re.compile(r"(?:(.*[0#?])([^0#?]+)|([^0#?]*))([0#?]+)\s*/\s*([1-9]\d*|[0#?]+)(.*)", re.DOTALL)
_EXPONENT = re.compile("([Ee])([+-])")
_THOUSANDS = re.compile("(?<=[0#?]),+(?=[0#?])")
_SCALING = re.compile("(?<=[0#?.]),+")
_ORDINARY = re.compile(r"([^0#?.]*)[#?]*0+(?:\.0+)?([^0#?.]*)")
_GENERAL = re.compile("general|@", re.IGNORECASE)
# Lifts a half that binary fractions store a little too low, and those that Python would round to even.
_NUDGE = 1 + 2**-51


def general(value: float) -> str:
    """All the 15 digits that Excel keeps, however narrow the column is."""
    text = f"{value:.15g}"
    return f"{Decimal(text):f}" if "e" in text and 1e-10 < abs(value) < 1e21 else text


def digits_display(mask: str) -> Display:
    """The display takes a number that is not negative."""
    if word := _GENERAL.search(mask):
        before, after = unmasked(mask[: word.start()]), unmasked(mask[word.end() :])
        return lambda value: before + general(value) + after
    if fraction := _FRACTION.fullmatch(mask):
        return _fraction_display(*fraction.groups(""))
    if len(pieces := _EXPONENT.split(mask, 1)) > 1:
        return _scientific_display(*pieces)
    return _decimal_display(mask)


def _decimal_display(mask: str) -> Display:
    mask, groups = _THOUSANDS.subn("", mask)
    scale = 100.0 ** min(mask.count("%"), 9) / 1000.0 ** min(len("".join(_SCALING.findall(mask))), 9)
    mask = _SCALING.sub("", mask)
    whole_mask, point, decimals_mask = mask.partition(".")
    places, zeros = _count_placeholders(decimals_mask), whole_mask.count("0")
    # The zeros that pad a number are grouped with its digits, and the width counts every character.
    width = max(1, zeros + (zeros - 1) // 3 * bool(groups) + places + bool(places))
    spec, nudged_below = f"0{width}{',' if groups else ''}.{places}f", 10.0 ** (14 - places)
    ordinary = _ORDINARY.fullmatch(mask)
    before, after = (unmasked(ordinary[1]), unmasked(ordinary[2])) if ordinary else ("", "")

    def rounded(value: float) -> str:
        value *= scale
        return (
            before + format(value * _NUDGE if value < nudged_below else Decimal(general(value)), spec) + after
        )

    if ordinary:
        return rounded
    if point and not _count_placeholders(whole_mask):
        if not places:
            return lambda value: unmasked(mask)
        whole_mask += "#"

    def display(value: float) -> str:
        whole, _, decimals = rounded(value).partition(".")
        # Decimals fill their mask from the left, as the whole part does from the right.
        decimals = _filled(decimals_mask[::-1], decimals[::-1].lstrip("0"))[::-1]
        whole = whole if zeros else whole.lstrip("0")
        return unmasked(_filled(whole_mask, whole) + point + decimals)

    return display


def _scientific_display(mask: str, letter: str, sign: str, exponent_mask: str) -> Display:
    mantissa = _decimal_display(mask)
    whole_mask, _, decimals_mask = mask.partition(".")
    step, places = max(1, _count_placeholders(whole_mask)), _count_placeholders(decimals_mask)

    def display(value: float) -> str:
        exponent = int(f"{value:.{places}e}".partition("e")[2]) // step * step
        shown_sign = "-" if exponent < 0 else sign.strip("-")
        digits = unmasked(_filled(exponent_mask, str(abs(exponent) or "")))
        return mantissa(float(Decimal(value).scaleb(-exponent))) + letter + shown_sign + digits

    return display


def _fraction_display(whole_mask: str, gap: str, before: str, _: str, below: str, after: str) -> Display:
    whole_display = _decimal_display(whole_mask)
    fixed = 0 if below[0] in _PLACEHOLDERS else int(below[:9])

    def display(value: float) -> str:
        nearest = Fraction(value).limit_denominator(10 ** len(below) - 1)
        denominator = fixed or nearest.denominator
        numerator = int(Fraction(value) * denominator + Fraction(1, 2))
        if not whole_mask:
            return unmasked(f"{before}{numerator}/{denominator}{after}")
        whole, numerator = divmod(numerator, denominator)
        if not numerator:
            return unmasked(whole_display(whole) + ("" if whole or "0" in whole_mask else "0") + after)
        return unmasked(f"{whole_display(whole)}{gap}{numerator}/{denominator}{after}")

    return display


def _filled(mask: str, digits: str) -> str:
    """Digits take the placeholders from the right, and the first placeholder takes all that are left."""
    left = _count_placeholders(mask)
    shown = []
    for character in reversed(mask):
        if character in _PLACEHOLDERS:
            left -= 1
            # A thousands separator goes with the digit before it.
            cut = max(0, len(digits) - 1 - digits.endswith(",")) if left else 0
            character, digits = digits[cut:] or character.strip("#?"), digits[:cut]
        shown.append(character)
    return "".join(reversed(shown))


def _count_placeholders(mask: str) -> int:
    return sum(map(mask.count, _PLACEHOLDERS))
