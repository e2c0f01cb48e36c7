"""Fixing columns of a table as it streams by, with every other value left as it was."""

import io
from collections.abc import Callable, Sequence
from typing import BinaryIO

from likelier.checker.tables.cells import Change, Fixer
from likelier.checker.tables.delimited import fix_delimited
from likelier.checker.tables.json_lines import fix_json_lines
from likelier.errors import LikelierError
from likelier.io.decoding import decoded, detect_codec, sample
from likelier.runtime.extras import needing
from likelier.spelling import Corrector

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
    columns = list(dict.fromkeys(columns))
    head = source.read(HEAD_BYTES)
    if head.startswith(b"PAR1"):
        with needing("parquet", "Fixing Parquet"):
            from likelier.checker.tables.parquet import fix_parquet

        fix_parquet(source, sink, columns, Fixer(corrector, on_rows))
        return
    codec = detect_codec(sample(head, source), encoding)
    if codec is None:
        raise LikelierError("This is not CSV, JSON Lines or Parquet. Unpack or export it first.")
    opening = head.decode(codec.name, "ignore").lstrip("\ufeff \t\r\n")
    if not opening:
        raise LikelierError("The table is empty.")
    if opening.startswith("[") and opening[1:].lstrip().startswith("{"):
        raise LikelierError("This is one JSON array. JSON Lines has an object on each line.")
    fix = fix_json_lines if opening.startswith("{") else fix_delimited
    with decoded(source, sink, codec, head) as chunks:
        for text in fix(chunks, columns, Fixer(corrector, on_rows, codec.can_encode)):
            sink.write(codec.encode(text))
