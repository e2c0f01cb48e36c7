"""Rows as they were written, and the cleaning of their cells."""

import json
import math
import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, Protocol

import numpy as np
import polars as pl

from likelier.errors import LikelierError
from likelier.runtime.arrays import (
    FEW,
    Flags,
    Floats,
    Ints,
    detached,
    factorise,
    factorise_list,
    run_starts,
)
from likelier.tables.names import ColumnNames
from likelier.tables.read.notation import (
    AMBIGUOUS,
    NO_NUMBER,
    SHEET_ERRORS,
    Ambiguous,
    Notation,
    parse_number,
)
from likelier.tables.read.units import in_unit

BATCH_BYTES = 4 * 2**20
THREADS = min(os.cpu_count() or 1, 4)  # each holds a batch, and more would wait on the reader
BYTES_PER_COLUMN = 2**15  # a wide table needs larger batches to be worth a step per column
CODE_LENGTH = 2  # case tells codes this short apart, as with "m" and "M", or "AA" and "Aa"
MAX_WEIGHT = 1e15
# Unicode's white space. Python's `strip` would take four control characters too.
_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_WHOLE = re.compile(r"(-?\d+)\.0+")
_DECIMAL_COMMA = re.compile(r"(-?\d+),(\d+)")


def batch_bytes(n_columns: int) -> int:
    """How much of a table to read at once."""
    return min(max(BATCH_BYTES, BYTES_PER_COLUMN * n_columns), 10 * BATCH_BYTES)


class NotANumber(LikelierError):
    """A cell in a column of numbers holds something else."""


@dataclass(frozen=True)
class Origin:
    """Where rows came from, and how numbers are written there."""

    name: str
    columns: tuple[str, ...]
    notations: Mapping[str, Notation] = field(default_factory=dict)
    in_python: bool = False  # labels then keep their type; those from files are strings

    @cached_property
    def names(self) -> ColumnNames:
        return ColumnNames(self.columns, self.name)

    def find(self, name: str) -> str:
        """A column's name as the table spells it."""
        return name if name in self._exact else self.names.find(name)

    @cached_property
    def _exact(self) -> frozenset[str]:
        return frozenset(self.columns)


@dataclass(frozen=True, eq=False)
class RowBatch:
    """Some rows of a table, with their numbers as the user would count them."""

    frame: pl.DataFrame
    rows: Ints
    origin: Origin
    share: float = 0.0  # of the whole table, for progress
    empty: int = 0  # empty rows that were left out

    def __len__(self) -> int:
        return len(self.rows)

    @staticmethod
    def concat(batches: Sequence["RowBatch"]) -> "RowBatch":
        """Batches of one origin as one. It is a copy, which keeps no larger buffer alive."""
        joined = pl.concat([batch.frame for batch in batches], rechunk=True)
        joined = pl.DataFrame(list(map(detached, joined)))
        return RowBatch(
            joined, np.concatenate([batch.rows for batch in batches]), batches[0].origin
        )

    def where(self, kept: Flags) -> "RowBatch":
        if kept.all():
            return self
        return replace(self, frame=self.frame.filter(pl.Series(kept)), rows=self.rows[kept])

    def slice(self, start: int, stop: int) -> "RowBatch":
        return RowBatch(self.frame[start:stop], self.rows[start:stop], self.origin)

    def like(self, name: str, cells: pl.Series) -> "RowBatch":
        """Other cells, to be read as those of column `name` are."""
        frame = cells.to_frame(self.origin.names.find(name))
        return RowBatch(frame, np.arange(len(cells)), self.origin)

    def split(self, size: int, names: Iterable[str] | None = None) -> Iterator["RowBatch"]:
        """Consecutive parts of about `size` bytes, in all columns or in those named."""
        if len(self) == 1:
            return iter([self.slice(0, 1) if self.empty else self])
        starts = run_starts(np.cumsum(self.sizes(names)) // size).tolist()
        return map(self.slice, starts, [*starts[1:], len(self)])

    def sizes(self, names: Iterable[str] | None = None) -> Ints:
        """About how many bytes each row holds, in all columns or in those named."""
        columns = list(self.frame if names is None else map(self._cells, names))
        sizes = np.full(len(self), 8 * max(len(columns), 1))
        for cells in columns:
            if cells.dtype == pl.String:
                sizes += cells.str.len_bytes().fill_null(0).to_numpy()
        return sizes

    def location(self, at: int) -> str:
        """The file and row, for a message."""
        return f"{self.origin.name}, row {self.rows[at]}"

    def texts(self, name: str, missing: Collection[str]) -> pl.Series:
        """Stripped strings, and null for a missing cell."""
        cells, marks = as_strings(self._cells(name)), ["", *missing]
        if len(cells) <= FEW:
            few = [cell and cell.strip(_SPACES) for cell in cells.to_list()]
            few = [None if cell in marks else cell for cell in few]
            return cells if few == cells.to_list() else pl.Series(cells.name, few, pl.String)
        cells = cells.str.strip_chars()
        absent = cells.is_in(marks)
        return cells.set(absent, None) if absent.any() else cells

    def labels(self, name: str, missing: Collection[str]) -> pl.Series:
        """Labels as they were written. A float that is whole, as pandas makes them, loses ".0"."""
        labels = self.texts(name, missing)
        return labels.str.strip_suffix(".0") if self._cells(name).dtype.is_float() else labels

    def label_type(self, name: str) -> str:
        dtype = self._cells(name).dtype if self.origin.in_python else pl.String()
        if dtype == pl.Boolean:
            return "bool"
        return "int" if dtype.is_integer() else "float" if dtype.is_float() else "str"

    def categories(self, name: str, missing: Collection[str]) -> tuple[Ints, list[str | None]]:
        """Each cell's index, or -1, among strings that stay the same however a table is saved."""
        indices, distinct = factorise_list(as_strings(self._cells(name)))
        comma = self._notation(name).point == ","
        return indices, [category(cell.strip(), missing, comma) for cell in distinct]

    def has_numeric_type(self, name: str) -> bool:
        return self._cells(name).dtype.is_numeric()

    def numbers(
        self, name: str, missing: Collection[str], *, unit: str = "", strict: bool = True
    ) -> pl.Series:
        """Floats, and null for a missing or infinite one. Other cells raise, or else give NaN."""
        cells = self._cells(name)
        notation = self._notation(name)
        typed = cells.dtype.is_numeric() or cells.dtype == pl.Boolean
        if typed or (cells.dtype == pl.String and notation.point == "."):
            floats = cells.cast(pl.Float64, strict=False)
            if floats.null_count() == cells.null_count():  # the usual case: nothing to clean
                values = floats.to_numpy()
                present = np.isfinite(values)
                for mark in _numeric_marks(tuple(missing)):
                    present &= values != mark
                if present.all():
                    return floats
                return pl.Series(np.where(present, values, np.nan), nan_to_null=True)
        cells = self.texts(name, missing)
        parsed = cells.cast(pl.Float64, strict=False)
        hard = parsed.is_null() & cells.is_not_null()
        if notation.point == ",":
            hard |= cells.str.contains(AMBIGUOUS).fill_null(False)
        values, at = parsed.to_numpy(writable=True), np.flatnonzero(hard.to_numpy())
        values[np.isnan(values)] = np.inf  # from here on, NaN is a cell that is no number
        if len(at):
            indices, distinct = factorise(cells.gather(at))
            read = [self._number(cell, cells, notation, unit, strict) for cell in distinct]
            values[at] = np.array(read)[indices]
        absent = np.isinf(values) | np.isin(values, _numeric_marks(tuple(missing)))
        return pl.Series(values).scatter(np.flatnonzero(absent), None)

    def weights(self, name: str) -> Floats:
        """How much each row counts."""
        weights = self.numbers(name, ()).to_numpy()
        if len(wrong := np.flatnonzero(~((weights >= 0) & (weights <= MAX_WEIGHT)))):
            raise LikelierError(
                f"{self.location(wrong[0])}: the weight in {name!r} must be a number from 0 to "
                f"{MAX_WEIGHT:g}."
            )
        return weights

    def _number(
        self, cell: str, cells: pl.Series, notation: Notation, unit: str, strict: bool
    ) -> float:
        if cell.lower() in NO_NUMBER or cell in SHEET_ERRORS:
            return math.inf
        try:
            number = parse_number(cell, notation)
            if number is None and unit:
                number = in_unit(cell, unit, partial(parse_number, notation=notation))
            if number is not None or not strict:
                return math.nan if number is None else number
            error: type[LikelierError] = NotANumber
            fault = f"is not a number{unit and f' ({unit})'}"
        except Ambiguous:
            if not strict:
                return 0.0  # it is a number, which is all that is asked
            error = LikelierError
            fault = "could have a decimal or a thousands mark. Name the decimal one with --decimal"
        location = self.location(int((cells == cell).arg_true()[0]))
        raise error(f"{location}: {cell[:60]!r} in column {cells.name!r} {fault}.")

    def _cells(self, name: str) -> pl.Series:
        return self.frame.get_column(self.origin.find(name))

    def _notation(self, name: str) -> Notation:
        return self.origin.notations.get(self.origin.find(name), Notation())


class Table(Protocol):
    """Rows that can be read any number of times."""

    @property
    def name(self) -> str: ...
    @property
    def columns(self) -> Sequence[str]: ...
    def batches(self) -> Iterator[RowBatch]: ...


def frame_batches(
    frame: pl.DataFrame, origin: Origin, first_row: int, length: int | None = None
) -> Iterator[RowBatch]:
    """Batches of a frame that is all or part of a table of `length` rows."""
    whole = RowBatch(frame, np.arange(first_row, first_row + len(frame)), origin)
    for part in whole.split(batch_bytes(frame.width)):
        yield RowBatch(part.frame, part.rows, origin, len(part) / (length or len(frame)))


def as_strings(cells: pl.Series) -> pl.Series:
    """Any column as strings."""
    if cells.dtype == pl.String:
        return cells
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String)
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.Series(cells.name, map(as_string, cells.to_list()), dtype=pl.String)
    return cells.cast(pl.String)


def as_string(value: Any) -> str | None:
    """Any value as a string, or None if it is None or NaN."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


@cache
def _numeric_marks(missing: tuple[str, ...]) -> list[float]:
    """The marks for missing cells that are numbers, such as -999."""
    return pl.Series(missing, dtype=pl.String).cast(pl.Float64, strict=False).drop_nulls().to_list()


def category(cell: str, missing: Collection[str] = (), decimal_comma: bool = False) -> str | None:
    """What all spellings of a stripped cell share, or None if it is missing."""
    if not cell or cell in missing:
        return None
    cell = " ".join(unicodedata.normalize("NFKC", cell).split())
    if decimal_comma and (match := _DECIMAL_COMMA.fullmatch(cell)):
        cell = f"{match[1]}.{match[2]}"
    if match := _WHOLE.fullmatch(cell):
        return match[1]
    return cell.casefold() if len(cell) > CODE_LENGTH else cell
