"""Rewriting text columns of a Parquet file.

Any library would write the other columns back with its own types, so they are never decoded.
"""

import io
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from likelier.errors import LikelierError
from likelier.io import blocks
from likelier.tables.names import ColumnNames
from likelier.tables.rewrite.interface import Converter, Division
from likelier.tables.rewrite.parquet_layout import (
    KEY,
    KEY_VALUES,
    VALUE,
    Chunk,
    chunks_of,
    read_footer,
    replace_chunks,
    same_other_chunks,
)
from likelier.tables.rewrite.thrift import Struct

BATCH_ROWS, BATCH_BYTES = 2**15, 2**22
SAMPLE_BATCH = 256  # rows
MIN_CELL_BYTES = 32  # a shorter cell takes as long to check
LENGTH_BYTES = 8  # before each piece in a part. A length of 0 ends a chunk.
READ_BUFFER = 2**20  # without one, a whole column of a row group is read at once
CODECS = {"UNCOMPRESSED": "NONE", "UNKNOWN": "SNAPPY"}  # PyArrow cannot name Hadoop's LZ4
POLARS_ENUM = b"_PL_ENUM_VALUES"  # starts the key of a field's categories, in the Arrow schema


def rewrite_parquet(
    source: BinaryIO, sink: BinaryIO | None, columns: Sequence[str], converter: Converter
) -> None:
    """Copy a table, with the values and the categories of `columns` converted."""
    with reading():
        table = TextColumns(source, columns)
        footer, length = table.start(converter)
        if sink:
            pieces = partial(table.pieces, converter)
            replace_chunks(source, sink, footer, length, table.names, pieces)
        else:
            for chunk in chunks_of(footer, table.names):
                deque(table.converted(converter, chunk), maxlen=0)


def divide_parquet(
    path: Path, source: BinaryIO, columns: Sequence[str], converter: Converter
) -> Division | None:
    """Parts of about a block of text, or of one larger chunk. Each is a list of chunks."""
    with reading():
        table = TextColumns(source, columns)
        cell_sizes = {name: table.cell_size(name) for name in table.names}
        parts: list[list[Chunk]] = [[]]
        filled = 0
        for chunk in chunks_of(table.footer, table.names):
            if filled >= blocks.BLOCK_BYTES:
                parts.append([])
                filled = 0
            parts[-1].append(chunk)
            filled += table.size(chunk, cell_sizes[chunk.name])
        if len(parts) == 1:
            return None
        join = partial(_join_parts, path, *table.start(converter), table.names)
    return Division(path, parts, partial(_rewrite_part, path, table.names), join)


def reads_back(original: BinaryIO, copy: BinaryIO, columns: Sequence[str]) -> bool:
    """Whether a copy has the old schema, all its rows in `columns`, and the rest byte for byte."""
    try:
        with reading():
            old, new = TextColumns(original, columns), TextColumns(copy, columns)
            batches = new.file.iter_batches(SAMPLE_BATCH * 4, columns=new.names, use_threads=False)
            return (
                new.file.schema.equals(old.file.schema)
                and (not new.names or sum(map(len, batches)) == old.file.metadata.num_rows)
                and same_other_chunks(original, copy, old.names)
            )
    except LikelierError:
        return False


def _rewrite_part(
    path: Path, names: list[str], chunks: list[Chunk], converter: Converter, sink: BinaryIO
) -> None:
    with path.open("rb") as source, reading():
        table = TextColumns(source, names)
        for chunk in chunks:
            for piece in table.pieces(converter, chunk):
                sink.write(len(data := piece.getvalue()).to_bytes(LENGTH_BYTES) + data)
            sink.write(bytes(LENGTH_BYTES))


def _join_parts(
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
        for size in iter(partial(part.read, LENGTH_BYTES), b"")
    )

    def next_chunk(_: Chunk) -> Iterator[BinaryIO]:
        return map(io.BytesIO, iter(pieces.__next__, b""))

    with path.open("rb") as source, reading():
        replace_chunks(source, sink, footer, length, names, next_chunk)


class TextColumns:
    """Some columns of text in a Parquet file."""

    def __init__(self, source: BinaryIO, columns: Sequence[str]) -> None:
        self.file = pq.ParquetFile(source, buffer_size=READ_BUFFER, pre_buffer=False)
        self.footer, self._footer_start = read_footer(source)
        schema, metadata = self.file.schema_arrow, self.file.metadata
        found = dict.fromkeys(map(ColumnNames(schema.names).find, columns))
        self.names = [name for name in found if _has_text(schema.field(name))]
        lengths = (metadata.row_group(group).num_rows for group in range(metadata.num_row_groups))
        self._above = list(accumulate(lengths, initial=0))

    def start(self, converter: Converter) -> tuple[Struct, int]:
        """Let `converter` learn. Returns the footer, its categories converted, and its offset."""
        for name in self.names:
            converter.learn(name, self.values(name))
        for entry in self.footer.get(KEY_VALUES, (None, []))[1]:
            if entry[KEY] == b"ARROW:schema":
                entry[VALUE] = _with_new_enums(entry[VALUE], self.names, converter)
        return self.footer, self._footer_start

    def values(self, name: str) -> Iterator[Any]:
        for batch in self.file.iter_batches(SAMPLE_BATCH, columns=[name], use_threads=False):
            yield from batch[name].to_pylist()

    def cell_size(self, name: str) -> int:
        """About how many bytes a cell has, which a dictionary may store in a few bits."""
        first = [len(value or "") for value in islice(self.values(name), SAMPLE_BATCH)]
        return max(sum(first) // max(len(first), 1), MIN_CELL_BYTES)

    def size(self, chunk: Chunk, cell_size: int) -> int:
        """About how many bytes of text a chunk has."""
        meta = self._meta(chunk)
        return int(max(meta.total_uncompressed_size, cell_size * meta.num_values))

    def converted(self, converter: Converter, chunk: Chunk) -> Iterator[tuple[Any, list[Any]]]:
        """Each batch of a chunk as an Arrow array, with its new values."""
        meta, name, row = self._meta(chunk), chunk.name, self._above[chunk.group] + 1
        size = BATCH_BYTES * meta.num_values // max(meta.total_uncompressed_size, 1)
        rows = min(size + 1, BATCH_ROWS)
        for batch in self.file.iter_batches(rows, [chunk.group], [name], use_threads=False):
            new = converter.convert(name, batch[name].to_pylist(), range(row, row + len(batch)))
            converter.advance(len(batch) if name == self.names[0] else 0)
            row += len(batch)
            yield batch[name], new

    def pieces(self, converter: Converter, chunk: Chunk) -> Iterator[io.BytesIO]:
        """Parquet files, whose pages in order are the converted chunk."""
        field, codec = self.file.schema_arrow.field(chunk.name), self._meta(chunk).compression
        for number, (cells, new) in enumerate(self.converted(converter, chunk)):
            # A chunk has one dictionary, at its start. It gives pandas the categories' order.
            categories = None if number else converter.convert(chunk.name, _categories(cells))
            yield _piece(field, new, categories, codec)

    def _meta(self, chunk: Chunk) -> Any:
        return self.file.metadata.row_group(chunk.group).column(chunk.column)


@contextmanager
def reading() -> Iterator[None]:
    """Report what a damaged file makes PyArrow raise."""
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError, LookupError) as error:
        if getattr(error, "errno", None):
            raise
        raise LikelierError(f"The Parquet file cannot be read: {error}") from error


def _has_text(field: Any) -> bool:
    values = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
    if values not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise LikelierError(f"Column {field.name!r} holds {field.type}, not text.")
    return bool(values != pa.null())


def _categories(cells: Any) -> list[str]:
    return list(cells.dictionary.to_pylist()) if pa.types.is_dictionary(cells.type) else []


def _piece(field: Any, values: list[Any], categories: list[str] | None, codec: str) -> io.BytesIO:
    """A Parquet file of one column, with a dictionary if there are `categories` to start it."""
    cells = pa.array([*(categories or ()), *values], pa.string())
    if categories:
        cells = cells.dictionary_encode()[len(categories) :]
    pq.write_table(
        pa.table([cells], pa.schema([field.with_type(cells.type)])),
        piece := io.BytesIO(),
        use_dictionary=categories is not None,
        compression=CODECS.get(codec, codec),
        data_page_version="1.0",
    )
    return piece


def _with_new_enums(stored: bytes, names: list[str], converter: Converter) -> bytes:
    """Polars reads a value that its Enum lacks as null, so the categories are converted too."""
    schema = before = pa.ipc.read_schema(pa.py_buffer(b64decode(stored)))
    for index, field in enumerate(before):
        notes = field.metadata or {}
        for key in (key for key in notes if field.name in names and key.startswith(POLARS_ENUM)):
            old = list(_unpacked(notes[key], field.name))
            new = dict.fromkeys(map(str.encode, converter.convert(field.name, old)))
            packed = b"".join(b"%d;%b" % (len(category), category) for category in new)
            schema = schema.set(index, field.with_metadata(notes | {key: packed}))
    return stored if schema.equals(before, check_metadata=True) else b64encode(schema.serialize())


def _unpacked(packed: bytes, name: str) -> Iterator[str]:
    """Each category is its length in bytes, a semicolon, and itself."""
    at = 0
    while at < len(packed):
        mark = packed.find(b";", at)
        if mark < 0 or not packed[at:mark].isdigit():
            raise LikelierError(f"Column {name!r} is an Enum whose categories cannot be read.")
        at = mark + 1 + int(packed[at:mark])
        yield packed[mark + 1 : at].decode()
