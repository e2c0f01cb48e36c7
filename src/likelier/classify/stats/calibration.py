"""Weights for the factors, and an offset for each class, that minimise held-out log loss.

Sums go through einsum, not BLAS, whose rounding may vary with its number of threads.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likelier.classify.stats.lbfgs import minimise_lbfgs
from likelier.runtime.arrays import Floats, Ints, log_softmax

# Precisions of the Gaussian priors that keep a small sample from being overfitted.
WEIGHT_PRECISION = 4.0  # of each weight about the mean weight
SCALE_PRECISION = 0.25  # of the mean weight about 1
OFFSET_PRECISION = 4.0  # of each offset about 0
TOLERANCE = 0.01  # nats over the whole sample
Scores = NDArray[np.floating[Any]]  # single precision is enough for held-out evidence, and faster


@dataclass(frozen=True, eq=False)
class GroundTruth:
    """Held-out rows' classes, how much each row counts, and the log prior as a column."""

    classes: Ints
    weights: Floats
    prior: Floats

    @cached_property
    def class_rows(self) -> Floats:
        return np.bincount(self.classes, self.weights, len(self.prior)).astype(np.float64)

    @cached_property
    def one_hot(self) -> Floats:
        """Classes by rows: 1 at each row's class."""
        return np.where(np.arange(len(self.prior))[:, None] == self.classes, 1.0, 0.0)

    def part(self, rows: Ints) -> "GroundTruth":
        return GroundTruth(self.classes[rows], self.weights[rows], self.prior)


class Calibration(NamedTuple):
    """A weight for each factor, and an offset for each class."""

    weights: Floats
    offsets: Floats

    def logs(self, evidence: Scores, prior: Floats) -> Floats:
        """Log posteriors, from evidence that is factors by classes by rows."""
        scores = np.einsum("f,fcr->cr", self.weights.astype(evidence.dtype), evidence)
        return log_softmax(scores + (prior + self.offsets[:, None]))

    def extended(self, n_factors: int) -> "Calibration":
        """With no weight on any further factors."""
        return Calibration(np.pad(self.weights, (0, n_factors - len(self.weights))), self.offsets)


def centred(logs: Floats) -> Scores:
    """Evidence, classes by rows, less the part that all classes share."""
    return np.array(logs - logs.mean(axis=0), dtype=np.float32)


def gain(evidence: Scores, truth: GroundTruth) -> float:
    """The log loss, in nats, that one factor at its best weight saves over the prior."""
    prior, counts = truth.prior, truth.weights
    true_evidence = np.einsum("cr,cr,r->", truth.one_hot, evidence, counts)
    best, weight, low, high = 0.0, 0.5, 0.0, np.inf
    for _ in range(12):  # Newton's method, kept inside a bracket
        scores = prior + weight * evidence
        odds = np.exp(scores - (top := scores.max(axis=0)))
        sums = odds.sum(axis=0)
        saved = weight * true_evidence - np.einsum("r,r->", np.log(sums) + top, counts)
        best = max(best, saved - SCALE_PRECISION * weight**2 / 2)
        odds *= evidence
        means = odds.sum(axis=0) / sums
        gradient = np.einsum("r,r->", means, counts) - true_evidence + SCALE_PRECISION * weight
        variances = np.einsum("cr,cr->r", odds, evidence) / sums - means**2
        step = gradient / (max(np.einsum("r,r->", variances, counts), 0) + SCALE_PRECISION)
        if gradient * step < 10 * TOLERANCE:
            break
        low, high = (low, weight) if gradient > 0 else (weight, high)
        weight = weight - step if low < weight - step < high else (3 * low + high) / 4
    return float(best)


def calibrate(
    evidence: Scores,
    truth: GroundTruth,
    n_plain: int,
    start: Calibration | None = None,
    tolerance: float = TOLERANCE,
) -> Calibration:
    """Weights of at least 0, and offsets, for evidence that is factors by classes by rows.

    The prior holds the first `n_plain` weights near each other, and the rest near 0.
    """
    n_factors, n_classes, _ = evidence.shape
    targets, counts = truth.one_hot, truth.weights
    # Laplace's rule of succession, as Platt (1999) uses it: n right answers in n rows show that
    # errors are rarer than about 1 in n, not that there are none.
    label_smoothing = 1 / (counts.sum() + n_classes)
    targets = ((1 - label_smoothing) * targets + label_smoothing / n_classes) * counts

    def loss(point: Floats) -> tuple[float, Floats]:
        weights, offsets = point[:n_factors], point[n_factors:]
        logs = Calibration(weights, offsets).logs(evidence, truth.prior)
        errors = np.exp(logs) * counts - targets
        deviations, excess = weights.copy(), 0.0
        if n_plain:
            excess = weights[:n_plain].mean() - 1
            deviations[:n_plain] -= 1 + excess
        penalty = (
            WEIGHT_PRECISION * (deviations**2).sum()
            + SCALE_PRECISION * excess**2
            + OFFSET_PRECISION * (offsets**2).sum()
        )
        penalty_gradient = WEIGHT_PRECISION * deviations
        penalty_gradient[:n_plain] += SCALE_PRECISION * excess / max(n_plain, 1)
        gradients = [
            np.einsum("fcr,cr->f", evidence, errors.astype(evidence.dtype)) + penalty_gradient,
            errors.sum(axis=1) + OFFSET_PRECISION * offsets,
        ]
        return penalty / 2 - np.einsum("cr,cr->", targets, logs), np.concatenate(gradients)

    squares = np.einsum("fcr,fcr->f", evidence, evidence) * counts.mean()
    hessian_diagonal = [
        squares / n_classes + WEIGHT_PRECISION,
        targets.sum(axis=1) + OFFSET_PRECISION,
    ]
    uniform = Calibration(np.full(n_factors, 1 / max(n_factors, 1)), np.zeros(n_classes))
    point = np.concatenate((start or uniform).extended(n_factors))
    lower_bounds = np.concatenate([np.zeros(n_factors), np.full(n_classes, -np.inf)])
    best = minimise_lbfgs(loss, point, lower_bounds, np.concatenate(hessian_diagonal), tolerance)
    return Calibration(best[:n_factors], best[n_factors:])
