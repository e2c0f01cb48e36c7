"""Numbers as people type and read them, at any scale."""

import math
import re
import sys
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from numbers import Rational, Real

from likelier.errors import LikelierError

Number = float | Fraction | Decimal

# Floats end at 1e-308. These decimals keep twice a float's digits and never underflow.
WIDE = Context(prec=34, Emin=MIN_EMIN, Emax=MAX_EMAX)
MAX_DIGITS = 4000  # of a typed number, written out in full

_NUMERAL = r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d+(?:_\d+)*|(?=\.\d))(?:\.\d*)?"
_POWER = re.compile(
    rf"([+-]?)({_NUMERAL})(?:e([+-]?\d+))?(?:\s*(?:\^|\*\*)\s*([+-]?\d+))?", re.IGNORECASE
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # as Chinese is typed


def parse(text: str) -> Fraction:
    """The exact value of 0.01, 1%, 1/100, 1e9, 2^64, 1/2^64 or 1,000,000."""
    if len(text) > MAX_DIGITS:
        raise LikelierError(f"A number may have at most {MAX_DIGITS:,} digits.")
    body = text.translate(_FULL_WIDTH).strip()
    top, slash, bottom = body.removesuffix("%").partition("/")
    try:
        value = _power(top, text) / (_power(bottom, text) if slash else 1)
    except ZeroDivisionError:
        raise LikelierError(f"{text!r} divides by zero.") from None
    return value / 100 if body.endswith("%") else value


def _power(part: str, text: str) -> Fraction:
    match = _POWER.fullmatch(part.strip())
    if not match:
        raise LikelierError(
            f"{text!r} is not a number. Write it like 0.01, 1%, 1/100, 1e9 or 2^64."
        )
    sign, numeral, tens, power = match.groups()
    base, tens, power = Fraction(numeral.replace(",", "")), int(tens or 0), int(power or 1)
    digits = math.log10(max(base.numerator, base.denominator))
    if max(abs(tens), abs(power)) > 10**6 or (digits + abs(tens)) * abs(power) > MAX_DIGITS:
        raise LikelierError(f"{text!r} is past the limit of {MAX_DIGITS:,} digits.")
    value: Fraction = (base * Fraction(10) ** tens) ** power
    return -value if sign == "-" else value


def exactly(value: object, name: str) -> Fraction:
    """The number that the caller meant: the float 1e-9 is 10^-9, and 2.0**-64 is 2^-64."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Decimal) and value.is_finite():
        return Fraction(value)
    if not isinstance(value, Real) or not math.isfinite(value):
        raise LikelierError(f"{name} must be a finite number, not {value!r}.")
    # Of the two readings, the one with fewer significant digits is the one that was typed.
    binary, decimal = Fraction(float(value)), Decimal(repr(float(value))).normalize(WIDE)
    odd = abs(binary.numerator) // (binary.numerator & -binary.numerator or 1)
    return binary if odd <= int("".join(map(str, decimal.as_tuple().digits))) else Fraction(decimal)


def whole(value: object, name: str, minimum: int) -> int:
    """`value` as an integer of at least `least`. 1e9 passes and 2.5 does not."""
    number = exactly(value, name)
    if number.denominator != 1:
        raise LikelierError(f"{name} must be a whole number, not {show(number, 17)}.")
    if number < minimum:
        raise LikelierError(f"{name} must be at least {minimum}, not {show(number)}.")
    return number.numerator


def chance(value: object, name: str) -> Fraction:
    """`value` as an exact probability."""
    number = exactly(value, name)
    if number < 0:
        raise LikelierError(f"{name} cannot be negative: {show(number)}.")
    if number > 1:
        raise LikelierError(f"{name} must be between 0 and 1 (100%), not {show(number, 17)}.")
    return number


def widen(value: Number) -> Decimal:
    """`value` as a decimal that cannot underflow."""
    if not isinstance(value, Fraction):
        return WIDE.create_decimal(value)
    # Converting a long integer takes quadratic time, and only its leading bits matter.
    top, bottom = (max(abs(part).bit_length() - 256, 0) for part in value.as_integer_ratio())
    leading = WIDE.divide(value.numerator >> top, value.denominator >> bottom)
    return WIDE.multiply(leading, WIDE.power(2, top - bottom))


def show(value: Number, digits: int = 6) -> str:
    """`value` to `digits` significant digits, as 0.0833333, 1,250 or 2.7105e-8."""
    rounded = widen(value).normalize(Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX))
    if -5 < rounded.adjusted() < max(digits, 6):
        return f"{rounded:,f}"
    return f"{rounded:e}".replace("e+", "e")


def show_size(size: int) -> str:
    """A count in few characters: 77,164, 2^64 or 4.00652e38."""
    if size > 2**16 and size.bit_count() == 1:
        return f"2^{size.bit_length() - 1}"
    return f"{size:,}" if size < 10**15 else show(size)


def percent(value: Number) -> str:
    """A probability as a percentage. One that falls short of certainty never reads 100%."""
    text = show(WIDE.multiply(widen(value), 100), 4)
    return "over 99.99%" if text == "100" and value != 1 else f"{text}%"


def ratio(value: Fraction) -> str:
    """A fraction in full. `str` refuses integers of over 4,300 digits."""
    top, bottom = map(Decimal, value.as_integer_ratio())
    return f"{top}" if bottom == 1 else f"{top}/{bottom}"


def for_json(value: Number) -> float | str:
    """A float, or a string such as "1.5e-3000" where a float would be a false 0 or infinity."""
    near = float(widen(value))
    fits = value == 0 or sys.float_info.min <= near <= sys.float_info.max
    return near if fits else show(value, 17)
