"""Rewriting a table of any format: whole, or in parts that are joined into the same bytes."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from likelier.errors import LikelierError
from likelier.io.blocks import is_large
from likelier.runtime.extras import needing
from likelier.tables.detect import PARQUET, detect
from likelier.tables.rewrite.interface import Converter, Division
from likelier.tables.rewrite.text import divide_text, rewrite_text


def rewrite_table(
    source: BufferedReader,
    sink: BinaryIO | None,
    columns: Sequence[str],
    converter: Converter,
    *,
    suffix: str = "",
    encoding: str | None = None,
) -> None:
    """Copy a table with the text of `columns` converted. With no `sink`, only convert it."""
    if not columns:
        if sink:
            shutil.copyfileobj(source, sink)
        return
    found = detect(source, "The table", suffix, columns, encoding)
    if found.format in ("delimited", "json lines"):
        rewrite_text(source, sink, found, columns, converter)
        return
    if sink and sink.isatty():
        raise LikelierError("A binary table is not for a terminal. Use -o FILE, -w or --diff.")
    if found.format == "parquet":
        with needing("parquet", "Fixing Parquet"):
            from likelier.tables.rewrite.parquet import rewrite_parquet as rewrite
    else:
        from likelier.tables.rewrite.xlsx.workbook import rewrite_workbook as rewrite
    with _seekable(source, found.head) as whole:
        rewrite(whole, sink, columns, converter)


def divide_table(
    path: Path, columns: Sequence[str], converter: Converter, encoding: str | None
) -> Division | None:
    """The table in parts, or None if it must be rewritten whole."""
    if not (columns and path.is_file()):  # a pipe can be read only once
        return None
    with path.open("rb") as source:
        found = detect(source, "The table", path.suffix, columns, encoding)
        if found.format == "parquet":
            with needing("parquet", "Fixing Parquet"):
                from likelier.tables.rewrite.parquet import divide_parquet

            return divide_parquet(path, source, columns, converter)
        if found.format == "workbook" or not is_large(path):
            return None
        return divide_text(path, source, found, columns, converter)


def require_sound_copy(path: Path, copy: Path, columns: Sequence[str]) -> None:
    """Read a rewritten Parquet file back. A workbook is read back before it is written at all."""
    original = path if path.is_file() else copy  # a pipe is gone, so the copy is only decoded
    with original.open("rb") as old, copy.open("rb") as new:
        if old.read(len(PARQUET)) != PARQUET:
            return
        with needing("parquet", "Fixing Parquet"):
            from likelier.tables.rewrite.parquet import reads_back

        if not reads_back(old, new, columns):
            raise LikelierError("The new file did not read back as intended, so it was not kept.")


@contextmanager
def _seekable(source: BinaryIO, head: bytes) -> Iterator[BinaryIO]:
    """Parquet and zip files are read from their end, so a pipe is copied to a temporary file."""
    if source.seekable():
        yield source
        return
    from tempfile import TemporaryFile

    with TemporaryFile() as copy:
        copy.write(head)
        shutil.copyfileobj(source, copy)
        yield copy
