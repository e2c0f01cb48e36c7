"""Opening a file as a table: CSV, TSV, JSON Lines, Parquet or xlsx."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl
from polars.exceptions import PanicException, PolarsError

from likelier.errors import LikelierError
from likelier.io import blocks
from likelier.io.decoding import CHUNK_BYTES, detect_encoding, encoding_name, sample
from likelier.tables import PARQUET, ZIP
from likelier.tables.dialect import HEAD, HEAD_ROWS, find_header, sniff
from likelier.tables.json_lines import is_json_lines
from likelier.tables.names import tidy_names
from likelier.tables.read.batches import Origin, RowBatch, frame_batches
from likelier.tables.read.delimited import (
    Delimited,
    utf8_reader,
    without_empty_rows,
)
from likelier.tables.read.json_lines import JsonLines

PARQUET_ROWS = 100_000
SIZING_ROWS = 1_000  # show how large a Parquet file's rows are once unpacked
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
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
        if start.startswith(PARQUET) or suffix == ".parquet":
            return Parquet.open(path, name)
        if start.startswith((ZIP, _OLD_EXCEL)) or suffix == ".xlsx":
            return Sheet(path, name, wanted, reading.sheet)
        given = reading.encoding
        encoding = encoding_name(given) if given else detect_encoding(sample(start, file))
    if encoding is None:
        raise LikelierError(f"{name} is not text. If it is compressed, unpack it first.")
    with utf8_reader(path, encoding) as read:
        head = read(HEAD).decode(errors="replace")
    if is_json_lines(head, name) or suffix in (".jsonl", ".ndjson", ".json"):
        return JsonLines(path, name, encoding)
    top = sniff(head, wanted, name)
    return Delimited(path, name, tidy_names(top.names, name), encoding, top, reading.decimal)


@dataclass(frozen=True)
class Parquet:
    """Some rows of a Parquet file, read a slice at a time."""

    path: Path
    name: str
    header: tuple[str, ...]
    columns: tuple[str, ...]
    rows: range

    @classmethod
    def open(cls, path: Path, name: str) -> "Parquet":
        with _reading(name, "Parquet"):
            header = tuple(_scan(path).collect_schema().names())
            length = _scan(path).select(pl.len()).collect().item()
        return cls(path, name, header, tidy_names(header, name), range(length))

    def parts(self) -> list["Parquet"]:
        """Tables that have these rows between them."""
        with _reading(self.name, "Parquet"):
            first = _scan(self.path).head(SIZING_ROWS).collect()
        unpacked = int(first.estimated_size()) * len(self.rows) // max(len(first), 1)
        size = max(self.path.stat().st_size, unpacked)
        step = len(self.rows) * blocks.BLOCK_BYTES // size + 1
        return [replace(self, rows=rows) for rows in _slices(self.rows, step)]

    def batches(self) -> Iterator[RowBatch]:
        origin = Origin(self.name, self.columns)
        for rows in _slices(self.rows, PARQUET_ROWS):
            with _reading(self.name, "Parquet"):
                frame = _scan(self.path).slice(rows.start, len(rows)).collect()
            if len(frame) != len(rows):
                raise LikelierError(f"{self.name} is damaged: it lacks some of its rows.")
            frame.columns = list(self.columns)
            yield from frame_batches(frame, origin, rows.start + 1, len(self.rows))


def _scan(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)


def _slices(rows: range, step: int) -> Iterator[range]:
    return (rows[at : at + step] for at in range(0, len(rows), step))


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

    def parts(self) -> list["Sheet"]:
        """None: a workbook is compressed as a whole."""
        return []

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


@contextmanager
def _reading(name: str, form: str, *errors: type[Exception]) -> Iterator[None]:
    faults: tuple[Any, ...] = (PolarsError, PanicException, OSError, *errors)
    try:
        yield
    except faults as error:
        cause = str(error).partition("\n")[0]
        raise LikelierError(f"{name} cannot be read as {form}: {cause}") from error
