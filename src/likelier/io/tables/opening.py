"""Opening a file as a table: CSV, TSV, JSON Lines, Parquet or xlsx."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import polars as pl
from polars.exceptions import PanicException, PolarsError

from likelier.errors import LikelierError
from likelier.io.decoding import CHUNK_BYTES, detect_encoding, encoding_name, sample
from likelier.io.tables.batches import (
    BATCH_BYTES,
    Origin,
    RowBatch,
    as_string,
    batch_bytes,
    frame_batches,
)
from likelier.io.tables.delimited_batches import (
    Delimited,
    utf8_blocks,
    without_empty_rows,
    wrong_encoding,
)
from likelier.io.tables.dialect import HEAD, HEAD_ROWS, find_header, sniff
from likelier.io.tables.json_lines import is_json_lines, load_object
from likelier.io.tables.names import column_key, tidy_names

PARQUET_ROWS = 100_000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAY_ZERO = datetime(1899, 12, 31)  # from which fastexcel counts a time that has no date
_LONGEST_HOURS = 59 * 24  # later moments are dates: Excel's own calendar is wrong until then
TableFile: TypeAlias = "Delimited | JsonLines | Parquet | Sheet"  # each has its `header` as written


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about files, where it cannot be worked out."""

    encoding: str | None = None
    decimal: str | None = None
    sheet: str | None = None


def open_table(path: Path, name: str, wanted: Collection[str], reading: ReadOptions) -> TableFile:
    """Open a file, which messages call `name`. Its header is the row with the `wanted` columns."""
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        start = file.read(CHUNK_BYTES)
        if start.startswith(b"PAR1") or suffix == ".parquet":
            return Parquet(path, name)
        if start.startswith((_ZIP, _OLD_EXCEL)) or suffix == ".xlsx":
            return Sheet(path, name, wanted, reading.sheet)
        given = reading.encoding
        encoding = encoding_name(given) if given else detect_encoding(sample(start, file))
    if encoding is None:
        raise LikelierError(f"{name} is not text. If it is compressed, unpack it first.")
    with utf8_blocks(path, encoding) as read:
        head = read(HEAD).decode(errors="replace")
    if is_json_lines(head, name) or suffix in (".jsonl", ".ndjson", ".json"):
        return JsonLines(path, name, encoding)
    top = sniff(head, wanted, name)
    return Delimited(path, name, tidy_names(top.names, name), encoding, top, reading.decimal)


class Parquet:
    """A Parquet file, read a slice at a time."""

    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        with _reading(name, "Parquet"):
            self.header = tuple(self._scan().collect_schema().names())
        self.columns = tidy_names(self.header, name)

    def batches(self) -> Iterator[RowBatch]:
        origin = Origin(self.name, self.columns)
        with _reading(self.name, "Parquet"):
            length = self._scan().select(pl.len()).collect().item()
        for start in range(0, length, PARQUET_ROWS):
            with _reading(self.name, "Parquet"):
                frame = self._scan().slice(start, PARQUET_ROWS).collect()
            if len(frame) != min(PARQUET_ROWS, length - start):
                raise LikelierError(f"{self.name} is damaged: it lacks some of its rows.")
            frame.columns = list(self.columns)
            yield from frame_batches(frame, origin, first_row=start + 1, length=length)

    def _scan(self) -> pl.LazyFrame:
        return pl.scan_parquet(self.path.absolute(), glob=False, hive_partitioning=False)


class Sheet:
    """One sheet of a workbook: the one named, or else the one that has the wanted columns."""

    def __init__(self, path: Path, name: str, wanted: Collection[str], sheet: str | None) -> None:
        import fastexcel

        self.name = name
        with _reading(name, "an Excel workbook", fastexcel.FastExcelError):
            book = fastexcel.read_excel(path.read_bytes())
            titles = [title for title in book.sheet_names if sheet in (None, title)]
            frames = {title: _sheet_cells(book, title) for title in titles}
        if not frames:
            raise LikelierError(f"{name} has no sheet {sheet!r}. It has {book.sheet_names}.")
        found = {}
        for title, frame in frames.items():
            rows = [[cell or "" for cell in row] for row in frame.head(HEAD_ROWS).rows()]
            if best := find_header(rows, wanted):
                found[title] = best[0][0], best[1], rows[best[1]]
        if not found:
            raise LikelierError(f"{name} is empty.")
        most = max(matches for matches, *_ in found.values())
        title, *rivals = (title for title in found if found[title][0] == most)
        if rivals and most:
            raise LikelierError(
                f"{name} has such a table on sheets {title!r} and {rivals[0]!r}. "
                "Choose one with --sheet."
            )
        _, at, header = found[title]
        self.header, self.columns = tuple(header), tidy_names(header, name)
        self.frame, self.first_row = frames[title][at + 1 :], at + 2
        self.frame.columns = list(self.columns)

    def batches(self) -> Iterator[RowBatch]:
        origin = Origin(self.name, self.columns)
        return map(without_empty_rows, frame_batches(self.frame, origin, self.first_row))


def _sheet_cells(book: Any, title: str) -> pl.DataFrame:
    """Every cell as a string. fastexcel rounds numbers to nine decimals when it makes strings."""
    strings, floats = (
        book.load_sheet(title, header_row=None, skip_rows=0, dtypes=dtype).to_polars()
        for dtype in ("string", "float")
    )
    columns = []
    for cells, numbers in zip(strings, floats, strict=True):
        rounded = (cells.cast(pl.Float64, strict=False) != numbers).fill_null(False)
        cells = numbers.cast(pl.String).zip_with(rounded, cells).alias(cells.name)
        columns.append(_as_shown(cells))
    return pl.DataFrame(columns)


def _as_shown(cells: pl.Series) -> pl.Series:
    """Dates and lengths of time as a sheet shows them. fastexcel makes a moment of each."""
    moments = cells.str.extract(r"^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(?:\.\d+)?$")
    moments = moments.str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False)
    hours = (moments - _DAY_ZERO).dt.total_hours()
    if moments.null_count() == len(cells):
        return cells
    if hours.is_between(0, _LONGEST_HOURS).all():
        shown = hours.cast(pl.String).str.zfill(2) + cells.str.slice(13)
    elif (cells.filter(moments.is_not_null()).str.slice(11) == "00:00:00").all():
        shown = cells.str.head(10)
    else:
        return cells
    return shown.zip_with(moments.is_not_null(), cells).alias(cells.name)


class JsonLines:
    """A file with one JSON object a line. A key that a line lacks is a missing cell."""

    def __init__(self, path: Path, name: str, encoding: str) -> None:
        self.path, self.name, self.encoding = path, name, encoding
        self.spelt: dict[str, str] = {}  # each key, as it was first written
        for records, *_ in self._blocks(BATCH_BYTES):
            for record in records.values():
                if new := [key for key in record if key not in self.spelt]:
                    known = {column_key(k): v for k, v in self.spelt.items() if k not in record}
                    self.spelt |= {key: known.get(column_key(key), key) for key in new}
                    tidy_names(list(self.spelt), name)  # stops at the limit
        if not self.spelt:
            raise LikelierError(f"{name} is empty.")
        self.header = tuple(dict.fromkeys(self.spelt.values()))
        self.columns = tidy_names(self.header, name)

    def batches(self) -> Iterator[RowBatch]:
        origin = Origin(self.name, self.columns)
        for records, empty, share in self._blocks(batch_bytes(len(self.columns))):
            cells: dict[str, list[str | None]] = {key: [None] * len(records) for key in self.header}
            for at, (row, record) in enumerate(records.items()):
                for key, value in record.items():
                    column = cells[self.spelt[key]]
                    if column[at] is not None:
                        raise LikelierError(f"{self.name}, row {row}: {key!r} is given twice.")
                    column[at] = value if isinstance(value, str) else as_string(value)
            frame = pl.DataFrame(
                list(cells.values()), dict.fromkeys(self.columns, pl.String), orient="col"
            )
            yield RowBatch(frame, np.fromiter(records, np.int64), origin, share, empty)

    def _blocks(self, size: int) -> Iterator[tuple[dict[int, dict[str, Any]], int, float]]:
        """Records by line number, the number of blank lines, and the block's share of the file."""
        first, whole = 1, max(self.path.stat().st_size, 1)
        with utf8_blocks(self.path, self.encoding) as read:
            while block := read(size):
                lines = block.splitlines()
                records = {
                    row: self._record(line, row)
                    for row, line in enumerate(lines, first)
                    if line.strip()
                }
                yield records, len(lines) - len(records), len(block) / whole
                first += len(lines)

    def _record(self, line: bytes, row: int) -> dict[str, Any]:
        place = f"{self.name}, row {row}"
        try:
            record = load_object(line.decode(), place)
            if b"\\ud" in line or b"\\uD" in line:
                json.dumps(record, ensure_ascii=False).encode()
        except UnicodeDecodeError as error:
            raise LikelierError(f"{place}: this {wrong_encoding(self.encoding)}") from error
        except UnicodeEncodeError as error:
            raise LikelierError(f"{place}: a string holds half of a surrogate pair.") from error
        return record


@contextmanager
def _reading(name: str, form: str, *errors: type[Exception]) -> Iterator[None]:
    faults: tuple[Any, ...] = (PolarsError, PanicException, OSError, *errors)
    try:
        yield
    except faults as error:
        cause = str(error).partition("\n")[0]
        raise LikelierError(f"{name} cannot be read as {form}: {cause}") from error
