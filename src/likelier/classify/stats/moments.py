"""Exact sums of numbers and their squares, kept as a tally.

Sums of floats depend on their order, and Σx² − (Σx)²/n cancels to noise on a timestamp. So each
number is cut into small whole limbs, and those are summed apart for each binary exponent.
"""

import math
from typing import NamedTuple

import numpy as np

from likelier.classify.stats.tally import CLASS_BITS, CLASS_MASK, Tally
from likelier.runtime.arrays import Floats, Ints

LIMBS, LIMB_BITS = 4, 14  # 56 bits hold a mantissa, and 2**33 rows fit in a 64-bit sum
MANTISSA_BITS = 53
MIN_EXPONENT, EXPONENTS = -1074, 2**12
# Each sum's power of x, and the index of its limb.
TERMS = [(0, 0), *((1, i) for i in range(LIMBS)), *((2, i) for i in range(2 * LIMBS - 1))]
# A row's weight is cut into small digits too. Each digit position has its own range of keys,
# after the range for rows without a weight.
DIGIT_BITS, RUN = 4, len(TERMS) * EXPONENTS
MOMENT_KEYS = RUN * EXPONENTS
_UNIT = 2 ** (MANTISSA_BITS - MIN_EXPONENT)


class Normal(NamedTuple):
    """The number of values, their mean, and their standard deviation about it."""

    n: float
    mean: float
    deviation: float


def tally_moments(values: Floats, classes: Ints, weights: Floats | None = None) -> Tally:
    """The sums of 1, x and x² over finite `values`, by class."""
    if weights is None:
        return _sums(values, classes, 1, 0)
    fractions, exponents = np.frexp(weights)
    mantissas = np.ldexp(fractions, MANTISSA_BITS).astype(np.int64)
    tally = Tally.empty(words=False)
    for shift in range(0, MANTISSA_BITS, DIGIT_BITS):
        if (digits := mantissas >> shift & 2**DIGIT_BITS - 1).any():
            digit_positions = exponents.astype(np.int64) - MIN_EXPONENT + shift
            tally += _sums(values, classes, digits, digit_positions)
    return tally


def _sums(values: Floats, classes: Ints, digits: Ints | int, digit_positions: Ints | int) -> Tally:
    fractions, exponents = np.frexp(values)
    mantissas = np.ldexp(np.abs(fractions), MANTISSA_BITS).astype(np.int64)
    limbs = [mantissas >> LIMB_BITS * i & 2**LIMB_BITS - 1 for i in range(LIMBS)]
    signs = np.sign(values).astype(np.int64)
    amounts = np.zeros((len(TERMS), len(values)), dtype=np.int64)
    amounts[0] = 1
    for i, limb in enumerate(limbs):
        amounts[1 + i] = signs * limb
        for j, other in enumerate(limbs):
            amounts[1 + LIMBS + i + j] += limb * other
    keys = exponents.astype(np.int64) - MIN_EXPONENT + digit_positions * RUN
    cells, group = np.unique(keys << CLASS_BITS | classes, return_inverse=True)
    sums = np.zeros((len(TERMS), len(cells)), dtype=np.int64)
    for total, amount in zip(sums, amounts, strict=True):
        np.add.at(total, group, amount * digits)
    keys = np.arange(len(TERMS))[:, None] * EXPONENTS + (cells >> CLASS_BITS)
    return Tally.of(keys.ravel(), np.tile(cells & CLASS_MASK, len(TERMS)), sums.ravel())


def normals(tally: Tally, n_classes: int) -> tuple[list[Normal], Normal]:
    """Each class's distribution, and that of all classes together."""
    sums = [[0, 0, 0] for _ in range(n_classes)]
    for cell, amount in zip(tally.cells.tolist(), tally.counts.tolist(), strict=True):
        digit_position, key = divmod(cell >> CLASS_BITS, RUN)
        term, exponent = divmod(key, EXPONENTS)
        amount = int(amount) << (digit_position or MANTISSA_BITS - MIN_EXPONENT)
        power, limb = TERMS[term]
        sums[cell & CLASS_MASK][power] += amount << LIMB_BITS * limb + power * exponent
    return [_normal(*each) for each in sums], _normal(*map(sum, zip(*sums, strict=True)))


def _normal(n: int, total: int, squares: int) -> Normal:
    if n <= 0:
        return Normal(0, 0.0, 0.0)
    return Normal(n / _UNIT, total / (n * _UNIT), math.isqrt(n * squares - total**2) / (n * _UNIT))
