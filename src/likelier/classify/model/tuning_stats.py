"""What a growing model keeps, in place of rows, for choosing its next settings.

Each batch's held-out log loss is close to a quadratic in the weights of all the terms on trial,
and quadratics add. So the evidence for a weight, or for a parent, builds up across batches.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from likelier.classify.model.counts import EventCounts
from likelier.classify.stats.calibration import OFFSET_PRECISION, Scores, Truth
from likelier.classify.stats.factors import FAMILY, Factor, Link
from likelier.classify.stats.likelihoods import log_prior
from likelier.classify.stats.quadratic import hessian, least
from likelier.classify.stats.significance import p_value, score_test, shrinkage_factor
from likelier.runtime.arrays import Floats, log_softmax

OFFSET = "offset"  # the view of a class's own term: its log prior and offset together
MOST_TERMS = 1_024
MOST_ROWS = 30_000  # that the sums count for, as in a first training
WEIGHT_PRECISION = 1.0  # of the prior on a column's weight, about the inherited one
LINK_PRECISION = 0.5  # of the prior on a link's weight, about 0
LATE_PRECISION = 0.01  # more, for each row that was studied before the link was on trial
LINK_COST = 0.7  # nats for each unit of a link's weight, among a thousand rows
OVERDUE = 12.0  # rows that a class is due. By chance, none of so many comes once in e¹² times.
NEWTON_STEPS, HALVINGS = 3, 12
VECTORS = ("pull", "weights", "inherited", "mix", "absent", "score", "information")  # by term
_none = partial(np.zeros, 0)


def term(name: str, view: str) -> Link:
    """A class's offset, or a view of a column alone, whatever its smoothing."""
    return name, Factor(view, weight=0.0)


@dataclass(frozen=True, eq=False)
class Trials:
    """Counts of candidate families, and the loss so far as w·curvature·w / 2 − pull·w."""

    counts: EventCounts = field(default_factory=EventCounts)
    terms: tuple[Link, ...] = ()  # the classes come first, in order
    curvature: Scores = field(default_factory=partial(np.zeros, (0, 0), np.float32))
    pull: Floats = field(default_factory=_none)
    weights: Floats = field(default_factory=_none)  # the best, if all terms may count
    inherited: Floats = field(default_factory=_none)  # the weights before any rows were studied
    mix: Floats = field(default_factory=_none)  # a class's rows, studied or inherited
    absent: Floats = field(default_factory=_none)  # a class's rows that were due since it last came
    # Score tests of "no effect": the gradient and curvature of the log likelihood at weight 0.
    score: Floats = field(default_factory=_none)
    information: Floats = field(default_factory=_none)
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
    def overdue(self) -> list[int]:
        """The places of the classes that have stopped coming."""
        return [int(place) for place in np.flatnonzero(self.absent > OVERDUE)]

    @property
    def floor(self) -> Floats:
        return np.where(self.views == OFFSET, -np.inf, 0.0)

    @property
    def prior(self) -> Floats:
        """For each class's term, the log of its share of the rows behind the sums."""
        shares = (self.mix + 0.5) / (self.mix.sum() + 0.5 * (self.views == OFFSET).sum())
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

    def with_score_tests(self, evidence: Scores, truth: Truth) -> "Trials":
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

    def over(self, terms: dict[Link, float], shares: Floats) -> "Trials":
        """With these terms. Until rows are studied, it inherits their weights and these shares."""
        place = {term: at for at, term in enumerate(self.terms)}
        at = np.array([place.get(term, len(place)) for term in terms])
        vectors = {name: np.append(getattr(self, name), 0.0)[at] for name in VECTORS}
        curvature = np.pad(self.curvature, (0, 1))[np.ix_(at, at)]
        late = np.flatnonzero((at == len(place)) & [bool(f.parents) for _, f in terms])
        curvature[late, late] = LATE_PRECISION * self.rows
        moved = replace(self, terms=tuple(terms), curvature=curvature, **vectors)
        if self.rows:
            return replace(moved, weights=moved.weights + moved.prior * (at == len(place)))
        inherited = np.array([*terms.values()])
        mix = np.pad(shares * self.inherited_rows, (0, len(terms) - len(shares)))
        moved = replace(moved, inherited=inherited, mix=mix)
        return replace(moved, weights=inherited + moved.prior)

    def faded(self, share: float) -> "Trials":
        """With less say for the rows so far, which were scored by smaller counts."""
        share = float(min(share, MOST_ROWS / max(self.rows, 1)))
        names = ("curvature", "pull", "rows", "inherited_rows")
        return replace(self, **{name: getattr(self, name) * share for name in names})

    def remixed(self, class_rows: Floats) -> "Trials":
        """The same evidence for the offsets, had the classes come in these numbers."""
        moved = replace(self, mix=np.pad(class_rows, (0, len(self.terms) - len(class_rows))))
        shift = moved.prior - self.prior
        pull = self.pull + np.einsum("fg,g->f", self.curvature, shift)
        return replace(moved, pull=pull, weights=self.weights + shift)

    def plus(self, evidence: Scores, truth: Truth, usual: Floats | None = None) -> "Trials":
        """With some rows' loss, expanded about the weights that are best once it is added.

        The classes' own lines of `evidence` are filled in. Rows that were picked by class come with
        the classes' `usual` shares, since their own mix says nothing of the offsets.
        """
        n_classes, rows = len(truth.prior), self.rows + float(truth.weights.sum())
        evidence[:n_classes] = np.eye(n_classes)[:, :, None]
        if usual is None:
            mix = self.mix + np.pad(truth.class_rows, (0, len(self.terms) - n_classes))
            wider, picking = replace(self, rows=rows, mix=mix), np.zeros((n_classes, 1))
        else:
            wider = replace(self.remixed(usual * (self.mix.sum() + rows - self.rows)), rows=rows)
            picking = log_prior(truth.class_rows, 1e-3) - wider.prior[:n_classes, None]
        before, earlier = wider.posterior()
        costs = LINK_COST * (rows / 1000) ** 0.5 * (self.views == FAMILY)
        doubt = 1 / (rows + self.inherited_rows + n_classes)  # as in `calibrate`
        targets = ((1 - doubt) * truth.marks + doubt / n_classes) * truth.weights

        def logs(point: Floats) -> Floats:
            scores = np.einsum("f,fcr->cr", point.astype(np.float32), evidence)
            return log_softmax(scores + picking)

        def loss(point: Floats) -> float:
            half = np.einsum("fg,g->f", before, point) / 2
            return float((point * (half - earlier + costs)).sum() - (targets * logs(point)).sum())

        weights = wider.weights
        for _ in range(NEWTON_STEPS):
            chances = np.exp(logs(weights))
            errors = (targets - chances * truth.weights).astype(np.float32)
            added = hessian(evidence, chances, truth.weights)
            pull = np.einsum("fcr,cr->f", evidence, errors) + np.einsum("fg,g->f", added, weights)
            total = (self.curvature + added).astype(np.float32)
            summed = replace(wider, curvature=total, pull=wider.pull + pull)
            curvature, pull = summed.posterior()
            step, now = least(curvature, pull - costs, self.floor, weights) - weights, loss(weights)
            tried = (weights + step / 2**halvings for halvings in range(HALVINGS))
            weights = next((point for point in tried if loss(point) <= now), weights)
        return replace(summed, weights=weights)

    def posterior(self) -> tuple[Floats, Floats]:
        """The curvature and pull, with the priors' and the inherited weights' say."""
        views, curvature = self.views, self.curvature.astype(np.float64)
        # The rows behind the inherited weights are taken to be like these, and fitted by them.
        share, centre = self.inherited_rows / self.rows, self.inherited + self.prior
        pull = self.pull + share * np.einsum("fg,g->f", curvature, centre)
        curvature *= 1 + share
        precisions = np.select(
            [views == FAMILY, views == OFFSET], [LINK_PRECISION, OFFSET_PRECISION], WEIGHT_PRECISION
        )
        precisions = precisions + 1e-4 * curvature.diagonal()  # more than rounding can take away
        curvature[np.diag_indices(len(pull))] += precisions
        return curvature, pull + precisions * centre * (views != FAMILY)
