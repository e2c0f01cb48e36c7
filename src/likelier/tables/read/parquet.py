"""Parquet files, a batch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from likelier.errors import LikelierError
from likelier.io import blocks
from likelier.tables.names import tidy_names
from likelier.tables.read.batches import Origin, RowBatch, frame_batches
from likelier.tables.read.errors import reading

PARQUET_ROWS = 100_000
SIZING_ROWS = 1_000  # show how large a file's rows are once unpacked


@dataclass(frozen=True)
class Parquet:
    """Some rows of a Parquet file, read a slice at a time."""

    path: Path
    name: str
    header: tuple[str, ...]
    columns: tuple[str, ...]
    rows: range

    @classmethod
    def open(cls, path: Path, name: str) -> "Parquet":
        with reading(name, "Parquet"):
            header = tuple(_scan(path).collect_schema().names())
            length = _scan(path).select(pl.len()).collect().item()
        return cls(path, name, header, tidy_names(header, name), range(length))

    def parts(self) -> list["Parquet"]:
        """Tables that have these rows between them."""
        with reading(self.name, "Parquet"):
            first = _scan(self.path).head(SIZING_ROWS).collect()
        unpacked = int(first.estimated_size()) * len(self.rows) // max(len(first), 1)
        size = max(self.path.stat().st_size, unpacked)
        step = len(self.rows) * blocks.BLOCK_BYTES // size + 1
        return [replace(self, rows=rows) for rows in _slices(self.rows, step)]

    def batches(self) -> Iterator[RowBatch]:
        origin = Origin(self.name, self.columns)
        for rows in _slices(self.rows, PARQUET_ROWS):
            with reading(self.name, "Parquet"):
                frame = _scan(self.path).slice(rows.start, len(rows)).collect()
            if len(frame) != len(rows):
                raise LikelierError(f"{self.name} is damaged: it lacks some of its rows.")
            frame.columns = list(self.columns)
            yield from frame_batches(frame, origin, rows.start + 1, len(self.rows))


def _scan(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)


def _slices(rows: range, step: int) -> Iterator[range]:
    return (rows[at : at + step] for at in range(0, len(rows), step))
