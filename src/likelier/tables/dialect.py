"""Splitting CSV into rows and fields, given its delimiter and its quoting."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from likelier.runtime.plurals import counted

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
        self._any_field = field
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

    def splitter(self, indices: Sequence[int], width: int) -> re.Pattern[str]:
        """Splits a row into what precedes each field at these sorted indices and that field, then
        the rest of its `width` fields, and then any more with the line's end.

        A short row's missing fields are empty.
        """
        mark, field = re.escape(self.delimiter), self._any_field
        if width == 1:  # no delimiter can have been meant
            field = rf"{field}(?:{mark}{field})*+"
        skips = [b - a for a, b in pairwise([0, *indices])]
        picks = "".join(rf"((?:{field}{mark}?+){{{skip}}}+)({field})" for skip in skips)
        rest = rf"((?:{mark}{field}){{0,{width - 1 - indices[-1]}}}+)"
        return re.compile(rf"(?!\Z){picks}{rest}((?:{mark}{field})*+(?:\r\n?|\n|\Z))")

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

    def values(self, fields: list[str]) -> list[str]:
        """What raw fields stand for."""
        if not self.quoted:
            return fields
        return [
            field
            if '"' not in field
            else field[1:-1]
            if field[0] == field[-1] == '"' and field.count('"') == 2
            else unquoted(field)
            for field in fields
        ]

    def respell(self, field: str, value: str) -> str | None:
        """A raw field like `field` that stands for `value`, if there is any."""
        escaped = value.replace('"', '""')
        if self.quoted and (enclosed := _ENCLOSED.fullmatch(field)):
            return field[: enclosed.start(1)] + escaped + field[enclosed.end(1) :]
        opens = self.quoted and value.lstrip(" ")[:1] == '"' != field.lstrip(" ")[:1]
        if opens or any(mark in value and mark not in field for mark in self.delimiter + "\r\n"):
            return f'"{escaped}"' if self.quoted else None
        return value

    def bad_quote(self, text: str) -> tuple[int, bool]:
        """Where the first quoted field that is not closed starts, and if more text could close it.

        If there is none, the offset is the end of the text.
        """
        good = self.quoted and self._well_quoted.match(text)
        at = good.end() if good else len(text)
        return at, bool(_UNCLOSED.match(text, at))

    def width_error(self, cells: int, width: int) -> str:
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


def lines_in(row: str) -> int:
    """How many lines a row ends. Beside a line feed, a lone carriage return ends none."""
    return row.count("\n") or row.count("\r")


def filled_width(row: Sequence[str]) -> int:
    """A row's length without the blank cells at its end."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def unquoted(field: str) -> str:
    """A field without the quotes that enclose it, if any do."""
    enclosed = _ENCLOSED.fullmatch(field)
    return enclosed[1].replace('""', '"') if enclosed else field
