"""log P(event | class), from counts and their smoothing."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from likelier.classify.kernel import loops
from likelier.classify.stats.events import Events
from likelier.classify.stats.factors import Factor
from likelier.classify.stats.moments import normals
from likelier.classify.stats.tally import Amounts, Tally
from likelier.runtime.arrays import Floats, Ints

# A class's deviation is at least this share of its own column's, so that no other column, such
# as a timestamp, affects it. Its square is scikit-learn's var_smoothing.
MIN_DEVIATION = 1e-9**0.5
MAX_Z_SCORE = 1e100  # deviations; the square must not overflow
MAX_EVIDENCE = 20.0  # nats from one number when tuned: real tails are heavier than a Gaussian's
MIN_FOCUS = 0.05  # the entropy weight of a word that all classes use alike


class Terms(NamedTuple):
    """A column for each distinct event: each log likelihood, and under them how many things seen
    in training it stands for."""

    table: Floats
    absent: Floats | None = None  # Bernoulli: the log likelihood of a text with no words

    def of_words(self, indices: Ints, word_ids: Ints, n_words: int) -> "Terms":
        """Given pieces' columns and whose they are, a column for each word."""
        return Terms(_sums(self.table, indices, word_ids, n_words), self.absent)


class Scored(NamedTuple):
    """Events under one factor. Each has a column of `terms`."""

    factor: Factor
    events: Events
    terms: Terms
    indices: Ints

    def of_rows(self) -> tuple[Floats, Floats]:
        """Each row's log likelihood, classes by rows, and how many of its events were known."""
        sums = _sums(self.terms.table, self.indices, self.events.rows, self.events.n_rows)
        logs, lengths = sums[:-1], sums[-1]
        if self.terms.absent is not None:
            logs += self.terms.absent
        if self.factor.damping:
            logs /= self.divisors(lengths)
        return logs, lengths

    def divisors(self, lengths: Floats) -> Floats:
        """What each row's evidence is divided by. A long text's words are far from independent."""
        return np.maximum(lengths, 1.0) ** self.factor.damping


class Likelihood:
    """Some events, looked up once in a tally, to be scored under any smoothing.

    A missing cell has no event, and an event never seen in training has the same likelihood in
    every class. Neither is evidence.
    """

    def __init__(self, tally: Tally, class_rows: Amounts, events: Events) -> None:
        self.tally, self.events = tally, events
        self.class_rows = class_rows[:, None].astype(np.float64)
        self.indices = events.keys  # of each event in `Terms.table`

    def terms(self, factor: Factor) -> Terms:
        """Each log likelihood that `indices` may point to."""
        raise NotImplementedError

    def scored(self, factor: Factor) -> Scored:
        return Scored(factor, self.events, self.terms(factor), self.indices)

    def of_rows(self, factor: Factor) -> Floats:
        """Each row's log likelihood, classes by rows, before the factor's weight."""
        return self.scored(factor).of_rows()[0]


class CategoricalLikelihood(Likelihood):
    """Draws from a list of outcomes: categories, words, or hashed n-grams."""

    def __init__(self, tally: Tally, class_rows: Amounts, events: Events) -> None:
        super().__init__(tally, class_rows, events)
        self.counts = tally.dense(self._keys(), len(class_rows))

    def terms(self, factor: Factor) -> Terms:
        counts = _spread(self.counts, factor.spread) if factor.spread else self.counts
        known, totals = counts.sum(axis=0) > 0, self.tally.totals(len(counts))
        with np.errstate(divide="ignore", invalid="ignore"):
            logs, absent = self._logs(counts, totals, factor.alpha)
        logs[:, ~known] = 0
        if factor.focus:
            logs *= self._focus**factor.focus
        terms, events = Terms(np.vstack([logs, known]), absent), self.events
        if events.pieces is None:
            return terms
        return terms.of_words(self.piece_indices, events.pieces[0], events.n_keys)

    def _keys(self) -> Ints:
        if self.events.words is not None:
            return self.tally.keys_of(pl.Series("", self.events.words, pl.String))
        if self.events.pieces is not None:
            keys, self.piece_indices = np.unique(self.events.pieces[1], return_inverse=True)
        else:
            keys, self.indices = np.unique(self.events.keys, return_inverse=True)
        return keys

    def _logs(self, counts: Floats, totals: Floats, alpha: float) -> tuple[Floats, Floats | None]:
        return _dirichlet(counts, totals, self.tally.size, alpha), None

    @cached_property
    def _focus(self) -> Floats:
        """About 1 for a word that one class uses, and about 0 for one that all use alike."""
        totals = self.tally.totals(len(self.counts))
        rates = self.counts / np.where(totals > 0, totals, 1)
        shares = rates / np.maximum(rates.sum(axis=0), 1e-300)
        logs = np.log(shares, out=np.zeros_like(shares), where=shares > 0)
        entropy = -(shares * logs).sum(axis=0) / np.log(max(len(shares), 2))
        return 1 + MIN_FOCUS - entropy  # type: ignore[no-any-return]


class BinnedLikelihood(CategoricalLikelihood):
    """Draws from bins, of which even the empty ones are known to exist."""

    def __init__(self, tally: Tally, class_rows: Amounts, events: Events, bins: int) -> None:
        self.bins = bins
        super().__init__(tally, class_rows, events)

    def _keys(self) -> Ints:
        return np.arange(self.bins)

    def _logs(self, counts: Floats, totals: Floats, alpha: float) -> tuple[Floats, None]:
        return _dirichlet(counts, totals, self.bins, alpha), None


class ComplementLikelihood(CategoricalLikelihood):
    """Minus the log likelihood of a word in all the other classes together."""

    def _logs(self, counts: Floats, totals: Floats, alpha: float) -> tuple[Floats, None]:
        others, rest = counts.sum(axis=0) - counts, totals.sum() - totals
        return -_dirichlet(others, rest, self.tally.size, max(alpha, 1e-10)), None


class BernoulliLikelihood(CategoricalLikelihood):
    """A Bernoulli trial for each word of the vocabulary."""

    def _logs(self, counts: Floats, totals: Floats, alpha: float) -> tuple[Floats, Floats]:
        """Start from a text with no words; each word then swaps its absence for its presence."""
        alpha = max(alpha, 1e-10)  # at 0, a swap could be ∞ − ∞
        rows, classes = self.class_rows, self.tally.classes
        never = np.log(rows + alpha)
        seen = np.log(np.maximum(rows[classes, 0] - self.tally.counts, 0) + alpha)
        absent = self.tally.size * (never - np.log(rows + 2 * alpha))
        absent += np.bincount(classes, seen - never[classes, 0], len(rows))[:, None]
        return np.log((counts + alpha) / (np.maximum(rows - counts, 0) + alpha)), absent


class GaussianLikelihood(Likelihood):
    """A normal density for each class."""

    def __init__(self, tally: Tally, class_rows: Amounts, events: Events, *, plain: bool) -> None:
        super().__init__(tally, class_rows, events)
        self.plain, self.normals = plain, normals(tally, len(class_rows))

    def terms(self, factor: Factor) -> Terms:
        (each, whole), numbers, alpha = self.normals, self.events.numbers, factor.alpha
        assert numbers is not None
        if not whole.deviation:
            return Terms(np.zeros((len(each) + 1, len(numbers))))
        n, means, deviations = np.array([c if c.n else whole for c in each]).T[:, :, None]
        ratios = deviations / whole.deviation
        if not self.plain:
            # As if each class had alpha more rows, as spread out as the whole column.
            ratios = np.sqrt((n * ratios**2 + alpha) / (n + alpha))
        ratios = np.maximum(ratios, MIN_DEVIATION)
        with np.errstate(over="ignore"):
            z = np.minimum(np.abs(numbers - means) / whole.deviation / ratios, MAX_Z_SCORE)
        logs = -0.5 * (z**2 + np.log(2 * np.pi)) - np.log(ratios) - np.log(whole.deviation)
        if not self.plain:
            logs = np.maximum(logs - logs.max(axis=0), -MAX_EVIDENCE)
        return Terms(np.vstack([logs, np.ones(len(numbers))]))


def log_prior(class_rows: Amounts, alpha: float) -> Floats:
    """log P(class), as a column."""
    with np.errstate(divide="ignore"):
        return np.log((class_rows + alpha) / (class_rows + alpha).sum())[:, None]  # type: ignore[no-any-return]


def _dirichlet(counts: Floats, totals: Floats, size: int, alpha: float) -> Floats:
    """The log of the posterior mean under a symmetric Dirichlet prior over `size` outcomes."""
    alphas = np.where(totals > 0, alpha, 1.0)  # with no counts, every alpha gives 1 / size
    logs: Floats = np.log((counts + alphas) / (totals + alphas * size))
    return logs


def _spread(counts: Floats, share: float) -> Floats:
    """Smooth counts over neighbouring bins, with a Laplace kernel on their ranks."""
    sizes = counts.sum(axis=0)
    sizes = np.where(sizes > 0, sizes, sizes[sizes > 0].min(initial=1))  # weights may be tiny
    ranks = (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    kernel = np.exp(-np.abs(ranks[:, None] - ranks) / share) * sizes
    return np.einsum("ca,ab->cb", counts / kernel.sum(axis=1), kernel)  # type: ignore[no-any-return]


def _sums(table: Floats, indices: Ints, groups: Ints, n_groups: int) -> Floats:
    """For each row of `table`, the sum of row[indices] within each group."""
    sums = np.zeros((len(table), n_groups))
    loops.add_columns(table.data, indices.data, groups.data, sums.data)
    return sums
