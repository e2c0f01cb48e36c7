"""Fixing columns of a table as it streams by, with every other value left as it was."""

import io
from collections.abc import Callable, Sequence
from typing import BinaryIO

from likelier.errors import LikelierError
from likelier.io.decoding import decoded, detect_codec, sample
from likelier.io.tables.cells import Change, find_cells
from likelier.runtime.extras import needing
from likelier.spelling import Corrector
from likelier.spelling.results import Edit, apply_edits

__all__ = ["Change", "fix_table"]

HEAD_BYTES = 2**20  # show the format and the encoding


def fix_table(
    corrector: Corrector,
    source: io.BufferedReader,
    sink: BinaryIO,
    columns: Sequence[str],
    *,
    encoding: str | None = None,
    on_rows: Callable[[int, list[Change]], None] = lambda rows, changes: None,
) -> None:
    """Copy a CSV, JSON Lines or Parquet table to `sink`, with the text of `columns` fixed.

    After each batch, `on_rows` is told how many rows it had, and which cells changed.
    """
    head = source.read(HEAD_BYTES)
    if head.startswith(b"PAR1"):
        if not source.seekable():
            raise LikelierError("Parquet cannot be read from a pipe. Name the file.")
        if sink.isatty():
            raise LikelierError("Parquet is not for a terminal. Use -o FILE, -w or --diff.")
        with needing("parquet", "Fixing Parquet"):
            from likelier.io.tables.parquet import rewrite_parquet

        rewrite_parquet(source, sink, columns, corrector.fix_many, on_rows)
        return
    codec = detect_codec(sample(head, source), encoding)
    if codec is None:
        raise LikelierError("This is not CSV, JSON Lines or Parquet. Unpack or export it first.")
    with decoded(source, sink, codec, head) as chunks:
        for text, rows, cells in find_cells(chunks, columns):
            edits, changes = [], []
            for cell, new in zip(cells, corrector.fix_many(c.value for c in cells), strict=True):
                if new != cell.value and codec.can_encode(written := cell.spell(new)):
                    edits.append(Edit(cell.start, cell.end, written))
                    changes.append(Change(cell.row, cell.column, cell.value, new))
            on_rows(rows, changes)
            sink.write(codec.encode(apply_edits(text, edits)))
