"""JSON Lines files, a batch at a time."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from likelier.errors import LikelierError
from likelier.io.blocks import WHOLE, Block
from likelier.tables.detect import wrong_encoding
from likelier.tables.json_lines import load_object
from likelier.tables.names import MOST_COLUMNS, column_key, tidy_names
from likelier.tables.read.batches import BATCH_BYTES, Origin, RowBatch, as_string, batch_bytes
from likelier.tables.read.delimited import utf8_reader
from likelier.tables.row_blocks import row_blocks

Shapes = list[dict[str, None]]  # the keys of each line that had a new one


@dataclass(frozen=True)
class JsonLines:
    """A file with one JSON object a line. A key that a line lacks is a missing cell."""

    path: Path
    name: str
    encoding: str
    block: Block = WHOLE
    shapes: Shapes | None = None  # of the whole file, if they are known

    def parts(self) -> list["JsonLines"]:
        """Tables that have these rows between them, once each is given the `shapes` of all."""
        return [replace(self, block=block) for block in row_blocks(self.path, self.encoding, None)]

    def own_shapes(self) -> Shapes:
        seen: dict[str, None] = {}
        shapes = []
        for records, *_ in self._records(BATCH_BYTES):
            for record in records.values():
                if not record.keys() <= seen.keys():
                    shapes.append(dict.fromkeys(record))
                    seen |= shapes[-1]
                    if len(seen) > MOST_COLUMNS:  # enough for `spellings` to refuse
                        return shapes
        return shapes

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each key, as it was first written."""
        spellings: dict[str, str] = {}
        for keys in self.own_shapes() if self.shapes is None else self.shapes:
            if new := [key for key in keys if key not in spellings]:
                known = {column_key(k): v for k, v in spellings.items() if k not in keys}
                spellings |= {key: known.get(column_key(key), key) for key in new}
                tidy_names(list(spellings), self.name)  # stops at the limit
        if not spellings:
            raise LikelierError(f"{self.name} is empty.")
        return spellings

    @cached_property
    def header(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.spellings.values()))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tidy_names(self.header, self.name)

    def batches(self) -> Iterator[RowBatch]:
        origin = Origin(self.name, self.columns)
        for records, empty, share in self._records(batch_bytes(len(self.columns))):
            cells: dict[str, list[str | None]] = {key: [None] * len(records) for key in self.header}
            for at, (row, record) in enumerate(records.items()):
                for key, value in record.items():
                    column = cells[self.spellings[key]]
                    if column[at] is not None:
                        raise LikelierError(f"{self.name}, row {row}: {key!r} is given twice.")
                    column[at] = value if isinstance(value, str) else as_string(value)
            frame = pl.DataFrame(
                list(cells.values()), dict.fromkeys(self.columns, pl.String), orient="col"
            )
            yield RowBatch(frame, np.fromiter(records, np.int64), origin, share, empty)

    def _records(self, size: int) -> Iterator[tuple[dict[int, dict[str, Any]], int, float]]:
        """Records by line number, the number of blank lines, and the batch's share of the file."""
        first, whole = self.block.rows + 1, max(self.path.stat().st_size, 1)
        with utf8_reader(self.path, self.encoding, self.block) as read:
            while raw := read(size):
                lines = raw.splitlines()
                records = {
                    row: self._record(line, row)
                    for row, line in enumerate(lines, first)
                    if line.removeprefix(BOM_UTF8).strip()
                }
                yield records, len(lines) - len(records), len(raw) / whole
                first += len(lines)

    def _record(self, line: bytes, row: int) -> dict[str, Any]:
        location = f"{self.name}, row {row}"
        try:
            record = load_object(line.decode(), location)
            if b"\\ud" in line or b"\\uD" in line:
                json.dumps(record, ensure_ascii=False).encode()
        except UnicodeDecodeError as error:
            raise LikelierError(f"{location}: this {wrong_encoding(self.encoding)}") from error
        except UnicodeEncodeError as error:
            raise LikelierError(f"{location}: a string holds half of a surrogate pair.") from error
        return record
