"""CSV and TSV files, a batch at a time.

Polars parses a batch once it is known to be regular. Any other batch is split row by row,
which is slower but can say which row is at fault.
"""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from likelier.errors import LikelierError
from likelier.io.blocks import WHOLE, Block
from likelier.tables.detect import HEAD, wrong_encoding
from likelier.tables.dialect import Dialect, Header, filled_width
from likelier.tables.names import column_key
from likelier.tables.read.batches import Origin, RowBatch, batch_bytes
from likelier.tables.read.notation import Notation, decimal_marks
from likelier.tables.row_blocks import row_blocks

QUOTE, NEWLINE, RETURN = b'"\n\r'
LINE_END = re.compile(rb"\r\n?|\n")
INVALID = re.compile("[\ud800-\udfff]|\\Z")  # the first byte that was not decoded, or the end
NOTATION_ROWS = 1_000  # in which to look for decimal marks
LONGEST_CELL = 2**29  # bytes in which to look for a closing quote
Read = Callable[[int], bytes]


@contextmanager
def utf8_reader(path: Path, encoding: str, block: Block = WHOLE) -> Iterator[Read]:
    """A function that reads about so many bytes and the rest of the line, as UTF-8.

    Bytes that the encoding lacks stay invalid, so that the parser can name their row.
    """
    if encoding == "utf-8":
        with block.open(path) as file:
            yield lambda size: file.read(size) + file.readline()
        return
    with io.TextIOWrapper(block.open(path), encoding, "surrogateescape", newline="") as text:
        try:
            yield lambda size: (text.read(size) + text.readline()).encode(errors="surrogatepass")
        except UnicodeError as error:
            raise LikelierError(f"{path} {wrong_encoding(encoding)}") from error


@dataclass(frozen=True)
class Delimited:
    """A delimited text file. Rows are numbered as a spreadsheet would show them."""

    path: Path
    name: str
    columns: tuple[str, ...]
    encoding: str
    header_row: Header
    decimal: str | None = None
    block: Block = WHOLE
    origin: Origin | None = None  # the file's first rows decide it

    @property
    def header(self) -> tuple[str, ...]:
        return self.header_row.names

    def parts(self) -> list["Delimited"]:
        """Tables that have these rows between them."""
        origin = next((batch.origin for batch in self.batches()), None)
        blocks = row_blocks(self.path, self.encoding, self.header_row)
        return [replace(self, block=block, origin=origin) for block in blocks]

    def batches(self) -> Iterator[RowBatch]:
        row, origin = (self.block.rows or self.header_row.row) + 1, self.origin
        size, whole = batch_bytes(len(self.columns)), max(self.path.stat().st_size, 1)
        with utf8_reader(self.path, self.encoding, self.block) as read:
            above = 0 if self.block.start else self.header_row.lines
            rest = b"".join(LINE_END.split(read(HEAD), above)[above:]) if above else b""
            # A batch may end inside a quoted cell. That row then starts the next one.
            while raw := rest + (more := read(max(size - len(rest), len(rest), 1))):
                raw += b"" if raw.endswith((b"\n", b"\r")) else b"\n"
                last = not more or len(rest) > LONGEST_CELL
                frame, rest = self._parse_regular(raw) or self._parse_any(raw, row, last)
                if len(frame):
                    origin = origin or Origin(self.name, self.columns, self._notations(frame))
                    rows, share = np.arange(row, row + len(frame)), (len(raw) - len(rest)) / whole
                    yield without_empty_rows(RowBatch(frame, rows, origin, share))
                    row += len(frame)

    def _parse_regular(self, raw: bytes) -> tuple[pl.DataFrame, bytes] | None:
        dialect, width = self.header_row.dialect, len(self.columns)
        if width == 1 or not (length := _regular_length(raw, dialect, width)):
            return None
        # A header of our own keeps Polars from taking the first bytes for a compression mark.
        header = dialect.delimiter.join(map(str, range(width))).encode() + b"\n"
        with suppress(pl.exceptions.PolarsError):
            frame = pl.read_csv(
                header + raw[:length],
                separator=dialect.delimiter,
                quote_char='"' if dialect.quoted else None,
                infer_schema=False,
            )
            frame.columns = list(self.columns)
            return frame, raw[length:]
        return None

    def _parse_any(self, raw: bytes, first: int, last: bool) -> tuple[pl.DataFrame, bytes]:
        text, rest = raw.decode(errors="surrogateescape"), ""
        invalid = next(INVALID.finditer(text)).start()
        unclosed, unfinished = self.header_row.dialect.bad_quote(text)
        rows: list[list[str | None]] = []
        try:
            for start, end, fields in self.header_row.dialect.rows(text):
                if end > unclosed and unfinished and not last:
                    rest = text[start:]
                    break
                if end > invalid:
                    raise LikelierError(f"this {wrong_encoding(self.encoding)}")
                if end > unclosed:
                    raise LikelierError('a quoted cell is not closed. Write " inside one as "".')
                rows.append(self._row_cells(fields))
        except LikelierError as error:
            raise LikelierError(f"{self.name}, row {first + len(rows)}: {error}") from error
        frame = pl.DataFrame(rows, dict.fromkeys(self.columns, pl.String), orient="row")
        return frame, rest.encode(errors="surrogateescape")

    def _row_cells(self, fields: list[str]) -> list[str | None]:
        """A row's cells, one for each column."""
        dialect, width = self.header_row.dialect, len(self.columns)
        cells = dialect.values(fields)
        if width == 1:  # no delimiter can have been meant, and only a blank line is an empty row
            return [dialect.delimiter.join(cells) if fields != [""] else None]
        used = len(cells) != width and filled_width(cells)
        if used > width or (used and len(cells) < filled_width(self.header)):
            raise LikelierError(dialect.width_error(len(cells), width))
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
        delimiter = self.header_row.dialect.delimiter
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
                raise LikelierError(f"{batch.location(at)}: the header is repeated. Remove it.")
    return replace(batch.where(~empty), empty=int(empty.sum()))


def _regular_length(raw: bytes, dialect: Dialect, width: int) -> int:
    """The length of the whole rows, if each has `width` cells and all is as in RFC 4180, or 0."""
    data, delimiter = np.frombuffer(raw, dtype=np.uint8), ord(dialect.delimiter)
    if b"\r" in raw and raw.count(b"\r") != raw.count(b"\r\n"):
        return 0
    breaks = np.flatnonzero((data == delimiter) | (data == NEWLINE))
    if dialect.quoted:
        quotes = np.flatnonzero(data == QUOTE)
        beside = np.concatenate([data[quotes[::2] - 1], data[quotes[1::2] + 1]])
        if not np.isin(beside, [delimiter, QUOTE, NEWLINE, RETURN]).all():
            return 0
        breaks = breaks[np.searchsorted(quotes, breaks) % 2 == 0]
    ends = np.flatnonzero(data[breaks] == NEWLINE)
    regular = len(ends) and np.array_equal(ends, np.arange(len(ends)) * width + width - 1)
    return int(breaks[ends[-1]]) + 1 if regular else 0
