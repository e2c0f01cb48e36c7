"""Log loss as a quadratic in the factors' weights: its minimum, and forward selection.

Sums go through einsum, or are exact, since BLAS's rounding may vary with its number of threads.
"""

from collections.abc import Callable, Iterator

import numpy as np

from likelier.classify.stats.calibration import WEIGHT_PRECISION, Scores
from likelier.runtime.arrays import Floats

QUANTUM = 2.0**-12  # products of its multiples add exactly, in any order
TOLERANCE = 1e-3  # nats
MAX_STEPS = 2_000


def hessian_root(evidence: Scores, probabilities: Floats, weights: Floats) -> Scores:
    """A matrix R, with a row for each factor, such that R Rᵀ is the log loss's Hessian."""
    if len(probabilities) == 2:
        spread = np.sqrt(probabilities.prod(axis=0) * weights, dtype=np.float32)
        return (evidence[:, 0] - evidence[:, 1]) * spread  # type: ignore[no-any-return]
    centred = (
        evidence - np.einsum("fcr,cr->fr", evidence, probabilities.astype(np.float32))[:, None]
    )
    centred *= np.sqrt(probabilities * weights, dtype=np.float32)
    return centred.reshape(len(centred), -1)  # type: ignore[no-any-return]


def loss_hessian(evidence: Scores, probabilities: Floats, weights: Floats) -> Floats:
    """The log loss's second derivatives."""
    whole = np.rint(hessian_root(evidence, probabilities, weights) / QUANTUM).astype(np.float64)
    return np.asarray(whole @ whole.T * QUANTUM**2)


def solve_bounded_quadratic(
    hessian: Floats, linear_term: Floats, lower_bounds: Floats, start: Floats
) -> Floats:
    """Minimise wᵀ hessian w / 2 − linear_termᵀ w by greedy coordinate descent."""
    point, diagonal = start.copy(), hessian.diagonal()
    descent = linear_term - np.einsum("fg,g->f", hessian, point)
    for _ in range(MAX_STEPS):
        steps = np.maximum(descent / diagonal, lower_bounds - point)
        gains = steps * (descent - diagonal * steps / 2)
        if gains[at := gains.argmax()] < TOLERANCE:
            break
        point[at] += steps[at]
        descent -= hessian[at] * steps[at]
    return np.maximum(point, lower_bounds)


def forward_selection(
    hessian_row: Callable[[int], Floats],
    hessian_diagonal: Floats,
    descent: Floats,
    fitted: list[int],
    margins: Floats | float,
    allowed: Callable[[int], bool],
) -> Iterator[int]:
    """Factors in order of the loss that each would save, by one Newton step on all weights.

    `hessian_diagonal` includes the prior's precision, and `descent` is the negative gradient.
    The weights of `fitted` are already optimal.
    """
    descent, hessian_diagonal, cholesky = (
        descent.copy(),
        hessian_diagonal.copy(),
        np.zeros((0, len(descent))),
    )
    descent[fitted] = 0

    def eliminate(at: int) -> None:
        """One Cholesky step: project this factor out of the others."""
        nonlocal cholesky
        column = hessian_row(at) - np.einsum("kf,k->f", cholesky, cholesky[:, at])
        cholesky = np.vstack([cholesky, column / hessian_diagonal[at] ** 0.5])
        descent[:] -= column * descent[at] / hessian_diagonal[at]
        hessian_diagonal[:] = np.maximum(hessian_diagonal - cholesky[-1] ** 2, WEIGHT_PRECISION)
        descent[at] = -np.inf

    for at in fitted:
        eliminate(at)
    while True:
        gains = np.maximum(descent, 0) ** 2 / hessian_diagonal / 2 - margins
        ranked = (int(at) for at in np.argsort(-gains, kind="stable") if gains[at] >= 0)
        if (chosen := next(filter(allowed, ranked), None)) is None:
            return
        yield chosen
        eliminate(chosen)
