"""CSV and its kin. A CSV library would write its own quoting, so fields are spliced instead."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from likelier.checker.tables.cells import (
    BATCH,
    Cell,
    Fixer,
    Window,
    no_such_column,
    require_short,
)
from likelier.errors import LikelierError
from likelier.io.tables.dialect import DELIMITERS, HEAD_ROWS, find_header
from likelier.io.tables.names import column_key

_QUOTED = r'"(?:[^"]++|"")*+"'
_QUOTED_FIELD = re.compile(rf" *({_QUOTED}) *")


class Splitter:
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

    splitter: Splitter
    end: int
    names: list[str]


def fix_delimited(chunks: Iterator[str], columns: Sequence[str], fixer: Fixer) -> Iterator[str]:
    """The table's text, in pieces, with `columns` fixed."""
    window = Window(chunks)
    splitter, start, names = _find_header(window.text, columns)
    require_short(start, 1)
    places = sorted({_place(column, names) for column in columns})
    line = 1 + _count_lines(window.text[:start])
    while window.text:
        cells, rows, done = [], 0, start
        for begin, done, fields in splitter.rows(window.text, start):
            require_short(done - begin, line)
            if any(field.strip() for field in fields[len(names) :]):
                raise LikelierError(
                    f"Line {line} has {len(fields)} fields and the header has {len(names)}, so its "
                    f"columns are unclear. Quote each value that holds {splitter.delimiter!r}."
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


def _find_header(text: str, columns: Sequence[str]) -> Header:
    """The row most like a header, under any delimiter."""
    found = []
    for splitter in map(Splitter, DELIMITERS):
        rows = list(islice(splitter.rows(text, int(text.startswith("\ufeff"))), HEAD_ROWS))
        values = [list(map(_value, fields)) for *_, fields in rows]
        if best := find_header(values, columns):
            merit, at = best
            found.append((merit, Header(splitter, rows[at][1], values[at])))
    if not found:
        raise LikelierError("The table is empty.")
    return max(found, key=lambda pair: pair[0])[1]


def _place(column: str, names: list[str]) -> int:
    places = [place for place, name in enumerate(names) if name == column] or [
        place for place, name in enumerate(names) if column_key(name) == column_key(column)
    ]
    if not places:
        raise no_such_column(column, names)
    if len(places) > 1:
        raise LikelierError(f"{len(places)} columns are named {column!r}. Rename all but one.")
    return places[0]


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
