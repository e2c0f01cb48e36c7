"""Weights for the factors, and an offset for each class, that minimise held-out log loss.

Sums go through einsum, not BLAS, whose rounding may vary with its number of threads.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from likelier.runtime.arrays import Floats, Ints, log_softmax

# Precisions of the Gaussian priors that keep a small sample from being overfitted.
WEIGHT_PRECISION = 4.0  # of each weight about the mean weight
SCALE_PRECISION = 0.25  # of the mean weight about 1
OFFSET_PRECISION = 4.0  # of each offset about 0
TOLERANCE = 0.01  # nats over the whole sample
MOST_STEPS = 200


def gain(evidence: Floats, prior: Floats, classes: Ints) -> float:
    """The nats that one factor saves over the prior alone, at its best weight."""
    truth = (classes, np.arange(len(classes)))
    shown = evidence[truth].sum()
    baseline = -log_softmax(prior)[classes].sum()
    best, weight, low, high = baseline, 0.5, 0.0, np.inf
    for _ in range(12):  # Newton's method, kept inside a bracket
        logs = log_softmax(prior + weight * evidence)
        best = min(best, -logs[truth].sum() + SCALE_PRECISION * weight**2 / 2)
        weighted = np.exp(logs) * evidence
        means = weighted.sum(axis=0)
        slope = means.sum() - shown + SCALE_PRECISION * weight
        curvature = np.einsum("cr,cr->", weighted, evidence) - (means**2).sum()
        step = slope / (max(curvature, 0) + SCALE_PRECISION)
        if slope * step < 10 * TOLERANCE:
            break
        low, high = (low, weight) if slope > 0 else (weight, high)
        weight = weight - step if low < weight - step < high else (3 * low + high) / 4
    return float(baseline - best)


def calibrate(evidence: Floats, prior: Floats, classes: Ints) -> tuple[Floats, Floats]:
    """Weights of at least 0 and offsets, for evidence that is factors by classes by rows."""
    n_factors, n_classes, n_rows = evidence.shape
    # Laplace's rule of succession, as Platt (1999) uses it: n right answers in n rows show that
    # errors are rarer than about 1 in n, not that there are none.
    doubt = 1 / (n_rows + n_classes)
    targets = np.full((n_classes, n_rows), doubt / n_classes)
    targets[classes, np.arange(n_rows)] += 1 - doubt

    def loss(point: Floats) -> tuple[float, Floats]:
        weights, offsets = point[:n_factors], point[n_factors:]
        logs = log_softmax(np.einsum("f,fcr->cr", weights, evidence) + prior + offsets[:, None])
        errors = np.exp(logs) - targets
        apart, excess = weights - weights.mean(), weights.mean() - 1
        penalty = (
            WEIGHT_PRECISION * (apart**2).sum()
            + SCALE_PRECISION * excess**2
            + OFFSET_PRECISION * (offsets**2).sum()
        )
        pull = WEIGHT_PRECISION * apart + SCALE_PRECISION * excess / n_factors
        slopes = [
            np.einsum("fcr,cr->f", evidence, errors) + pull,
            errors.sum(axis=1) + OFFSET_PRECISION * offsets,
        ]
        return penalty / 2 - np.einsum("cr,cr->", targets, logs), np.concatenate(slopes)

    curvatures = np.concatenate(
        [
            np.einsum("fcr,fcr->f", evidence, evidence) / n_classes + WEIGHT_PRECISION,
            np.bincount(classes, minlength=n_classes) + OFFSET_PRECISION,
        ]
    )
    start = np.concatenate([np.full(n_factors, 1 / n_factors), np.zeros(n_classes)])
    floor = np.concatenate([np.zeros(n_factors), np.full(n_classes, -np.inf)])
    best = _minimise(loss, start, floor, curvatures.astype(np.float64))
    return best[:n_factors], best[n_factors:]


def _minimise(
    loss: Callable[[Floats], tuple[float, Floats]], point: Floats, floor: Floats, curvatures: Floats
) -> Floats:
    """Projected L-BFGS. SciPy has one, and takes longer to import than most tuning takes."""
    value, slope = loss(point)
    history: deque[tuple[Floats, Floats]] = deque(maxlen=20)
    stalls = 0
    for _ in range(MOST_STEPS):
        free = (point > floor) | (slope < 0)
        direction = _direction(slope * free, [(s * free, y * free) for s, y in history], curvatures)
        for halvings in range(40):
            trial = np.maximum(point - direction / 2**halvings, floor)
            trial_value, trial_slope = loss(trial)
            if trial_value <= value:
                break
        else:
            break
        history.append((trial - point, trial_slope - slope))
        stalls = stalls + 1 if value - trial_value < TOLERANCE else 0
        point, value, slope = trial, trial_value, trial_slope
        if stalls == 3:
            break
    return point


def _direction(slope: Floats, history: list[tuple[Floats, Floats]], curvatures: Floats) -> Floats:
    """The inverse Hessian times the slope, by the two-loop recursion over steps s and changes y."""
    pairs = [(s, y, product) for s, y in history if (product := (s * y).sum()) > 1e-12]
    shares = []
    for s, y, product in reversed(pairs):
        shares.append((s * slope).sum() / product)
        slope = slope - shares[-1] * y
    direction = slope / curvatures
    for _, y, product in pairs[-1:]:
        direction *= product / (y * y / curvatures).sum()
    for (s, y, product), share in zip(pairs, reversed(shares), strict=True):
        direction += s * (share - (y * direction).sum() / product)
    return direction
