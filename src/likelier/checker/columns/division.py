"""A large table in parts that can be fixed apart, and then joined into what `fix_table` writes.

Its format is found, and its correctors are adapted, once and from its start.
"""

import shutil
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from likelier.checker.columns import HEAD_BYTES, Adapted, Job, Outcome, start_of
from likelier.io.blocks import Block, is_large
from likelier.io.decoding import Codec, decoded, detect_codec, sample
from likelier.runtime.extras import needing
from likelier.spelling import Corrector
from likelier.tables import PARQUET, ZIP
from likelier.tables.rewrite.cells import Layout, find_cells
from likelier.tables.row_blocks import row_blocks

Join = Callable[[Iterator[BinaryIO], BinaryIO], None]  # the fixed parts in order, into a sink


@dataclass(frozen=True)
class Division:
    """A table's parts, how to write one fixed, and how to join what was written."""

    path: Path
    parts: Sequence[Any]
    fix: Callable[[Any, BinaryIO], Outcome]
    join: Join


class Indivisible(Exception):
    """A part has shown that the table must be fixed whole."""


def divide(
    corrector: Corrector, path: Path, columns: Sequence[str], encoding: str | None
) -> Division | None:
    """The table in parts, or None if it must be fixed whole."""
    if not path.is_file():  # a pipe can be read only once
        return None
    with path.open("rb") as source:
        head = source.read(HEAD_BYTES)
        if head.startswith(PARQUET):
            with needing("parquet", "Fixing Parquet"):
                from likelier.checker.columns.row_groups import divide_parquet

            found = divide_parquet(corrector, path, columns)
            return Division(path, *found) if found else None
        if head.startswith(ZIP) or not is_large(path):
            return None
        if not (codec := detect_codec(sample(head, source), encoding)):
            return None
        with decoded(source, BytesIO(), codec, head) as chunks:
            pieces = find_cells(chunks, columns, layout := Layout())
            first = list(islice(pieces, 1))
            others = set(layout.others)  # only these are left out of every piece
            start = list(start_of(chain(first, pieces)))
    layout.others = others
    if layout.lacks(columns) or len(blocks := row_blocks(path, codec.name, layout.header)) == 1:
        return None
    fix = partial(_fix_block, path, columns, codec, layout, Adapted(corrector, start))
    return Division(path, blocks, fix, concatenate)


def concatenate(parts: Iterator[BinaryIO], sink: BinaryIO) -> None:
    """Join parts end to end."""
    for part in parts:
        shutil.copyfileobj(part, sink)


def _fix_block(
    path: Path,
    columns: Sequence[str],
    codec: Codec,
    layout: Layout,
    correctors: Adapted,
    block: Block,
    sink: BinaryIO,
) -> Outcome:
    job, own = Job(threads=1), deepcopy(layout)  # Dask already runs a task on each core
    with block.open(path) as source, decoded(source, sink, codec, source.read1()) as chunks:
        job.splice(find_cells(chunks, columns, own, block), correctors, codec, sink)
    if own.others != layout.others:  # the blocks below did not know to leave these keys alone
        raise Indivisible
    return job.outcome
