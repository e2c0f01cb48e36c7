"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, $12, 5%."""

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
_DRESSING = re.compile(r"^([-+]?)[$€£¥]?\s*(.*?)\s*[$€£¥%]?$", re.DOTALL)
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
    bare = _undressed(cell)
    points = [point for point, form in _FORMS.items() if form.fullmatch(bare)]
    if not points:
        return None
    if _AMBIGUOUS.match(bare) and notation.point not in bare and not notation.sure:
        raise Ambiguous
    point = notation.point if notation.point in points else points[0]
    digits = re.sub(rf"[^-+\deE{point}]", "", bare).replace(",", ".")
    return float(Decimal(digits) / 100 if cell.endswith("%") else digits)


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks of those cells that can be read in only one way."""
    found = set()
    for cell in cells:
        if "," in cell or "." in cell:
            bare = _undressed(cell.strip())
            points = [point for point, form in _FORMS.items() if form.fullmatch(bare)]
            if len(points) == 1:
                found.add(points[0])
    return found


def _undressed(cell: str) -> str:
    match = len(cell) <= _LONGEST and _DRESSING.match(normalize("NFKC", cell).replace("−", "-"))
    return match[1] + match[2] if match else ""
