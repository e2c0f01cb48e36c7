"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, $12, 12 EUR, (12), <12, 5%."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize

# "1,234" and "1.234" are either a thousand and more, or one and a bit.
AMBIGUOUS = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
# In a column of numbers these too mean that there is none.
NO_NUMBER = {"-", "--", "–", "—", ".", "na", "n/a", "n.a.", "none", "null", "unknown", "missing"}
SHEET_ERRORS = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
_AMBIGUOUS = re.compile(AMBIGUOUS)
# Currencies by sign, by ISO 4217 code, and by their usual short names.
_CURRENCY = (
    r"(?:(?:US|AU?|CA?|NZ|HK|NT|MX|R|S)?\$|[£¥¢₠-₿฿元円]|kr\.?|zł|Kč|Ft|Rs\.?|RMB|AED|ARS|AUD|BDT|BGN"
    r"|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|INR|ISK|JPY|KES|KRW|MXN|MYR|NGN"
    r"|NOK|NZD|PEN|PHP|PKR|PLN|RON|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD|VND|ZAR)"
)
_AFFIXES = re.compile(
    rf"(?P<bound>[<>]=?|[≤≥~≈])?\s*(?P<sign>[-+(]?)\s*{_CURRENCY}?\s*(?P<open>\(?)(?P<bare>.*?)"
    rf"(?P<close>[-+)]?)\s*(?:{_CURRENCY}|(?P<percent>%))?(?P<end>\)?)",
    re.DOTALL,
)
_BOUND_OFFSETS = {"<": -1e-9, ">": 1e-9}  # of the bound: enough to put <100 in a bin below 100
_FORMS = {
    point: re.compile(
        rf"[-+]?(?=\{point}?\d)(\d*|[1-9]\d{{0,2}}([{group}'’\s]\d{{2,3}})*[{group}'’\s]\d{{3}})"
        rf"(\{point}\d*)?([eE][-+]?\d{{1,4}})?"
    )
    for point, group in (".,", ",.")
}
_LONGEST = 400  # characters in a number


class Notation(NamedTuple):
    """A column's decimal mark, and whether the other mark is sure to group thousands."""

    point: str = "."
    sure: bool = False


class Ambiguous(Exception):
    """A number that has two readings."""


def parse_number(cell: str, notation: Notation) -> float | None:
    """The number in a stripped cell, or None if it holds something else."""
    bare, affixes = _split_affixes(cell)
    points = [point for point, form in _FORMS.items() if form.fullmatch(bare)]
    if not points:
        return None
    if _AMBIGUOUS.match(bare) and notation.point not in bare and not notation.sure:
        raise Ambiguous
    point = notation.point if notation.point in points else points[0]
    digits = re.sub(rf"[^-+\deE{point}]", "", bare).replace(",", ".")
    number = float(Decimal(digits) / 100 if affixes["percent"] else digits)
    offset = _BOUND_OFFSETS.get(affixes["bound"], 0)
    return number + offset * (abs(number) or 1) if offset else number


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks of those cells that can be read in only one way."""
    found = set()
    for cell in cells:
        if "," in cell or "." in cell:
            bare, _ = _split_affixes(cell.strip())
            points = [point for point, form in _FORMS.items() if form.fullmatch(bare)]
            if len(points) == 1:
                found.add(points[0])
    return found


def _split_affixes(cell: str) -> tuple[str, dict[str, str]]:
    """The signed digits, and what stood around them."""
    match = len(cell) <= _LONGEST and _AFFIXES.fullmatch(normalize("NFKC", cell).replace("−", "-"))
    if not match:
        return "", {}
    parts = match.groupdict("")
    # Accountants write a negative amount as (12) or 12-, and 12+ is 12 or more.
    around = parts["sign"] + parts["open"], parts["close"] + parts["end"]
    signs = {("(", ")"): "-", ("", "-"): "-", ("", "+"): "", ("-", ""): "-", ("+", ""): "+"}
    sign = signs.get(around, "" if around == ("", "") else "?")
    return sign + parts["bare"], parts
