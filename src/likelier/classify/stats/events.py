"""What a column's cells show, in the form that is counted and scored."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from likelier.classify.stats.moments import tally_moments
from likelier.classify.stats.tally import Tally
from likelier.runtime.arrays import Floats, Ints, ranges


@dataclass(frozen=True)
class Events:
    """Row rows[i] shows keys[i]: a category, a bin, a word or a hash."""

    n_rows: int
    rows: Ints
    keys: Ints
    words: list[str] | None = None  # what the keys stand for, if strings
    numbers: Floats | None = None  # or, for a Gaussian column, if numbers
    pieces: tuple[Ints, Ints] | None = None  # or word keys, ascending, and their pieces' hashes

    @property
    def n_keys(self) -> int:
        return int(self.keys.max(initial=-1)) + 1

    def tally(self, classes: Ints, weights: Floats | None = None) -> Tally:
        """Count the events, given each row's class and any weight."""
        amounts = None if weights is None else weights[self.rows]
        if self.numbers is not None:
            return tally_moments(self.numbers, classes[self.rows], amounts)
        keys, words = self.keys, None
        if self.words is not None:
            words = pl.Series("", self.words, pl.String)
            order = words.arg_sort().to_numpy()
            ranks = np.empty(len(order), dtype=np.int64)
            ranks[order] = np.arange(len(order))
            keys, words = ranks.take(keys), words.gather(order)
        tally = Tally.of(keys, classes[self.rows], amounts, words)
        if self.pieces is None:
            return tally
        # Counting words first, and then their pieces, visits each distinct word once.
        word_ids, hashes = self.pieces
        sizes = np.bincount(word_ids, minlength=self.keys.max(initial=0) + 1)
        starts, lengths = (np.cumsum(sizes) - sizes).take(tally.keys), sizes.take(tally.keys)
        return Tally.of(
            hashes[ranges(starts, lengths)],
            np.repeat(tally.classes, lengths),
            np.repeat(tally.counts, lengths),
        )
