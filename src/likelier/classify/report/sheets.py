"""Predictions as a workbook, in which numbers and dates get their types."""

import io
import re
import tempfile
import traceback
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import BinaryIO

import polars as pl

from likelier.errors import LikelierError

SHEET_ROWS, SHEET_COLUMNS, SHEET_CELL = 1_048_576, 16_384, 32_767  # Excel's limits
# Only a number that Excel would show again as it was written.
_NUMBER = re.compile(r"0|-?(?=.{1,15}$)([1-9][0-9]*|(0|[1-9][0-9]*)\.[0-9]*[1-9])")
_DATETIME = re.compile(
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]{1,3}0*)?)?)?"
)
_FIRST_DATE = datetime(1900, 3, 1)  # before it, Excel has no dates or wrong ones


def _parse_datetime(cell: str) -> datetime | None:
    """The date in a cell, if it is in ISO's form, which has only one reading."""
    with suppress(ValueError):
        if _DATETIME.fullmatch(cell) and (when := datetime.fromisoformat(cell)) >= _FIRST_DATE:
            return when
    return None


def write_sheet(
    file: BinaryIO, names: list[str], frames: Iterable[pl.DataFrame], prediction: int
) -> None:
    """Write rows whose column number `prediction` is the class, with probabilities after it."""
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
                    elif column < prediction and (when := _parse_datetime(cell or "")):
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
