"""What a column's cells show, in the form that is counted and scored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from likelier.classify.moments import tally_moments
from likelier.classify.settings import NUMERIC, TEXT, Column, Factor
from likelier.classify.tally import Tally
from likelier.classify.text import RUNS, Tokens
from likelier.io.tables.batches import RowBatch
from likelier.runtime.arrays import Floats, Ints, factorise, ranges, run_starts


@dataclass(frozen=True)
class Events:
    """Row rows[i] shows keys[i]: a category, a bin, a word or a hash."""

    n_rows: int
    rows: Ints
    keys: Ints
    words: pl.Series | None = None  # what the keys stand for, if strings
    numbers: Floats | None = None  # or, for a Gaussian column, if numbers
    pieces: tuple[Ints, Ints] | None = None  # or which key has which piece, by ascending key

    def tally(self, classes: Ints) -> Tally:
        """Count the events, given each row's class."""
        if self.numbers is not None:
            return tally_moments(self.numbers, classes[self.rows])
        tally = Tally.of(self.keys, classes[self.rows], words=self.words)
        if self.pieces is None:
            return tally
        # Counting words first, and then their pieces, visits each distinct word once.
        owners, hashes = self.pieces
        starts = np.searchsorted(owners, tally.keys)
        lengths = np.searchsorted(owners, tally.keys, side="right") - starts
        return Tally.of(
            hashes[ranges(starts, lengths)],
            np.repeat(tally.classes, lengths),
            np.repeat(tally.counts, lengths),
        )


def read_column(batch: RowBatch, column: Column, missing: Sequence[str]) -> pl.Series:
    """A column's cells as its kind needs them, with nulls for the missing ones."""
    if column.kind in NUMERIC:
        return batch.numbers(column.name, missing)
    if column.kind in TEXT:
        return batch.texts(column.name, missing)
    return batch.categories(column.name, missing)


def find_events(
    column: Column, cells: pl.Series, factors: Sequence[Factor], *, plain: bool
) -> Iterator[Events]:
    """The events of each of `factors` in cells that `read_column` gave."""
    tokens = None
    for factor in factors:
        if factor.view == "presence":
            present = cells.is_not_null().to_numpy().astype(np.int64)
            yield Events(len(cells), np.arange(len(cells)), present)
        elif factor.view == "value":
            yield _value_events(column, cells)
        else:
            tokens = tokens or Tokens(cells, plain=plain)
            yield _text_events(tokens, factor.view, repeats=plain and column.kind != "bernoulli")


def _value_events(column: Column, cells: pl.Series) -> Events:
    rows = np.flatnonzero(cells.is_not_null().to_numpy())
    values = cells.drop_nulls()
    if column.kind == "gaussian":
        return Events(len(cells), rows, np.arange(len(rows)), numbers=values.to_numpy())
    if column.kind == "binned":
        return Events(len(cells), rows, np.searchsorted(column.edges, values.to_numpy()))
    return Events(len(cells), rows, *factorise(values))


def _text_events(tokens: Tokens, view: str, *, repeats: bool) -> Events:
    rows, keys = tokens.runs(RUNS[view]) if view in RUNS else (tokens.rows, tokens.keys)
    if not repeats:
        # Words come in bursts, so a second use in one text is little more evidence.
        bits = tokens.n_texts.bit_length()
        both = np.sort(keys << bits | rows)
        both = both[run_starts(both)]
        rows, keys = both & 2**bits - 1, both >> bits
    return Events(
        tokens.n_texts,
        rows,
        keys,
        words=tokens.words if view == "words" else None,
        pieces=tokens.pieces() if view == "pieces" else None,
    )
