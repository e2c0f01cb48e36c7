"""Rewriting text columns of a Parquet file.

Any library would write the other columns back with its own types, so they are never decoded.
"""

import io
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from likelier.errors import LikelierError
from likelier.io.tables.cells import Change
from likelier.io.tables.names import ColumnNames
from likelier.io.tables.parquet_layout import KEY, KEY_VALUES, VALUE, read_footer, replace_chunks

BATCH_ROWS, BATCH_BYTES = 2**15, 2**22
SAMPLE_BATCH = 256  # rows
READ_BUFFER = 2**20  # without one, a whole column of a row group is read at once
CODECS = {"UNCOMPRESSED": "NONE", "UNKNOWN": "SNAPPY"}  # PyArrow cannot name Hadoop's LZ4
POLARS_ENUM = b"_PL_ENUM_VALUES"  # starts the key of a field's categories, in the Arrow schema
Convert = Callable[..., list[Any]]  # takes values, and are_cells=False if they are categories


def rewrite_parquet(
    source: BinaryIO,
    sink: BinaryIO,
    columns: Sequence[str],
    converter: Callable[[str, Iterator[Any]], Convert],
    on_rows: Callable[[int, list[Change]], None],
) -> None:
    """Copy a table, with the values and the categories of `columns` converted.

    `converter` makes a named column's function, and may read as many of its values as it needs.
    """

    def values(name: str) -> Iterator[Any]:
        for batch in table.iter_batches(SAMPLE_BATCH, columns=[name], use_threads=False):
            yield from batch[name].to_pylist()

    def pieces(group: int, column: int, name: str) -> Iterator[BinaryIO]:
        chunk = table.metadata.row_group(group).column(column)
        size = BATCH_BYTES * chunk.num_values // max(chunk.total_uncompressed_size, 1)
        batches = table.iter_batches(min(size + 1, BATCH_ROWS), [group], [name], use_threads=False)
        for number, cells in enumerate(batch[name] for batch in batches):
            new = convert[name](old := cells.to_pylist())
            pairs = enumerate(zip(old, new, strict=True), done[name] + 1)
            changes = [Change(row, name, a, b) for row, (a, b) in pairs if a != b]
            on_rows(len(old) if name == names[0] else 0, changes)
            done[name] += len(old)
            # A chunk has one dictionary, at its start. It gives pandas the categories' order.
            categories = None if number else convert[name](_categories(cells), are_cells=False)
            yield _piece(table.schema_arrow.field(name), new, categories, chunk.compression)

    try:
        table = pq.ParquetFile(source, buffer_size=READ_BUFFER, pre_buffer=False)
        footer, length = read_footer(source)
        found = dict.fromkeys(map(ColumnNames(table.schema_arrow.names).find, columns))
        names = [name for name in found if _has_text(table.schema_arrow.field(name))]
        convert = {name: converter(name, values(name)) for name in names}
        done = dict.fromkeys(names, 0)
        for entry in footer.get(KEY_VALUES, (None, []))[1]:
            if entry[KEY] == b"ARROW:schema":
                entry[VALUE] = _with_new_enums(entry[VALUE], convert)
        replace_chunks(source, sink, footer, length, names, pieces)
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
