"""How a CSV file was saved: its delimiter, its quoting and where its header is."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from likelier.errors import LikelierError
from likelier.runtime.plurals import counted
from likelier.tables.names import column_key

DELIMITERS = ",;\t|"
HEAD = 2**20  # characters in which to look for the header
HEAD_ROWS = 60  # rows in which to look for it
_OPEN = r' *+"((?:[^"]++|"")*+)'
_ENCLOSED, _UNCLOSED = re.compile(rf'{_OPEN}" *+'), re.compile(rf"{_OPEN}\Z")


class Dialect:
    """Splits text into rows and fields. Unlike the csv module, it says where they are.

    A quotation mark that encloses no field is just text, and so is every one unless `quoted`.
    """

    def __init__(self, delimiter: str, *, quoted: bool = True) -> None:
        self.delimiter, self.quoted = delimiter, quoted
        mark = re.escape(delimiter)
        enclosed, bare = rf' *+"(?:[^"]++|"")*+" *+(?=[{mark}\r\n]|\Z)', rf"[^{mark}\r\n]*+"
        field = rf"(?>{enclosed}|{bare})" if quoted else bare
        self._row = re.compile(rf"({field}(?:{mark}{field})*+)(?:\r\n?|\n|\Z)")
        self._field = re.compile(rf"({field}){mark}")
        self._well_quoted = re.compile(rf'(?:(?>{enclosed}|(?! *+"){bare})[{mark}\r\n]?)*+')
        closed = rf"(?>{enclosed}|(?!{_UNCLOSED.pattern}){bare})" if quoted else bare
        self._whole_row = re.compile(rf"{closed}(?:{mark}{closed})*+(?:\r\n?|\n)")
        self._regular = re.compile(rf'"(?<![^{mark}\n]")[^"]*+(?:""[^"]*+)*+"(?=[{mark}\r\n])')

    def rows(self, text: str, start: int = 0) -> Iterator[tuple[int, int, list[str]]]:
        """The start, end and raw fields of each row."""
        for row in self._row.finditer(text, start):
            if '"' in row[1]:
                yield row.start(), row.end(), self._field.findall(row[1] + self.delimiter)
            elif row[0]:
                yield row.start(), row.end(), row[1].split(self.delimiter)

    def whole_rows(self, text: str) -> tuple[int, int, int]:
        """Of the rows in some whole lines that no more text could change: how many there are, how
        many lines they have, and where they end."""
        bare = self._regular.sub("x", text) if self.quoted and '"' in text else text
        if not (self.quoted and '"' in bare) and bare.count("\r") == bare.count("\r\n"):
            return bare.count("\n"), text.count("\n"), len(text)
        rows = lines = at = 0
        while row := self._whole_row.match(text, at):
            rows, lines, at = rows + 1, lines + lines_in(row[0]), row.end()
        return rows, lines, at

    def value(self, field: str) -> str:
        """What a raw field stands for."""
        return _unquoted(field) if self.quoted and '"' in field else field

    def respell(self, field: str, value: str) -> str:
        """A raw field like `field` that stands for `value`."""
        if self.quoted and (enclosed := _ENCLOSED.fullmatch(field)):
            return field[: enclosed.start(1)] + value.replace('"', '""') + field[enclosed.end(1) :]
        return value

    def bad_quote(self, text: str) -> tuple[int, bool]:
        """Where the first quoted field that is not closed starts, and if more text could close it.

        If there is none, the place is the end of the text.
        """
        good = self.quoted and self._well_quoted.match(text)
        at = good.end() if good else len(text)
        return at, bool(_UNCLOSED.match(text, at))

    def misfit(self, cells: int, width: int) -> str:
        """The message about a row that has too many or too few cells."""
        return f"it has {counted(cells, 'cell')} but the header has {width}. " + (
            f"Put quotes around any cell that holds {self.delimiter!r}."
            if cells > width
            else "Complete the row, or remove it if it is a note."
        )


class Header(NamedTuple):
    """The row that names the columns."""

    dialect: Dialect
    names: tuple[str, ...]
    row: int  # as a spreadsheet would number it
    lines: int  # of text, up to its end
    end: int


def sniff(text: str, wanted: Collection[str], holder: str) -> Header:
    """The row most like a header, under any delimiter. `wanted` names tell it from a title."""
    found, start = [], int(text.startswith("\ufeff"))
    for delimiter in DELIMITERS:
        # Tab-separated files often leave quotes bare, and so do plain lines under one heading.
        dialect = (
            _as_quoted(delimiter, text[start:HEAD]) if delimiter == "\t" else Dialect(delimiter)
        )
        rows = list(islice(dialect.rows(text, start), HEAD_ROWS))
        values = [list(map(_unquoted, fields)) for *_, fields in rows]
        if best := find_header(values, wanted):
            merit, at = best
            found.append((merit, dialect, tuple(values[at]), at + 1, rows[at][1]))
    if not found:
        raise LikelierError(f"{holder} is empty.")
    _, dialect, names, row, end = max(found, key=lambda option: option[0])
    if len(names) == 1:
        dialect = _as_quoted(dialect.delimiter, text[start:HEAD])
    return Header(dialect, names, row, len(text[:end].encode(errors="replace").splitlines()), end)


def find_header(
    rows: list[list[str]], wanted: Collection[str]
) -> tuple[tuple[int, ...], int] | None:
    """The merit and index of the row most like a header, or None if every row is empty.

    It holds the most wanted names, and is the first that is as wide as the rows below it.
    """
    keys = {column_key(name) for name in wanted}
    filled = [(at, row, width) for at, row in enumerate(rows) if (width := filled_width(row))]
    merits = []
    for place, (at, row, width) in enumerate(filled):
        fits = [used <= width <= len(below) for _, below, used in filled[place + 1 :]]
        named = sum(bool(cell.strip()) for cell in row)
        # A last row is as wide as all those below it, which shows nothing.
        tabular = named > 1 and 2 * sum(fits) >= len(fits) and bool(fits or not place)
        matches = len(keys & {column_key(cell) for cell in row})
        merits.append(((matches, tabular, -at, named), at))
    return max(merits, default=None)


def lines_in(row: str) -> int:
    """How many lines a row ends. Beside a line feed, a lone carriage return ends none."""
    return row.count("\n") or row.count("\r")


def filled_width(row: Sequence[str]) -> int:
    """A row's length without the blank cells at its end."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def _as_quoted(delimiter: str, head: str) -> Dialect:
    at, unfinished = Dialect(delimiter).bad_quote(head)
    return Dialect(delimiter, quoted=at == len(head) or (unfinished and len(head) >= HEAD - 1))


def _unquoted(field: str) -> str:
    enclosed = _ENCLOSED.fullmatch(field)
    return enclosed[1].replace('""', '"') if enclosed else field
