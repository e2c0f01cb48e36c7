"""Parquet, through PyArrow: Polars would write the other columns back with its own types."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from likelier.checker.tables.cells import Change, Fixer, no_such_column
from likelier.errors import LikelierError

BATCH_ROWS = 2**15
READ_BUFFER = 2**20  # without one, a whole column of a row group is read at once


def fix_parquet(source: BinaryIO, sink: BinaryIO, columns: Sequence[str], fixer: Fixer) -> None:
    """Copy the table with `columns` fixed, keeping its schema, metadata and compression."""
    if not source.seekable():
        raise LikelierError("Parquet cannot be read from a pipe. Name the file.")
    if sink.isatty():
        raise LikelierError("Parquet is not for a terminal. Use -o FILE, -w or --diff.")
    try:
        _copy(source, sink, columns, fixer)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        if getattr(error, "errno", None):
            raise
        raise LikelierError(f"The Parquet file cannot be read: {error}") from error


def _copy(source: BinaryIO, sink: BinaryIO, columns: Sequence[str], fixer: Fixer) -> None:
    metadata = pq.read_metadata(source)
    # Spark's old timestamps count microseconds, and its year 9999 overflows in nanoseconds.
    unit = "us" if metadata.created_by.startswith("parquet-mr") else "ns"
    table = pq.ParquetFile(
        source, buffer_size=READ_BUFFER, pre_buffer=False, coerce_int96_timestamp_unit=unit
    )
    schema = table.schema_arrow
    places = [_place(column, schema) for column in columns]
    with pq.ParquetWriter(
        sink,
        schema,
        compression=_compression(metadata),
        use_deprecated_int96_timestamps=any(c.physical_type == "INT96" for c in table.schema),
    ) as writer:
        done = 0
        for batch in table.iter_batches(BATCH_ROWS, use_threads=False):
            arrays, changes = batch.columns, []
            for column, place in zip(columns, places, strict=True):
                old = arrays[place].to_pylist()
                new = fixer.corrector.fix_many(old)
                pairs = enumerate(zip(old, new, strict=True), done + 1)
                changes += [Change(row, column, a, b) for row, (a, b) in pairs if a != b]
                arrays[place] = _like(arrays[place], old, new)
            writer.write_batch(pa.RecordBatch.from_arrays(arrays, schema=schema))
            fixer.on_rows(batch.num_rows, sorted(changes))
            done += batch.num_rows


def _place(column: str, schema: Any) -> int:
    if column not in schema.names:
        raise no_such_column(column, schema.names)
    place: int = schema.names.index(column)
    kind = schema.field(place).type
    values = kind.value_type if pa.types.is_dictionary(kind) else kind
    if values not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise LikelierError(f"Column {column!r} holds {kind}, not text.")
    return place


def _like(array: Any, old: list[str | None], new: list[str | None]) -> Any:
    """The values `new` in the type of `array`. Categories keep their order, and may merge."""
    if not pa.types.is_dictionary(array.type):
        return pa.array(new, array.type)
    fixed = dict(zip(old, new, strict=True))
    categories = [fixed.get(category, category) for category in array.dictionary.to_pylist()]
    merged = pa.array(categories, array.type.value_type).dictionary_encode()
    indices = merged.indices.take(array.indices).cast(array.type.index_type)
    return pa.DictionaryArray.from_arrays(indices, merged.dictionary, ordered=array.type.ordered)


def _compression(metadata: Any) -> str:
    name = metadata.row_group(0).column(0).compression if metadata.num_row_groups else "SNAPPY"
    return str({"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4", "UNKNOWN": "SNAPPY"}.get(name, name))
