"""Columns of text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import polars as pl

from likelier.classify.columns.column import Column, SearchGrid
from likelier.classify.columns.tokens import NGRAMS, Tokens
from likelier.classify.stats.events import Events
from likelier.classify.stats.likelihoods import (
    BernoulliLikelihood,
    ComplementLikelihood,
    Likelihood,
)
from likelier.classify.stats.tally import Amounts, Tally
from likelier.runtime.arrays import Ints

PRESENT_CELL = "(not missing)"
ALPHAS = (0.3, 0.01, 0.05, 1)


@dataclass(frozen=True)
class Multinomial(Column):
    """A text as a bag of words, word n-grams and character n-grams."""

    kind = "multinomial"
    group = "text"
    views: ClassVar[tuple[str, ...]] = ("words", "pairs", "triples", "pieces")
    repeats: ClassVar[bool] = True  # whether the plain model counts a word's every use

    def shown(self, cell: str | float | None, written: str | None) -> str:
        return super().shown(cell, PRESENT_CELL)

    def _events(self, cells: pl.Series, views: Sequence[str], plain: bool) -> Iterator[Events]:
        tokens, found = Tokens(cells, plain=plain), dict[int, tuple[Ints, Ints]]()
        for view in views:
            if (length := NGRAMS.get(view, 1)) not in found:
                # Words come in bursts, so a second use in one text is little more evidence.
                found[length] = tokens.ngrams(length, once=not (plain and self.repeats))
            yield Events(
                len(cells),
                *(found.pop(length) if view in NGRAMS else found[length]),
                words=tokens.words if view == "words" else None,
                pieces=tokens.pieces() if view == "pieces" else None,
            )

    def _search(self, rows: float) -> SearchGrid:
        return {"focus": (0, 0.5, 1), "alpha": ALPHAS, "damping": (0.5, 0.25, 0.75)}


@dataclass(frozen=True)
class Bernoulli(Multinomial):
    """A text as the words that it has, and those that it lacks."""

    kind = "bernoulli"
    views = ("words",)
    repeats = False

    def _likelihood(
        self, tally: Tally, class_rows: Amounts, events: Events, plain: bool
    ) -> Likelihood:
        return BernoulliLikelihood(tally, class_rows, events)

    def _search(self, rows: float) -> SearchGrid:
        return {"alpha": ALPHAS}


@dataclass(frozen=True)
class Complement(Multinomial):
    """A text scored by how unlike the other classes it is."""

    kind = "complement"
    generative = False

    def _likelihood(
        self, tally: Tally, class_rows: Amounts, events: Events, plain: bool
    ) -> Likelihood:
        return ComplementLikelihood(tally, class_rows, events)
