"""The least point of a smooth loss, above a floor."""

from collections import deque
from collections.abc import Callable

import numpy as np

from likelier.runtime.arrays import Floats

MOST_STEPS = 200


def minimise(
    loss: Callable[[Floats], tuple[float, Floats]],
    point: Floats,
    floor: Floats,
    curvatures: Floats,
    tolerance: float,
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
        stalls = stalls + 1 if value - trial_value < tolerance else 0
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
