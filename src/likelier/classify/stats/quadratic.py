"""Log loss as a quadratic in the factors' weights: its least point, and which factors to add.

Sums go through einsum, or are exact, since BLAS's rounding may vary with its number of threads.
"""

from collections.abc import Callable, Iterator

import numpy as np

from likelier.classify.stats.calibration import WEIGHT_PRECISION, Scores
from likelier.runtime.arrays import Floats

GRAIN = 2.0**-12  # products of its multiples add exactly, in any order
TOLERANCE = 1e-3  # nats
MOST_STEPS = 2_000


def lines(evidence: Scores, chances: Floats, weights: Floats) -> Scores:
    """A line for each factor. Their dot products are the log loss's second derivatives."""
    if len(chances) == 2:
        spread = np.sqrt(chances.prod(axis=0) * weights, dtype=np.float32)
        return (evidence[:, 0] - evidence[:, 1]) * spread  # type: ignore[no-any-return]
    apart = evidence - np.einsum("fcr,cr->fr", evidence, chances.astype(np.float32))[:, None]
    apart *= np.sqrt(chances * weights, dtype=np.float32)
    return apart.reshape(len(apart), -1)  # type: ignore[no-any-return]


def hessian(evidence: Scores, chances: Floats, weights: Floats) -> Floats:
    """The log loss's second derivatives."""
    whole = np.rint(lines(evidence, chances, weights) / GRAIN).astype(np.float64)
    return np.asarray(whole @ whole.T * GRAIN**2)


def least(curvature: Floats, pull: Floats, floor: Floats, start: Floats) -> Floats:
    """The w ≥ floor that minimises w·curvature·w / 2 − pull·w, by greedy coordinate descent."""
    point, own = start.copy(), curvature.diagonal()
    slopes = pull - np.einsum("fg,g->f", curvature, point)
    for _ in range(MOST_STEPS):
        steps = np.maximum(slopes / own, floor - point)
        gains = steps * (slopes - own * steps / 2)
        if gains[at := gains.argmax()] < TOLERANCE:
            break
        point[at] += steps[at]
        slopes -= curvature[at] * steps[at]
    return np.maximum(point, floor)


def additions(
    products: Callable[[int], Floats],
    curvatures: Floats,
    slopes: Floats,
    fitted: list[int],
    margins: Floats | float,
    allowed: Callable[[int], bool],
) -> Iterator[int]:
    """Factors in order of the loss that each would save, by one Newton step on all weights.

    `products` gives a line of the Hessian, `curvatures` its diagonal with the prior's precision,
    and `slopes` how fast each weight lowers the loss. The weights of `fitted` are at their best.
    """
    slopes, curvatures, factors = slopes.copy(), curvatures.copy(), np.zeros((0, len(slopes)))
    slopes[fitted] = 0

    def eliminate(at: int) -> None:
        """A step of Cholesky's method: what is left of the others, once this one is free."""
        nonlocal factors
        column = products(at) - np.einsum("kf,k->f", factors, factors[:, at])
        factors = np.vstack([factors, column / curvatures[at] ** 0.5])
        slopes[:] -= column * slopes[at] / curvatures[at]
        curvatures[:] = np.maximum(curvatures - factors[-1] ** 2, WEIGHT_PRECISION)
        slopes[at] = -np.inf

    for at in fitted:
        eliminate(at)
    while True:
        gains = np.maximum(slopes, 0) ** 2 / curvatures / 2 - margins
        ranked = (int(at) for at in np.argsort(-gains, kind="stable") if gains[at] >= 0)
        if (chosen := next(filter(allowed, ranked), None)) is None:
            return
        yield chosen
        eliminate(chosen)
