"""CSV and TSV files, a block at a time.

Polars parses a block once it is known to be regular. Any other block goes to the csv module,
which is slower but can say which row is at fault.
"""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from likelier.errors import LikelierError
from likelier.io.tables.batches import Origin, RowBatch, batch_bytes
from likelier.io.tables.dialect import HEAD, Dialect, filled_width
from likelier.io.tables.names import column_key
from likelier.io.tables.notation import Notation, decimal_marks

QUOTE, NEWLINE, RETURN = b'"\n\r'
LINE_END = re.compile(rb"\r\n?|\n")
NOTATION_ROWS = 1_000  # in which to look for decimal marks
LINES_IN_A_CELL = 1_000  # how far to look for a closing quote before taking the slow way
Read = Callable[[int], bytes]


@contextmanager
def utf8_blocks(path: Path, encoding: str) -> Iterator[Read]:
    """A function that reads about so many bytes and the rest of the line, as UTF-8.

    Bytes that the encoding lacks stay invalid, so that the parser can name their row.
    """
    if encoding in ("utf-8", "utf-8-sig"):
        with path.open("rb") as file:
            yield lambda size: file.read(size) + file.readline()
        return
    with path.open(encoding=encoding, errors="surrogateescape", newline="") as text:
        try:
            yield lambda size: (text.read(size) + text.readline()).encode(errors="surrogatepass")
        except UnicodeError as error:
            raise LikelierError(f"{path} {wrong_encoding(encoding)}") from error


def wrong_encoding(encoding: str) -> str:
    """The end of a message about bytes that cannot be decoded."""
    return f"is not {encoding} text. Name its encoding with --encoding, or save it as UTF-8."


@dataclass(frozen=True)
class Delimited:
    """A delimited text file. Rows are numbered as a spreadsheet would show them."""

    path: Path
    name: str
    columns: tuple[str, ...]
    dialect: Dialect
    decimal: str | None = None

    @property
    def header(self) -> tuple[str, ...]:
        return self.dialect.header

    def batches(self) -> Iterator[RowBatch]:
        row, origin = self.dialect.header_row + 1, None
        size, whole = batch_bytes(len(self.columns)), max(self.path.stat().st_size, 1)
        with utf8_blocks(self.path, self.dialect.encoding) as read:
            parts = LINE_END.split(read(max(size, HEAD)), self.dialect.header_lines)
            block = b"".join(parts[self.dialect.header_lines :]) or read(size)
            while block:
                block = _to_closing_quote(block, read)
                frame = self._parse_regular(block)
                if frame is None:
                    frame = self._parse_any(block, read, row)
                origin = origin or Origin(self.name, self.columns, self._notations(frame))
                rows = np.arange(row, row + len(frame))
                yield without_empty_rows(RowBatch(frame, rows, origin, len(block) / whole))
                row += len(frame)
                block = read(size)

    def _parse_regular(self, block: bytes) -> pl.DataFrame | None:
        dialect, width = self.dialect, len(self.columns)
        block += b"" if block.endswith(b"\n") else b"\n"
        if width == 1 or dialect.padded or not _is_regular(block, dialect, width):
            return None
        # A header of our own keeps Polars from taking the first bytes for a compression mark.
        header = dialect.delimiter.join(map(str, range(width))).encode() + b"\n"
        with suppress(pl.exceptions.PolarsError):
            return pl.read_csv(
                header + block,
                separator=dialect.delimiter,
                quote_char='"' if dialect.quoted else None,
                infer_schema=False,
            ).rename({str(at): name for at, name in enumerate(self.columns)})
        return None

    def _parse_any(self, block: bytes, read: Read, first_row: int) -> pl.DataFrame:
        waiting = deque(block.splitlines(keepends=True))

        def lines() -> Iterator[str]:
            while waiting:
                yield waiting.popleft().decode()
                if not waiting:  # and yet the reader wants more: a cell runs past the block
                    waiting.extend(read(0).splitlines(keepends=True))

        rows: list[list[str | None]] = []
        try:
            for cells in self.dialect.reader(lines()):
                rows.append(self._fitted(cells))
                if not waiting:
                    break
        except (UnicodeDecodeError, csv.Error, LikelierError) as error:
            fault = str(error)
            if isinstance(error, UnicodeDecodeError):
                fault = f"this {wrong_encoding(self.dialect.encoding)}"
            elif isinstance(error, csv.Error):
                fault = f'a quoted cell is not closed properly ({error}). Write " inside one as "".'
            raise LikelierError(f"{self.name}, row {first_row + len(rows)}: {fault}") from error
        return pl.DataFrame(rows, dict.fromkeys(self.columns, pl.String), orient="row")

    def _fitted(self, cells: list[str]) -> list[str | None]:
        """A row's cells, one for each column."""
        width = len(self.columns)
        if width == 1:  # no delimiter can have been meant, and only a blank line is an empty row
            return [self.dialect.delimiter.join(cells) if cells else None]
        if not (used := filled_width(cells)):
            return [None] * width
        if used > width or len(cells) < filled_width(self.header):
            raise LikelierError(
                f"it has {len(cells)} cell{'s' * (len(cells) > 1)} but the header has {width}. "
                + (
                    f"Put quotes around any cell that holds {self.dialect.delimiter!r}."
                    if len(cells) > width
                    else "Complete the row, or remove it if it is a note."
                )
            )
        return [cell or None for cell in cells[:width]] + [None] * (width - len(cells))

    def _notations(self, frame: pl.DataFrame) -> dict[str, Notation]:
        """Each column's own numbers decide, then the other columns', then the delimiter."""
        if self.decimal:
            return dict.fromkeys(self.columns, Notation(self.decimal, sure=True))
        marks = {
            cells.name: decimal_marks(set(cells.drop_nulls().head(NOTATION_ROWS).to_list()))
            for cells in frame
        }
        shared = set().union(*marks.values())
        delimiter = self.dialect.delimiter
        usual = Notation("," if delimiter == ";" else ".", sure=delimiter == "," and not shared)
        return {
            name: Notation(min(seen), sure=True) if len(seen := own or shared) == 1 else usual
            for name, own in marks.items()
        }


def without_empty_rows(batch: RowBatch) -> RowBatch:
    """Leave out and count the empty rows, and refuse a header that is repeated below."""
    frame = batch.frame
    first = frame.to_series()
    if frame.width == 1:
        empty = first.is_null().to_numpy()
    else:
        empty = np.ones(len(frame), dtype=bool)
        for cells in frame:
            empty &= (cells.str.strip_chars() == "").fill_null(True).to_numpy()
            if not empty.any():
                break
        for at in (frame.to_series(1) == frame.columns[1]).arg_true().head(100):
            pairs = zip(frame.row(at), frame.columns, strict=True)
            if all(column_key(cell or "") == column_key(name) for cell, name in pairs):
                raise LikelierError(f"{batch.place(at)}: the header is repeated. Remove it.")
    kept = batch.where(~empty)
    return RowBatch(kept.frame, kept.rows, batch.origin, batch.share, int(empty.sum()))


def _to_closing_quote(block: bytes, read: Read) -> bytes:
    lines, quotes = [block], np.count_nonzero(np.frombuffer(block, np.uint8) == QUOTE)
    while quotes % 2 and len(lines) < LINES_IN_A_CELL and (line := read(0)):
        lines.append(line)
        quotes += line.count(QUOTE)
    return b"".join(lines)


def _is_regular(block: bytes, dialect: Dialect, width: int) -> bool:
    """Whether every row has `width` cells, quotes are as in RFC 4180, and no CR is bare."""
    data, delimiter = np.frombuffer(block, dtype=np.uint8), ord(dialect.delimiter)
    if b"\r" in block and (data[np.flatnonzero(data == RETURN) + 1] != NEWLINE).any():
        return False
    breaks = np.flatnonzero((data == delimiter) | (data == NEWLINE))
    if dialect.quoted:
        quotes = np.flatnonzero(data == QUOTE)
        beside = np.concatenate([data[quotes[::2] - 1], data[quotes[1::2] + 1]])
        if len(quotes) % 2 or not np.isin(beside, [delimiter, QUOTE, NEWLINE, RETURN]).all():
            return False
        breaks = breaks[np.searchsorted(quotes, breaks) % 2 == 0]
    ends = np.flatnonzero(data[breaks] == NEWLINE)
    return bool(np.array_equal(ends, np.arange(width - 1, len(breaks), width)))
