"""Opening a file as a table: CSV, TSV, JSON Lines, Parquet or xlsx."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from likelier.tables.detect import detect
from likelier.tables.names import tidy_names
from likelier.tables.read.delimited import Delimited
from likelier.tables.read.json_lines import JsonLines
from likelier.tables.read.parquet import Parquet
from likelier.tables.read.workbook import Sheet

TableFile: TypeAlias = Delimited | JsonLines | Parquet | Sheet  # each has its `header` as written


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about files, where it cannot be worked out."""

    encoding: str | None = None
    decimal: str | None = None
    sheet: str | None = None


def open_table(path: Path, name: str, wanted: Collection[str], reading: ReadOptions) -> TableFile:
    """Open a file, which messages call `name`. Its header is the row with the `wanted` columns."""
    with path.open("rb") as file:
        found = detect(file, name, path.suffix, wanted, reading.encoding)
    if found.format == "parquet":
        return Parquet.open(path, name)
    if found.format == "workbook":
        return Sheet(path.read_bytes(), name, wanted, reading.sheet)
    if not found.header:
        return JsonLines(path, name, found.codec.name)
    # Polars refuses the surrogates that stand for invalid bytes.
    names = tuple(re.sub("[\ud800-\udfff]", "\ufffd", cell) for cell in found.header.names)
    header = found.header._replace(names=names)
    return Delimited(path, name, tidy_names(names, name), found.codec.name, header, reading.decimal)
