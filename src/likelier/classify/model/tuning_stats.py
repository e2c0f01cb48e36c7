"""Sufficient statistics for tuning a model again without its old rows.

Each batch's held-out log loss is close to a quadratic in the weights of all candidate terms,
and quadratics add. So the evidence for a weight, or for a parent, builds up across batches.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from likelier.classify.model.counts import EventCounts
from likelier.classify.stats.calibration import OFFSET_PRECISION, GroundTruth, Scores
from likelier.classify.stats.factors import FAMILY, ColumnFactor, Factor
from likelier.classify.stats.likelihoods import log_prior
from likelier.classify.stats.quadratic import loss_hessian, solve_bounded_quadratic
from likelier.classify.stats.significance import p_value, score_test, shrinkage_factor
from likelier.runtime.arrays import Floats, log_softmax

OFFSET = "offset"  # the view of a class's own term: its log prior and offset together
MAX_TERMS = 1_024
MAX_ROWS = 30_000  # that the sums count for, as in a first training
WEIGHT_PRECISION = 1.0  # of the prior on a column's weight, about the inherited one
LINK_PRECISION = 0.5  # of the prior on a link's weight, about 0
LATE_PRECISION = 0.01  # more, for each row scored before the link was a candidate
LINK_COST = 0.7  # nats for each unit of a link's weight, among a thousand rows
MAX_MISSED_ROWS = 12.0  # expected rows of a class; by chance, none comes once in e¹² times
NEWTON_STEPS, HALVINGS = 3, 12
TERM_ARRAYS = (
    "linear_term",
    "weights",
    "inherited",
    "class_mix",
    "missed_rows",
    "score",
    "information",
)
_empty = partial(np.zeros, 0)


def term(name: str, view: str) -> ColumnFactor:
    """A class's offset, or a view of a column alone, whatever its smoothing."""
    return name, Factor(view, weight=0.0)


@dataclass(frozen=True, eq=False)
class TuningStats:
    """Counts of candidate families, and the loss so far: wᵀ hessian w / 2 − linear_termᵀ w."""

    counts: EventCounts = field(default_factory=EventCounts)
    terms: tuple[ColumnFactor, ...] = ()  # the classes come first, in order
    hessian: Scores = field(default_factory=partial(np.zeros, (0, 0), np.float32))
    linear_term: Floats = field(default_factory=_empty)
    weights: Floats = field(default_factory=_empty)  # the best, if all terms may count
    inherited: Floats = field(default_factory=_empty)  # the weights before the first update
    class_mix: Floats = field(default_factory=_empty)  # a class's rows, scored or inherited
    missed_rows: Floats = field(default_factory=_empty)  # expected since a class last came
    # Score tests of "no effect": the gradient and curvature of the log likelihood at weight 0.
    score: Floats = field(default_factory=_empty)
    information: Floats = field(default_factory=_empty)
    pooled_test: tuple[float, float] = (0.0, 0.0)  # the same two, for all parentless factors' sum
    inherited_shrinkage: float = 0.0  # that of the training which gave the inherited weights
    rows: float = 0.0  # that the sums count for
    inherited_rows: float = 0.0  # that the inherited weights count for

    @cached_property
    def views(self) -> NDArray[np.str_]:
        return np.array([factor.view for _, factor in self.terms])

    @property
    def candidates(self) -> list[tuple[str, ...]]:
        """Each candidate family's columns."""
        return [(key[0], *key[2:]) for key in self.counts.tallies]

    @property
    def stopped_classes(self) -> list[int]:
        """The ids of the classes that have stopped coming."""
        return [int(old_index) for old_index in np.flatnonzero(self.missed_rows > MAX_MISSED_ROWS)]

    @property
    def lower_bounds(self) -> Floats:
        return np.where(self.views == OFFSET, -np.inf, 0.0)

    @property
    def prior(self) -> Floats:
        """For each class's term, the log of its share of the rows behind the sums."""
        shares = (self.class_mix + 0.5) / (
            self.class_mix.sum() + 0.5 * (self.views == OFFSET).sum()
        )
        return np.where(self.views == OFFSET, np.log(shares), 0.0)

    @property
    def shrinkage(self) -> float:
        """What the weights are multiplied by: 0 until the rows show more than chance."""
        scores = np.append(self.score, self.pooled_test[0]).clip(0)
        *gains, pooled = scores**2 / (2 * np.append(self.information, self.pooled_test[1]) + 1e-9)
        linked = self.views == FAMILY
        p_values = [p_value(pooled)] + [
            p_value(np.max(gains, where=among, initial=0), among.sum())
            for among in (linked, ~linked & (self.views != OFFSET))
            if among.any()
        ]
        return max(self.inherited_shrinkage, shrinkage_factor(min(p_values)))

    def with_score_tests(self, evidence: Scores, truth: GroundTruth) -> "TuningStats":
        """Add these rows to the score tests. Unlike the loss, those never decay."""
        parentless = evidence[(self.views != FAMILY) & (self.views != OFFSET)]
        score, information = score_test(evidence, truth)
        pooled = np.ravel(score_test(parentless.sum(axis=0, keepdims=True), truth))
        return replace(
            self,
            score=self.score + score,
            information=self.information + information,
            pooled_test=tuple((pooled + self.pooled_test).tolist()),
        )

    def with_terms(self, terms: dict[ColumnFactor, float], shares: Floats) -> "TuningStats":
        """With these terms. Until rows are scored, it inherits their weights and these shares."""
        old_index = {term: at for at, term in enumerate(self.terms)}
        at = np.array([old_index.get(term, len(old_index)) for term in terms])
        vectors = {name: np.append(getattr(self, name), 0.0)[at] for name in TERM_ARRAYS}
        hessian = np.pad(self.hessian, (0, 1))[np.ix_(at, at)]
        late = np.flatnonzero((at == len(old_index)) & [bool(f.parents) for _, f in terms])
        hessian[late, late] = LATE_PRECISION * self.rows
        changed = replace(self, terms=tuple(terms), hessian=hessian, **vectors)
        if self.rows:
            return replace(
                changed, weights=changed.weights + changed.prior * (at == len(old_index))
            )
        inherited = np.array([*terms.values()])
        class_mix = np.pad(shares * self.inherited_rows, (0, len(terms) - len(shares)))
        changed = replace(changed, inherited=inherited, class_mix=class_mix)
        return replace(changed, weights=inherited + changed.prior)

    def decayed(self, share: float) -> "TuningStats":
        """Down-weight the rows so far, which were scored by smaller counts."""
        share = float(min(share, MAX_ROWS / max(self.rows, 1)))
        names = ("hessian", "linear_term", "rows", "inherited_rows")
        return replace(self, **{name: getattr(self, name) * share for name in names})

    def with_class_mix(self, class_rows: Floats) -> "TuningStats":
        """The same evidence for the offsets, had the classes come in these numbers."""
        changed = replace(
            self, class_mix=np.pad(class_rows, (0, len(self.terms) - len(class_rows)))
        )
        shift = changed.prior - self.prior
        linear_term = self.linear_term + np.einsum("fg,g->f", self.hessian, shift)
        return replace(changed, linear_term=linear_term, weights=self.weights + shift)

    def add_loss(
        self, evidence: Scores, truth: GroundTruth, population_shares: Floats | None = None
    ) -> "TuningStats":
        """With some rows' loss, expanded about the weights that are best once it is added.

        The offsets' rows of `evidence` are filled in. Rows that were sampled by class come with
        `population_shares`, since their own mix says nothing of the offsets.
        """
        n_classes, rows = len(truth.prior), self.rows + float(truth.weights.sum())
        evidence[:n_classes] = np.eye(n_classes)[:, :, None]
        if population_shares is None:
            class_mix = self.class_mix + np.pad(truth.class_rows, (0, len(self.terms) - n_classes))
            wider, sampling_offsets = (
                replace(self, rows=rows, class_mix=class_mix),
                np.zeros((n_classes, 1)),
            )
        else:
            wider = replace(
                self.with_class_mix(population_shares * (self.class_mix.sum() + rows - self.rows)),
                rows=rows,
            )
            sampling_offsets = log_prior(truth.class_rows, 1e-3) - wider.prior[:n_classes, None]
        old_hessian, old_linear_term = wider.with_priors()
        costs = LINK_COST * (rows / 1000) ** 0.5 * (self.views == FAMILY)
        label_smoothing = 1 / (rows + self.inherited_rows + n_classes)  # as in `calibrate`
        targets = (
            (1 - label_smoothing) * truth.one_hot + label_smoothing / n_classes
        ) * truth.weights

        def logs(point: Floats) -> Floats:
            scores = np.einsum("f,fcr->cr", point.astype(np.float32), evidence)
            return log_softmax(scores + sampling_offsets)

        def loss(point: Floats) -> float:
            half = np.einsum("fg,g->f", old_hessian, point) / 2
            return float(
                (point * (half - old_linear_term + costs)).sum() - (targets * logs(point)).sum()
            )

        weights = wider.weights
        for _ in range(NEWTON_STEPS):
            probabilities = np.exp(logs(weights))
            errors = (targets - probabilities * truth.weights).astype(np.float32)
            added = loss_hessian(evidence, probabilities, truth.weights)
            linear_term = np.einsum("fcr,cr->f", evidence, errors) + np.einsum(
                "fg,g->f", added, weights
            )
            total = (self.hessian + added).astype(np.float32)
            summed = replace(wider, hessian=total, linear_term=wider.linear_term + linear_term)
            hessian, linear_term = summed.with_priors()
            step, now = (
                solve_bounded_quadratic(hessian, linear_term - costs, self.lower_bounds, weights)
                - weights,
                loss(weights),
            )
            tried = (weights + step / 2**halvings for halvings in range(HALVINGS))
            weights = next((point for point in tried if loss(point) <= now), weights)
        return replace(summed, weights=weights)

    def with_priors(self) -> tuple[Floats, Floats]:
        """The Hessian and linear term, with the priors and the inherited weights added."""
        views, hessian = self.views, self.hessian.astype(np.float64)
        # The rows behind the inherited weights are taken to be like these, and fitted by them.
        share, centre = self.inherited_rows / self.rows, self.inherited + self.prior
        linear_term = self.linear_term + share * np.einsum("fg,g->f", hessian, centre)
        hessian *= 1 + share
        precisions = np.select(
            [views == FAMILY, views == OFFSET], [LINK_PRECISION, OFFSET_PRECISION], WEIGHT_PRECISION
        )
        precisions = precisions + 1e-4 * hessian.diagonal()  # more than rounding can take away
        hessian[np.diag_indices(len(linear_term))] += precisions
        return hessian, linear_term + precisions * centre * (views != FAMILY)
