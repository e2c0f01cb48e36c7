"""CSV and its kin. A CSV library would write its own quoting, so fields are spliced instead."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from likelier.documents.tables.cells import (
    BATCH,
    Cell,
    Fixer,
    Window,
    no_such_column,
    require_short,
)
from likelier.errors import LikelierError

DELIMITERS = ",;\t|"
HEADER_ROWS = 50  # titles and notes may stand above the header

_QUOTED = r'"(?:[^"]++|"")*+"'
_QUOTED_FIELD = re.compile(rf" *({_QUOTED}) *")


class Dialect:
    """Splits text into rows and fields. A quotation mark that encloses no field is just text."""

    def __init__(self, delimiter: str) -> None:
        self.delimiter = delimiter
        mark = re.escape(delimiter)
        field = rf"(?> *+{_QUOTED} *+(?=[{mark}\r\n]|\Z)|[^{mark}\r\n]*+)"
        self._row = re.compile(rf"({field}(?:{mark}{field})*+)(?:\r\n?|\n|\Z)")
        self._field = re.compile(rf"({field}){mark}")

    def rows(self, text: str, start: int) -> Iterator[tuple[int, int, list[str]]]:
        """The start, end and raw fields of each row."""
        for row in self._row.finditer(text, start):
            if '"' in row[1]:
                yield row.start(), row.end(), self._field.findall(row[1] + self.delimiter)
            elif row[0]:
                yield row.start(), row.end(), row[1].split(self.delimiter)


class Header(NamedTuple):
    """The row that names the columns."""

    dialect: Dialect
    end: int
    names: list[str]


def fix_delimited(chunks: Iterator[str], columns: Sequence[str], fixer: Fixer) -> Iterator[str]:
    """The table's text, in pieces, with `columns` fixed."""
    window = Window(chunks)
    dialect, start, names = _find_header(window.text, columns[0])
    require_short(start, 1)
    places = sorted({_place(column, names) for column in columns})
    line = 1 + _count_lines(window.text[:start])
    while window.text:
        cells, rows, done = [], 0, start
        for begin, done, fields in dialect.rows(window.text, start):
            require_short(done - begin, line)
            if any(field.strip() for field in fields[len(names) :]):
                raise LikelierError(
                    f"Line {line} has {len(fields)} fields and the header has {len(names)}, so its "
                    f"columns are unclear. Quote each value that holds {dialect.delimiter!r}."
                )
            # Tables that were joined end to end repeat their header.
            if _value(fields[0]) != names[0] or list(map(_value, fields)) != names:
                for place in places:
                    if place < len(fields):
                        offset = begin + sum(map(len, fields[:place])) + place
                        cells.append(_cell(line, names[place], fields[place], offset))
            line += _count_lines(window.text[begin:done])
            rows += 1
            if done >= BATCH:
                break
        yield fixer.splice(window.text[:done], cells, rows)
        window.advance(done)
        start = 0


def _find_header(text: str, column: str) -> Header:
    """The first row that holds the name, under the delimiter that gives it the most fields."""
    candidates = []
    for dialect in map(Dialect, DELIMITERS):
        rows = dialect.rows(text, int(text.startswith("\ufeff")))
        for _, (_, end, fields) in zip(range(HEADER_ROWS), rows, strict=False):
            candidates.append(Header(dialect, end, list(map(_value, fields))))
    holding = [header for header in candidates if _folded(column) in map(_folded, header.names)]
    if not holding:
        # A title has one field.
        likeliest = min(
            candidates, key=lambda h: (sum(map(bool, h.names)) < 2, h.end, -len(h.names))
        )
        raise no_such_column(column, likeliest.names)
    return min(holding, key=lambda header: (header.end, -len(header.names)))


def _place(column: str, names: list[str]) -> int:
    places = [place for place, name in enumerate(names) if name == column] or [
        place for place, name in enumerate(names) if _folded(name) == _folded(column)
    ]
    if not places:
        raise no_such_column(column, names)
    if len(places) > 1:
        raise LikelierError(f"{len(places)} columns are named {column!r}. Rename all but one.")
    return places[0]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _value(field: str) -> str:
    quoted = _QUOTED_FIELD.fullmatch(field)
    return quoted[1][1:-1].replace('""', '"') if quoted else field


def _cell(line: int, column: str, field: str, offset: int) -> Cell:
    if quoted := _QUOTED_FIELD.fullmatch(field):
        start, end = quoted.span(1)
        return Cell(line, column, _value(field), offset + start, offset + end, _quote)
    return Cell(line, column, field, offset, offset + len(field), str)


def _quote(value: str) -> str:
    return '"' + value.replace('"', '""') + '"'


def _count_lines(text: str) -> int:
    return text.count("\n") or text.count("\r")
