"""Replacing column chunks in a Parquet file. The rest is copied, and the footer is told where.

The numbers of the fields are from parquet.thrift, in Apache's parquet-format.
"""

import os
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import takewhile
from typing import Any, BinaryIO, NamedTuple
from zlib import crc32

from thrift.Thrift import TType as T

from likelier.errors import LikelierError
from likelier.tables.detect import PARQUET
from likelier.tables.rewrite import thrift
from likelier.tables.rewrite.thrift import Struct

# FileMetaData and KeyValue
GROUPS, KEY_VALUES, ENCRYPTION = (4, T.LIST), (5, T.LIST), (8, T.STRUCT)
KEY, VALUE = (1, T.STRING), (2, T.STRING)
# RowGroup and SortingColumn
CHUNKS, GROUP_SIZE, SORTING = (1, T.LIST), (2, T.I64), (4, T.LIST)
GROUP_OFFSET, GROUP_STORED, SORTED_COLUMN = (5, T.I64), (6, T.I64), (1, T.I32)
# ColumnChunk
CHUNK_OFFSET, META, CRYPTO = (2, T.I64), (3, T.STRUCT), (8, T.STRUCT)
PAGE_INDEX = (4, T.I64), (5, T.I32), (6, T.I64), (7, T.I32)
# ColumnMetaData and Statistics
ENCODINGS, PATH, VALUES, SIZE, STORED = (2, T.LIST), (3, T.LIST), (5, T.I64), (6, T.I64), (7, T.I64)
TYPE, CODEC, NOTES, STATISTICS = (1, T.I32), (4, T.I32), (8, T.LIST), (12, T.STRUCT)
DATA, INDEX, DICTIONARY, BLOOM = (9, T.I64), (10, T.I64), (11, T.I64), (14, T.I64)
NULLS, MAX, MIN = (3, T.I64), (5, T.STRING), (6, T.STRING)
_COMBINED: dict[tuple[int, int], Callable[[list[Any]], Any]] = {NULLS: sum, MAX: max, MIN: min}
TRAILER = 8  # a file ends with the footer's length and the magic
COPY_BYTES = 2**20


def read_footer(file: BinaryIO) -> tuple[Struct, int]:
    """The footer, and where it starts."""
    end = file.seek(-TRAILER, os.SEEK_END)
    start = file.seek(end - int.from_bytes(file.read(4), "little"))
    footer = thrift.loads(file.read(end - start))
    if ENCRYPTION in footer:
        chunks = (chunk for group in footer[GROUPS][1] for chunk in group[CHUNKS][1])
        secret = sorted({chunk[META][PATH][1][0].decode() for chunk in chunks if CRYPTO in chunk})
        raise LikelierError(f"The columns {secret} are encrypted, so the file cannot be rewritten.")
    return footer, start


class Chunk(NamedTuple):
    """One column of one row group."""

    start: int
    group: int
    column: int
    name: str


def chunks_of(footer: Struct, names: Collection[str]) -> list[Chunk]:
    """The chunks of some top-level columns that have any values, as they lie in the file."""
    paths = [[name.encode()] for name in names]
    return sorted(
        Chunk(_start(chunk[META]), number, column, chunk[META][PATH][1][0].decode())
        for number, group in enumerate(footer[GROUPS][1])
        for column, chunk in enumerate(group[CHUNKS][1])
        if chunk[META][PATH][1] in paths and chunk[META][VALUES]
    )


def replace_chunks(
    source: BinaryIO,
    sink: BinaryIO,
    footer: Struct,
    length: int,
    names: Collection[str],
    pieces: Callable[[Chunk], Iterable[BinaryIO]],
) -> None:
    """Copy the first `length` bytes with the top-level columns `names` replaced, and the footer.

    `pieces(chunk)` gives Parquet files, whose pages in order are the new chunk.
    """
    groups = footer[GROUPS][1]
    ends, shifts, new = [0], [0], []  # what lay from ends[i] on moves by shifts[i]
    for replaced in chunks_of(footer, names):
        start, group, column = replaced.start, groups[replaced.group], replaced.column
        old = group[CHUNKS][1][column][META]
        _copy(source, sink, ends[-1], start)
        meta = _join(pieces(replaced), sink, start + shifts[-1])
        new.append((group, column, meta | {key: old[key] for key in (NOTES,) if key in old}))
        ends.append(start + old[STORED])
        shifts.append(shifts[-1] + meta[STORED] - old[STORED])
    _copy(source, sink, ends[-1], length)

    def move(struct: Struct, *offsets: tuple[int, int]) -> None:
        for field in struct.keys() & offsets:
            struct[field] += shifts[bisect_right(ends, max(struct[field], 0)) - 1]

    for group in groups:
        move(group, GROUP_OFFSET)
        for chunk in group[CHUNKS][1]:
            move(chunk, CHUNK_OFFSET)
            move(chunk[META], DATA, INDEX, DICTIONARY, BLOOM)
            for field in PAGE_INDEX:  # it is optional, and holds the pages' old offsets
                chunk.pop(field, None)
    for group, column, meta in new:
        _install(group, column, meta)
    packed = thrift.dumps(footer)
    sink.write(packed + len(packed).to_bytes(4, "little") + PARQUET)


def same_other_chunks(old: BinaryIO, new: BinaryIO, names: Collection[str]) -> bool:
    """Whether both footers lead to the same bytes, for all but the top-level columns `names`."""
    paths = [[name.encode()] for name in names]

    def digests(file: BinaryIO) -> Iterator[int]:
        for group in read_footer(file)[0][GROUPS][1]:
            for meta in (chunk[META] for chunk in group[CHUNKS][1]):
                if meta[PATH][1] not in paths and meta[VALUES]:
                    yield from map(crc32, _blocks(file, _start(meta), _start(meta) + meta[STORED]))

    return list(digests(old)) == list(digests(new))


def _join(pieces: Iterable[BinaryIO], sink: BinaryIO, offset: int) -> Struct:
    """Write the pages of the pieces as one chunk at `offset`, and describe it."""
    metas = []
    for piece in pieces:
        metas.append(meta := read_footer(piece)[0][GROUPS][1][0][CHUNKS][1][0][META])
        _copy(piece, sink, _start(meta), _start(meta) + meta[STORED])
    first, statistics = metas[0], [meta.get(STATISTICS, {}) for meta in metas]
    return {
        **{field: first[field] for field in (TYPE, PATH, CODEC)},
        **{field: sum(meta[field] for meta in metas) for field in (VALUES, SIZE, STORED)},
        **{
            field: first[field] - _start(first) + offset
            for field in first.keys() & {DATA, DICTIONARY}
        },
        ENCODINGS: (T.I32, sorted({code for meta in metas for code in meta[ENCODINGS][1]})),
        STATISTICS: {
            field: combine([each[field] for each in statistics])
            for field, combine in _COMBINED.items()
            if all(field in each for each in statistics)
        },
    }


def _install(group: Struct, column: int, meta: Struct) -> None:
    old = group[CHUNKS][1][column][META]
    group[CHUNKS][1][column] = {CHUNK_OFFSET: 0, META: meta}
    group[GROUP_SIZE] += meta[SIZE] - old[SIZE]
    if GROUP_STORED in group:
        group[GROUP_STORED] += meta[STORED] - old[STORED]
    # Rows that were sorted by this column are now sorted only by the columns before it.
    keys: list[Struct] = group.pop(SORTING, (T.STRUCT, []))[1]
    if order := list(takewhile(lambda key: key[SORTED_COLUMN] != column, keys)):
        group[SORTING] = T.STRUCT, order


def _start(meta: Struct) -> int:
    # Some writers give 0 for a dictionary that is not there.
    return int(min(meta.get(DICTIONARY) or meta[DATA], meta[DATA]))


def _copy(source: BinaryIO, sink: BinaryIO, start: int, end: int) -> None:
    sink.writelines(_blocks(source, start, end))


def _blocks(source: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    if not 0 <= start <= end <= source.seek(0, os.SEEK_END):
        raise LikelierError("The Parquet file is damaged: its columns overlap or run past its end.")
    source.seek(start)
    for at in range(start, end, COPY_BYTES):
        yield source.read(min(COPY_BYTES, end - at))
