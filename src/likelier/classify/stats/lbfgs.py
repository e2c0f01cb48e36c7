"""Minimising a smooth loss subject to lower bounds."""

from collections import deque
from collections.abc import Callable

import numpy as np

from likelier.runtime.arrays import Floats

MAX_STEPS = 200


def minimise_lbfgs(
    loss: Callable[[Floats], tuple[float, Floats]],
    point: Floats,
    lower_bounds: Floats,
    hessian_diagonal: Floats,
    tolerance: float,
) -> Floats:
    """Projected L-BFGS. SciPy has one, and takes longer to import than most tuning takes."""
    value, gradient = loss(point)
    history: deque[tuple[Floats, Floats]] = deque(maxlen=20)
    stalls = 0
    for _ in range(MAX_STEPS):
        free = (point > lower_bounds) | (gradient < 0)
        direction = _direction(
            gradient * free, [(s * free, y * free) for s, y in history], hessian_diagonal
        )
        for halvings in range(40):
            trial = np.maximum(point - direction / 2**halvings, lower_bounds)
            trial_value, trial_gradient = loss(trial)
            if trial_value <= value:
                break
        else:
            break
        history.append((trial - point, trial_gradient - gradient))
        stalls = stalls + 1 if value - trial_value < tolerance else 0
        point, value, gradient = trial, trial_value, trial_gradient
        if stalls == 3:
            break
    return point


def _direction(
    gradient: Floats, history: list[tuple[Floats, Floats]], hessian_diagonal: Floats
) -> Floats:
    """The inverse Hessian times the gradient, by the two-loop recursion over (s, y) pairs."""
    pairs = [(s, y, product) for s, y in history if (product := (s * y).sum()) > 1e-12]
    coefficients = []
    for s, y, product in reversed(pairs):
        coefficients.append((s * gradient).sum() / product)
        gradient = gradient - coefficients[-1] * y
    direction = gradient / hessian_diagonal
    for _, y, product in pairs[-1:]:
        direction *= product / (y * y / hessian_diagonal).sum()
    for (s, y, product), coefficient in zip(pairs, reversed(coefficients), strict=True):
        direction += s * (coefficient - (y * direction).sum() / product)
    return direction
