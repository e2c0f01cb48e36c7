"""Predictions beside the input's cells, as CSV, TSV or xlsx."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl

from likelier.classify.model.decisions import Costs, decide
from likelier.classify.report.sheets import write_sheet
from likelier.errors import LikelierError
from likelier.runtime.arrays import Floats
from likelier.runtime.escapes import FORMULA, SIGNED
from likelier.tables.read.batches import RowBatch, as_strings
from likelier.tables.read.delimited import Delimited
from likelier.tables.read.opening import TableFile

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
    header = [_unique_name(name, table.header, added) for name in table.header]
    # A sheet marks its text as text, and cells that came from CSV go back as they came.
    copy = as_strings if form == "xlsx" or isinstance(table, Delimited) else _escape_formulas
    labels = pl.Series(classes) if form == "xlsx" else _escape_formulas(pl.Series(classes))
    frames = (
        _with_predictions(map(copy, batch.frame), labels.gather(decide(logs, classes, costs)), logs)
        for batch, logs in parts
    )
    if form == "xlsx":
        write_sheet(file, [*header, *added], frames, prediction=len(header))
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


def _unique_name(name: str, header: Sequence[str], added: Sequence[str]) -> str:
    """An input column gives way to a new one of its name, as when predictions are fed back."""
    if name not in added:
        return name
    while name in added or name in header:
        name = f"input_{name}"
    return name


def _escape_formulas(cells: pl.Series) -> pl.Series:
    """Strings, with an apostrophe before any that a spreadsheet would take for a formula."""
    strings = as_strings(cells)
    if cells.dtype.is_numeric():
        return strings
    formulas = strings.str.contains(FORMULA) & ~strings.str.contains(SIGNED)
    return ("'" + strings).zip_with(formulas.fill_null(False), strings)


def _with_predictions(copied: Iterable[pl.Series], chosen: pl.Series, logs: Floats) -> pl.DataFrame:
    columns = [*copied, chosen, *map(pl.Series, np.exp(logs))]
    return pl.DataFrame({str(at): cells for at, cells in enumerate(columns)})
