"""Dividing a Parquet file. A part is some chunks, and is written as their pieces in a row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from likelier.checker.columns import Job, Outcome, adapted
from likelier.io import blocks
from likelier.spelling import Corrector
from likelier.tables.rewrite.parquet import TextColumns, converted_footer, reading
from likelier.tables.rewrite.parquet_layout import Chunk, chunks_of, read_footer, replace_chunks
from likelier.tables.rewrite.thrift import Struct

LENGTH = 8  # bytes before each piece. A length of 0 ends a chunk.


def divide_parquet(
    corrector: Corrector, path: Path, columns: Sequence[str]
) -> tuple[list[Any], Callable[..., Outcome], Callable[..., None]] | None:
    """Parts of about a block of text, or of one larger chunk, and how to fix and join them."""
    with path.open("rb") as source, reading():
        table = TextColumns(source, columns)
        cell_sizes = {name: table.cell_size(name) for name in table.names}
        parts: list[list[Chunk]] = [[]]
        filled = 0
        for chunk in chunks_of(read_footer(source)[0], table.names):
            if filled >= blocks.BLOCK_BYTES:
                parts.append([])
                filled = 0
            parts[-1].append(chunk)
            filled += table.size(chunk, cell_sizes[chunk.name])
        if len(parts) == 1:
            return None
        correctors = {name: adapted(corrector, table.values(name)) for name in table.names}
        convert = {name: Job().converter(name, each) for name, each in correctors.items()}
        footer, length = converted_footer(source, convert)
    join = partial(_join, path, footer, length, table.names)
    return parts, partial(_fix, path, correctors), join


def _fix(
    path: Path, correctors: Mapping[str, Corrector], chunks: list[Chunk], sink: BinaryIO
) -> Outcome:
    job = Job(threads=1)
    with path.open("rb") as source, reading():
        table = TextColumns(source, list(correctors))
        for chunk in chunks:
            convert = job.converter(chunk.name, correctors[chunk.name])
            for piece in table.pieces(chunk, convert, job.report):
                piece.seek(0)
                sink.write(len(data := piece.read()).to_bytes(LENGTH) + data)
            sink.write(bytes(LENGTH))
    return job.outcome


def _join(
    path: Path,
    footer: Struct,
    length: int,
    names: list[str],
    parts: Iterator[BinaryIO],
    sink: BinaryIO,
) -> None:
    pieces = (
        part.read(int.from_bytes(size))
        for part in parts
        for size in iter(partial(part.read, LENGTH), b"")
    )

    def next_chunk(_: Chunk) -> Iterator[BinaryIO]:
        return map(BytesIO, iter(pieces.__next__, b""))

    with path.open("rb") as source, reading():
        replace_chunks(source, sink, footer, length, names, next_chunk)
