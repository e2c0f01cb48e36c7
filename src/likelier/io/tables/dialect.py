"""How a CSV file was saved: its encoding, its delimiter and where its header is."""

import csv
import io
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from likelier.errors import LikelierError
from likelier.io.decoding import CHUNK_BYTES, detect_encoding, encoding_name, sample
from likelier.io.files import StrPath
from likelier.io.tables.names import column_key

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = ",;\t|"
HEAD = 2**20  # characters in which to look for the header
HEAD_ROWS = 60  # rows in which to look for it
MAX_CELL = 2**27  # characters; the csv module's own limit is less than a long document


@dataclass(frozen=True)
class Dialect:
    """All that is needed to read a delimited file."""

    encoding: str
    delimiter: str
    header: tuple[str, ...] = ()  # as written
    header_row: int = 1  # as a spreadsheet would number it
    header_lines: int = 1  # lines of text up to the end of the header
    quoted: bool = True  # False where a quotation mark is an ordinary character
    padded: bool = False  # True where spaces stand between delimiters and opening quotes

    def reader(self, lines: Iterable[str], *, strict: bool = True) -> "Reader":
        """A `csv.reader` of lines that keep their line endings."""
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=strict,
        )


def sniff(path: StrPath, wanted: Collection[str] = (), encoding: str | None = None) -> Dialect:
    """Work out a file's dialect. The names of `wanted` columns tell the header from a title."""
    encoding = file_encoding(path, encoding)
    try:
        with Path(path).open(encoding=encoding, errors="replace", newline="") as file:
            head = file.read(HEAD).removeprefix("\ufeff")
    except UnicodeError as error:
        raise LikelierError(f"{path} is not {encoding} text: {error}.") from error
    found = []
    for delimiter in DELIMITERS:
        dialect = _with_quoting(Dialect(encoding, delimiter), head)
        reader = dialect.reader(io.StringIO(head, newline=""), strict=False)
        rows = [(row, reader.line_num) for row in islice(reader, HEAD_ROWS)]
        if best := find_header([row for row, _ in rows], wanted):
            merit, at = best
            header, lines = rows[at]
            dialect = replace(dialect, header=tuple(header), header_row=at + 1, header_lines=lines)
            found.append((merit, dialect))
    if not found:
        raise LikelierError(f"{path} is empty.")
    dialect = max(found, key=lambda pair: pair[0])[1]
    if len(dialect.header) == 1 and not _parses(dialect, head):
        return replace(dialect, quoted=False)  # a header above plain lines of text
    return dialect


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


def filled_width(row: Sequence[str]) -> int:
    """A row's length without the blank cells at its end."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def file_encoding(path: StrPath, given: str | None = None) -> str:
    """The encoding of a text file: the one `given`, once checked, or else the one detected."""
    if given:
        return encoding_name(given)
    with Path(path).open("rb") as file:
        found = detect_encoding(sample(file.read(CHUNK_BYTES), file))
    if found is None:
        raise LikelierError(f"{path} is not text. If it is compressed, unpack it first.")
    return found


def _with_quoting(dialect: Dialect, head: str) -> Dialect:
    """Tab-separated files often leave quotes bare, and typed ones put a space before them."""
    if dialect.delimiter == "\t":
        return replace(dialect, quoted=_parses(dialect, head))
    if f'{dialect.delimiter} "' not in head:
        return dialect
    padded = replace(dialect, padded=True)
    return min(dialect, padded, key=lambda option: _raggedness(option, head))


def _raggedness(dialect: Dialect, head: str) -> tuple[int, int]:
    """How many widths the rows have, and how many cells still begin with a space and a quote."""
    rows = list(islice(dialect.reader(io.StringIO(head, newline=""), strict=False), 20 * HEAD_ROWS))
    return len(set(map(len, rows))), sum(cell.startswith(' "') for row in rows for cell in row)


def _parses(dialect: Dialect, head: str) -> bool:
    lines = io.StringIO(head, newline="")
    try:
        for _ in dialect.reader(lines):
            pass
    except csv.Error:
        return len(head) >= HEAD - 1 and not lines.read(1)  # the head may end inside a cell
    return True
