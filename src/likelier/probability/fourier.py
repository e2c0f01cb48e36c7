"""The chance that many cut-off Poisson counts add up to their mean, in floating point."""

import math

import numpy as np

NEGLIGIBLE = 1e-20
FEW_DAYS = 16  # up to here, the rounding of a plain FFT is not multiplied enough to matter
BLOCK = 64  # frequencies taken at once


def chance_of_total(n: int, d: int, k: int, rate: float, variance: float) -> float:
    """P(Y₁ + … + Y_d = n), where each Y is Poisson(rate) given that it is below k.

    The sum must have mean n, and this `variance`. The result is good to about 14 digits.
    """
    mode = min(int(rate), k - 1)
    down, up = np.arange(mode, 0, -1) / rate, rate / np.arange(mode + 1, k)
    chances = np.concatenate([np.cumprod(down)[::-1], [1.0], np.cumprod(up)])
    counts = np.flatnonzero(chances * d > NEGLIGIBLE)
    chances = chances[counts] / chances[counts].sum()
    # Inverting on this many frequencies adds the chances of n ± points, which are negligible.
    points = 2 * (int(10 * math.sqrt(variance)) + len(counts) + BLOCK) + 1
    if d <= FEW_DAYS:
        sums = np.fft.irfft(np.fft.rfft(chances, points) ** d, points)
        return float(sums[(n - d * int(counts[0])) % points])
    offsets, total = counts - n / d, 1.0
    for first in range(1, points // 2 + 1, BLOCK):
        steps = np.arange(first, min(first + BLOCK, points // 2 + 1))
        angles = np.outer(steps * (2 * math.pi / points), offsets)
        # The characteristic function less 1, which keeps its digits when raised to the power d.
        real = (-2 * np.sin(angles / 2) ** 2 * chances).sum(axis=1)
        imaginary = (_sine_less_angle(angles) * chances).sum(axis=1)
        squared = np.maximum(real * (2 + real) + imaginary**2, -1 + 1e-16)
        sizes = np.exp(float(d) / 2 * np.log1p(squared))
        total += 2 * float((sizes * np.cos(float(d) * np.arctan2(imaginary, 1 + real))).sum())
        if sizes.max() < NEGLIGIBLE:
            break
    return total / points


def _sine_less_angle(x: np.ndarray) -> np.ndarray:
    """sin x − x, by its series where the difference would cancel. The angles' mean is 0."""
    series = np.ones_like(x)
    for order in range(15, 3, -2):
        series = 1 - series * x**2 / (order * (order - 1))
    return np.asarray(np.where(np.abs(x) < 0.5, -series * x**3 / 6, np.sin(x) - x))
