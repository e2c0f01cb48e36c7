"""What a workbook's formulas can see and do, judged without evaluating them.

Whatever is not known to be harmless counts as able to match text, in whole or in part.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from likelier.tables.rewrite.xlsx.cells import column_number

EVERY_COLUMN = -1  # sets of columns are bit masks

_NEVER_COMPARE = """SUM AVERAGE MIN MAX MEDIAN COUNT COUNTA COUNTBLANK SUBTOTAL PRODUCT ROUND
    ROUNDUP ROUNDDOWN ABS INT MOD LEN ROW ROWS COLUMN COLUMNS TODAY DATE YEAR MONTH DAY UPPER LOWER
    PROPER INDEX IF IFS IFERROR IFNA AND OR NOT ISNA ISERROR ISBLANK ISNUMBER ISTEXT SUMPRODUCT"""
_LOOKUPS = "VLOOKUP HLOOKUP XLOOKUP LOOKUP MATCH XMATCH"
_COMPARE_WHOLE = "COUNTIF COUNTIFS SUMIF SUMIFS AVERAGEIF AVERAGEIFS MAXIFS MINIFS EXACT SWITCH"
NEVER_COMPARE, LOOKUPS = set(_NEVER_COMPARE.split()), set(_LOOKUPS.split())
NEVER_SPLIT = NEVER_COMPARE | LOOKUPS | set(_COMPARE_WHOLE.split())
COMPUTED_REFERENCES = {"INDIRECT", "OFFSET"}

_TOKEN = re.compile(
    r""" "(?P<string>(?:[^"]|"")*+)"
    | (?P<brackets>\[(?:'.|[^\[\]'])*+\])
    | (?:(?P<sheet>'(?:[^']|'')++'|[\w.]++(?::[\w.]++)?)!)?
      (?: (?P<first>\$?[A-Z]{1,3})(?:\$?\d++)?:(?P<last>\$?[A-Z]{1,3})(?:\$?\d++)?(?![\w.(!])
        | (?P<cell>\$?[A-Z]{1,3})\$?\d++(?![\w.(!\[])
        | (?P<rows>\$?\d++:\$?\d++)
        | (?P<name>[\w.\\]++)(?P<call>\()? )
    | (?P<operator>[=<>&:])""",
    re.VERBOSE | re.IGNORECASE,
)


class Formulas:
    """A summary of the formulas in cells, names, validations and conditional formats."""

    def __init__(self, sheets: Iterable[str], tables: Mapping[str, str]) -> None:
        """`tables` gives the sheet of each Excel table, by its name."""
        self._sheets = {sheet.casefold(): sheet for sheet in sheets}
        self._tables = {name.casefold(): sheet for name, sheet in tables.items()}
        self.read: dict[str, int] = defaultdict(int)  # the columns that are referred to, by sheet
        self.ranges: dict[str, int] = defaultdict(int)  # those referred to beyond a single cell
        self.compare = False  # text may be compared with other text
        self.split = False  # text may be searched, cut or joined first
        self.look_up = False  # the first of several equal cells may be chosen
        self.use_regex = False

    def add(self, formula: str, home: str | None, spread: int = 0) -> list[str]:
        """Take in a formula of the sheet `home`, or of a name. Returns its string literals."""
        strings = []
        for token in _TOKEN.finditer(formula):
            kind = token.lastgroup
            if kind == "string":
                strings.append(token[kind].replace('""', '"'))
            elif kind == "call":
                self._call(token["name"].upper().rpartition(".")[2])
            elif kind == "operator":
                self.compare |= token[0] in "=<>"
                self.split |= token[0] == "&"
                if token[0] == ":":  # a range whose end is computed
                    self._refer(None, EVERY_COLUMN)
            elif kind == "name":
                if sheet := self._tables.get(token[kind].casefold()):
                    self._refer(sheet, EVERY_COLUMN)
            elif kind == "brackets":
                if home in self._tables.values():  # a column of the table that holds the formula
                    self._refer(home, EVERY_COLUMN)
            else:
                self._reference(token, home, spread)
        return strings

    def read_everything(self) -> None:
        self._refer(None, EVERY_COLUMN)

    def _call(self, function: str) -> None:
        self.compare |= function not in NEVER_COMPARE
        self.split |= function not in NEVER_SPLIT
        self.look_up |= function in LOOKUPS
        self.use_regex |= function.startswith("REGEX")
        if function in COMPUTED_REFERENCES:
            self.read_everything()

    def _reference(self, token: re.Match[str], home: str | None, spread: int) -> None:
        sheet = home
        if named := token["sheet"]:  # a span of sheets is not found, and so means all of them
            sheet = self._sheets.get(named.strip("'").replace("''", "'").casefold())
        first, last = token["first"] or token["cell"], token["last"] or token["cell"]
        is_relative = first and not (first[0] == last[0] == "$")
        # A name's relative reference moves with the cell that uses it.
        if not first or (is_relative and home is None):
            columns = EVERY_COLUMN
        else:
            low, high = sorted((column_number(first), column_number(last)))
            columns = (2 << (high + (spread if is_relative else 0))) - (1 << low)
        self._refer(sheet, columns, is_range=not token["cell"])

    def _refer(self, sheet: str | None, columns: int, *, is_range: bool = True) -> None:
        for each in [sheet] if sheet else self._sheets.values():
            self.read[each] |= columns
            self.ranges[each] |= columns if is_range else 0
