"""Predictions beside the input's cells, as CSV, TSV or xlsx."""

import io
import re
import tempfile
import traceback
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl

from likelier.classify.decisions import Costs, decide
from likelier.errors import LikelierError
from likelier.io.tables.batches import RowBatch, as_strings
from likelier.io.tables.delimited_batches import Delimited
from likelier.io.tables.opening import TableFile
from likelier.runtime.arrays import Floats

SHEET_ROWS, SHEET_COLUMNS, SHEET_CELL = 1_048_576, 16_384, 32_767  # Excel's limits
# Only a number that Excel would show again as it was written.
_NUMBER = re.compile(r"0|-?(?=.{1,15}$)([1-9][0-9]*|(0|[1-9][0-9]*)\.[0-9]*[1-9])")
_MOMENT = re.compile(
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]{1,3}0*)?)?)?"
)
_FIRST_DATE = datetime(1900, 3, 1)  # before it, Excel has no dates or wrong ones
# What a spreadsheet would run (OWASP's "CSV Injection"). A lone sign or a signed number is not.
_FORMULA, _SIGNED = r"^[\t\r]|^\s*[-+=@－＋＝＠]\s*\S", r"^\s*[-+][0-9.,]+([eE][-+]?[0-9]+|%)?\s*$"
Predictions = Iterable[tuple[RowBatch, Floats]]


def output_format(path: Path | None) -> str:
    """The format that a file's name asks for."""
    suffix = path.suffix.lower() if path else ""
    if suffix in (".parquet", ".jsonl", ".ndjson", ".json", ".xls", ".ods"):
        raise LikelierError(f"Predictions are written as .csv, .tsv or .xlsx, not {suffix}.")
    return suffix[1:] if suffix in (".tsv", ".xlsx") else "csv"


def write_predictions(
    file: BinaryIO,
    form: str,
    table: TableFile,
    classes: Sequence[str],
    parts: Predictions,
    costs: Costs,
) -> None:
    """Write each row's cells, its class, and every class's probability in full precision."""
    added = ["prediction", *(f"p_{name}" for name in classes)]
    header = [_apart(name, table.header, added) for name in table.header]
    # A sheet marks its text as text, and cells that came from CSV go back as they came.
    copy = as_strings if form == "xlsx" or isinstance(table, Delimited) else _inert
    labels = pl.Series(classes) if form == "xlsx" else _inert(pl.Series(classes))
    frames = (
        _with_predictions(map(copy, batch.frame), labels.gather(decide(logs, classes, costs)), logs)
        for batch, logs in parts
    )
    if form == "xlsx":
        _write_sheet(file, [*header, *added], frames, prediction=len(header))
        return
    separator = "\t" if form == "tsv" else ","
    top = pl.DataFrame(
        [[name or None for name in (*copy(pl.Series(header)), *added)]], orient="row"
    )
    pending = top.write_csv(include_header=False, separator=separator)
    for frame in frames:  # the header waits, so that a refused file leaves no output
        file.write((pending + frame.write_csv(include_header=False, separator=separator)).encode())
        pending = ""
    file.write(pending.encode())


def _apart(name: str, header: Sequence[str], added: Sequence[str]) -> str:
    """An input column gives way to a new one of its name, as when predictions are fed back."""
    if name not in added:
        return name
    while name in added or name in header:
        name = f"input_{name}"
    return name


def _inert(cells: pl.Series) -> pl.Series:
    """Strings, with an apostrophe before any that a spreadsheet would take for a formula."""
    strings = as_strings(cells)
    if cells.dtype.is_numeric():
        return strings
    formulas = strings.str.contains(_FORMULA) & ~strings.str.contains(_SIGNED)
    return ("'" + strings).zip_with(formulas.fill_null(False), strings)


def _with_predictions(copied: Iterable[pl.Series], chosen: pl.Series, logs: Floats) -> pl.DataFrame:
    columns = [*copied, chosen, *map(pl.Series, np.exp(logs))]
    return pl.DataFrame({str(at): cells for at, cells in enumerate(columns)})


def _moment(cell: str) -> datetime | None:
    """The date in a cell, if it is in ISO's form, which has only one reading."""
    with suppress(ValueError):
        if _MOMENT.fullmatch(cell) and (when := datetime.fromisoformat(cell)) >= _FIRST_DATE:
            return when
    return None


def _write_sheet(
    file: BinaryIO, names: list[str], frames: Iterable[pl.DataFrame], prediction: int
) -> None:
    import xlsxwriter

    if len(names) > SHEET_COLUMNS:
        raise LikelierError(f"A sheet holds at most {SHEET_COLUMNS:,} columns. Write CSV instead.")
    packed, widened = io.BytesIO(), set()
    with tempfile.TemporaryDirectory() as folder:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder})
        sheet = book.add_worksheet("predictions")
        day, moment = (book.add_format({"num_format": f"yyyy-mm-dd{t}"}) for t in ("", " hh:mm:ss"))
        try:
            for column, name in enumerate(names):
                sheet.write_string(0, column, name)
            for row, cells in enumerate((r for frame in frames for r in frame.iter_rows()), 1):
                if row == SHEET_ROWS:
                    raise LikelierError(f"A sheet holds at most {row:,} rows. Write CSV instead.")
                for column, cell in enumerate(cells):
                    if column > prediction or (
                        column < prediction and _NUMBER.fullmatch(cell or "")
                    ):
                        sheet.write_number(row, column, float(cell))
                    elif column < prediction and (when := _moment(cell or "")):
                        sheet.write_datetime(row, column, when, moment if cell[10:] else day)
                        if column not in widened:  # a date that does not fit shows as ####
                            widened.add(column)
                            sheet.set_column(column, column, 19 if cell[10:] else 11)
                    elif cell and sheet.write_string(row, column, cell):
                        raise LikelierError(
                            f"Row {row:,} has more than {SHEET_CELL:,} characters in column "
                            f"{names[column]!r}, which no sheet can hold. Write CSV instead."
                        )
        finally:
            try:
                book.close()
            except xlsxwriter.exceptions.FileCreateError as error:
                # Drop the half-made zip file now, or it complains when Python exits.
                traceback.clear_frames(error.args[0].__traceback__)
                raise error.args[0] from None
    file.write(packed.getbuffer())
