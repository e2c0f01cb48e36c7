"""The sheets of a workbook, in any format that fastexcel reads."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any, NamedTuple

import polars as pl

from likelier.errors import LikelierError
from likelier.tables.detect import HEAD_ROWS, find_header
from likelier.tables.names import tidy_names
from likelier.tables.read.batches import Origin, RowBatch, frame_batches
from likelier.tables.read.delimited import without_empty_rows
from likelier.tables.read.errors import reading

_DAY_ZERO = datetime(1899, 12, 31)  # from which fastexcel counts a time that has no date
_LONGEST_HOURS = 59 * 24  # later moments are dates: Excel's own calendar is wrong until then


class SheetTable(NamedTuple):
    """A sheet's header, and the cells below it as strings."""

    matches: int  # of the wanted names
    header: list[str]
    frame: pl.DataFrame
    first_row: int


def sheet_tables(
    data: bytes, name: str, wanted: Collection[str], sheet: str | None = None
) -> dict[str, SheetTable]:
    """The table on each sheet that is not empty, or on the one named."""
    import fastexcel

    with reading(name, "an Excel workbook", fastexcel.FastExcelError):
        book = fastexcel.read_excel(data)
        titles = [title for title in book.sheet_names if sheet in (None, title)]
        frames = {title: _sheet_cells(book, title) for title in titles}
    if not frames:
        raise LikelierError(f"{name} has no sheet {sheet!r}. It has {book.sheet_names}.")
    tables = {}
    for title, frame in frames.items():
        if frame.is_empty():
            continue
        filled = frame.select(pl.any_horizontal(pl.all() != "")).to_series().arg_true()[:HEAD_ROWS]
        rows = [[cell or "" for cell in row] for row in frame[filled].rows()]
        if best := find_header(rows, wanted):
            score, at = best
            below = filled[at] + 1
            tables[title] = SheetTable(score.matches, rows[at], frame[below:], below + 1)
    if not tables:
        raise LikelierError(f"{name} is empty.")
    return tables


class Sheet:
    """One sheet of a workbook: the one named, or else the one that has the wanted columns."""

    def __init__(self, data: bytes, name: str, wanted: Collection[str], sheet: str | None) -> None:
        tables = sheet_tables(data, name, wanted, sheet)
        most = max(table.matches for table in tables.values())
        title, *rivals = (title for title in tables if tables[title].matches == most)
        if rivals and most:
            raise LikelierError(
                f"{name} has such a table on sheets {title!r} and {rivals[0]!r}. "
                "Choose one with --sheet."
            )
        _, header, self.frame, self.first_row = tables[title]
        self.name, self.header, self.columns = name, tuple(header), tidy_names(header, name)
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
