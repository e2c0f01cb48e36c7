"""Rewriting text columns of a Parquet file.

Any library would write the other columns back with its own types, so they are never decoded.
"""

import io
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate, islice
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from likelier.errors import LikelierError
from likelier.tables.names import ColumnNames
from likelier.tables.rewrite.cells import Change, Convert, Converter, OnRows
from likelier.tables.rewrite.parquet_layout import (
    KEY,
    KEY_VALUES,
    VALUE,
    Chunk,
    read_footer,
    replace_chunks,
)
from likelier.tables.rewrite.thrift import Struct

BATCH_ROWS, BATCH_BYTES = 2**15, 2**22
SAMPLE_BATCH = 256  # rows
LEAST_CELL = 32  # bytes of text that cost as much as a cell, however short
READ_BUFFER = 2**20  # without one, a whole column of a row group is read at once
CODECS = {"UNCOMPRESSED": "NONE", "UNKNOWN": "SNAPPY"}  # PyArrow cannot name Hadoop's LZ4
POLARS_ENUM = b"_PL_ENUM_VALUES"  # starts the key of a field's categories, in the Arrow schema


def rewrite_parquet(
    source: BinaryIO, sink: BinaryIO, columns: Sequence[str], converter: Converter, on_rows: OnRows
) -> None:
    """Copy a table, with the values and the categories of `columns` converted.

    `converter` makes a named column's function, and may read as many of its values as it needs.
    """
    with reading():
        table = TextColumns(source, columns)
        convert = {name: converter(name, table.values(name)) for name in table.names}
        footer, length = converted_footer(source, convert)

        def pieces(chunk: Chunk) -> Iterator[BinaryIO]:
            return table.pieces(chunk, convert[chunk.name], on_rows)

        replace_chunks(source, sink, footer, length, table.names, pieces)


class TextColumns:
    """Some columns of text in a Parquet file."""

    def __init__(self, source: BinaryIO, columns: Sequence[str]) -> None:
        self.file = pq.ParquetFile(source, buffer_size=READ_BUFFER, pre_buffer=False)
        read_footer(source)  # refuses an encrypted file before any work
        schema, metadata = self.file.schema_arrow, self.file.metadata
        found = dict.fromkeys(map(ColumnNames(schema.names).find, columns))
        self.names = [name for name in found if _has_text(schema.field(name))]
        lengths = (metadata.row_group(group).num_rows for group in range(metadata.num_row_groups))
        self._above = list(accumulate(lengths, initial=0))

    def values(self, name: str) -> Iterator[Any]:
        for batch in self.file.iter_batches(SAMPLE_BATCH, columns=[name], use_threads=False):
            yield from batch[name].to_pylist()

    def cell_size(self, name: str) -> int:
        """About how many bytes a cell has, which a dictionary may store in a few bits."""
        first = [len(value or "") for value in islice(self.values(name), SAMPLE_BATCH)]
        return max(sum(first) // max(len(first), 1), LEAST_CELL)

    def size(self, chunk: Chunk, cell_size: int) -> int:
        """About how many bytes of text a chunk has."""
        meta = self._meta(chunk)
        return int(max(meta.total_uncompressed_size, cell_size * meta.num_values))

    def pieces(self, chunk: Chunk, convert: Convert, on_rows: OnRows) -> Iterator[BinaryIO]:
        """Parquet files, whose pages in order are the converted chunk."""
        meta, name, done = self._meta(chunk), chunk.name, self._above[chunk.group]
        size = BATCH_BYTES * meta.num_values // max(meta.total_uncompressed_size, 1)
        rows = min(size + 1, BATCH_ROWS)
        batches = self.file.iter_batches(rows, [chunk.group], [name], use_threads=False)
        for number, cells in enumerate(batch[name] for batch in batches):
            new = convert(old := cells.to_pylist())
            pairs = enumerate(zip(old, new, strict=True), done + 1)
            changes = [Change(row, name, a, b) for row, (a, b) in pairs if a != b]
            on_rows(len(old) if name == self.names[0] else 0, changes)
            done += len(old)
            # A chunk has one dictionary, at its start. It gives pandas the categories' order.
            categories = None if number else convert(_categories(cells), are_cells=False)
            yield _piece(self.file.schema_arrow.field(name), new, categories, meta.compression)

    def _meta(self, chunk: Chunk) -> Any:
        return self.file.metadata.row_group(chunk.group).column(chunk.column)


def converted_footer(source: BinaryIO, convert: Mapping[str, Convert]) -> tuple[Struct, int]:
    """The footer with its categories converted, and where it starts."""
    footer, length = read_footer(source)
    for entry in footer.get(KEY_VALUES, (None, []))[1]:
        if entry[KEY] == b"ARROW:schema":
            entry[VALUE] = _with_new_enums(entry[VALUE], convert)
    return footer, length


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


def _piece(field: Any, values: list[Any], categories: list[str] | None, codec: str) -> BinaryIO:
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


def _with_new_enums(stored: bytes, convert: Mapping[str, Convert]) -> bytes:
    """Polars reads a value that its Enum lacks as null, so the categories are converted too."""
    schema = before = pa.ipc.read_schema(pa.py_buffer(b64decode(stored)))
    for place, field in enumerate(before):
        notes = field.metadata or {}
        for key in (key for key in notes if field.name in convert and key.startswith(POLARS_ENUM)):
            old = list(_unpacked(notes[key], field.name))
            new = dict.fromkeys(map(str.encode, convert[field.name](old, are_cells=False)))
            packed = b"".join(b"%d;%b" % (len(category), category) for category in new)
            schema = schema.set(place, field.with_metadata(notes | {key: packed}))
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
