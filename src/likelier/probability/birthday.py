"""The birthday problem: n items fall into equally likely days, and k on one day are a match."""

import warnings
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from math import isqrt
from typing import Any, NamedTuple

from likelier.errors import LikelierError
from likelier.probability.hazard import CERTAIN, QUICK, Hazard, Mpf, arithmetic, hazard, is_exact
from likelier.probability.notation import Number, chance, whole, widen

MAX_BITS = 1024  # one pair in a larger space is less likely than the smallest float
MAX_K = 10_000


class ApproximationWarning(UserWarning):
    """A k-way answer that was too slow to compute exactly, and is right to six digits."""


class Chance(NamedTuple):
    """A probability that does not underflow, and whether it is exact to 16 digits."""

    probability: Decimal
    exact: bool


class Size(NamedTuple):
    """A number of items or days, and whether it is exact to the last digit."""

    size: int
    exact: bool


class Simulation(NamedTuple):
    """The share of trials with a match, its 95% Wilson interval, and the computed probability."""

    estimate: float
    low: float
    high: float
    exact: float
    matches: int
    trials: int
    seed: int


def probability(n: Number, days: Number = 365, k: int = 2) -> float:
    """The probability that at least `k` of `n` items share a day.

    >>> probability(23)
    0.5072972343239854
    """
    answer = solve_probability(n, days, k)
    _warn_unless(answer.exact)
    return float(answer.probability)


def group_size(p: Number = 0.5, days: Number = 365, k: int = 2) -> int:
    """The fewest items for which a match has a probability of at least `p`.

    >>> group_size(0.5, days=4)  # two items match with 1/4, and three with 1 - 3/4 × 2/4
    3
    """
    answer = solve_group_size(p, days, k)
    _warn_unless(answer.exact)
    return answer.size


def space_size(n: Number, p: Number, k: int = 2) -> int:
    """The fewest days that keep the probability of a match among `n` items at or below `p`.

    >>> space_size(2, 0.1)  # two items match with 1 / days
    10
    """
    answer = solve_space_size(n, p, k)
    _warn_unless(answer.exact)
    return answer.size


def expected_pairs(n: Number, days: Number = 365) -> float:
    """The mean number of pairs of items that share a day: n (n - 1) / (2 days).

    >>> expected_pairs(4, days=12)  # six pairs, each with 1/12
    0.5
    """
    n, days = _items(n), _days(days)
    return float(widen(Fraction(n * (n - 1), 2 * days)))


def simulate(
    n: Number, days: Number = 365, k: int = 2, *, trials: int = 10_000, seed: int | None = None
) -> Simulation:
    """Draw `trials` random groups. Without a seed, the result reports the one that was chosen.

    >>> result = simulate(2, days=4, seed=1)
    >>> result.exact, round(result.estimate, 2)
    (0.25, 0.25)
    """
    from secrets import randbits

    from likelier.probability.sampling import count_matches, wilson_interval

    n, days, k = _items(n), _days(days), _k(k)
    trials = whole(trials, "The number of trials", 1)
    seed = randbits(32) if seed is None else whole(seed, "The seed", 0)
    matches = count_matches(n, days, k, trials, seed)
    low, high = wilson_interval(matches, trials)
    return Simulation(matches / trials, low, high, probability(n, days, k), matches, trials, seed)


def solve_probability(n: Number, days: Number = 365, k: int = 2) -> Chance:
    """`probability`, with its exactness in the result and not in a warning.

    >>> solve_probability(3, days=4)  # 1 - 3/4 × 2/4
    Chance(probability=Decimal('0.625'), exact=True)
    """
    n, days, k = _items(n), _days(days), _k(k)
    mp = arithmetic(days)
    point = hazard(mp, n, days, k)
    return Chance(Decimal(mp.nstr(-mp.expm1(-point.value), 30)), is_exact(mp, point))


def solve_group_size(p: Number = 0.5, days: Number = 365, k: int = 2) -> Size:
    """`group_size`, with its exactness in the result and not in a warning.

    >>> solve_group_size(1, days=4)  # five items cannot all have their own day
    Size(size=5, exact=True)
    """
    risk, d, k = chance(p, "The probability"), _days(days), _k(k)
    certain = d * (k - 1) + 1
    if risk in (0, 1):
        return Size(certain if risk else 0, True)
    mp = arithmetic(d)
    answer = _invert(mp, lambda n, budget: hazard(mp, n, d, k, budget), risk, k - 1, certain, +1)
    return _round_trip(answer, p, lambda n: solve_probability(n, d, k))


def solve_space_size(n: Number, p: Number, k: int = 2) -> Size:
    """`space_size`, with its exactness in the result and not in a warning.

    >>> solve_space_size(2, 0.1)
    Size(size=10, exact=True)
    """
    items, risk, k = _items(n), chance(p, "The probability"), _k(k)
    if items < k or risk == 1:
        return Size(1, True)
    if risk == 0:
        raise LikelierError(f"No space makes a match impossible among {items:,} random items.")
    # By the union bound the risk is below n^k / d^(k - 1), so this many bits are enough.
    bits = (k * items.bit_length() + int(1 / risk).bit_length()) // (k - 1) + 1
    upper, lower = 2 ** min(bits, MAX_BITS), (items - 1) // (k - 1)
    mp = arithmetic(upper)
    if bits > MAX_BITS and hazard(mp, items, upper, k).value > _target(mp, risk, -1):
        raise LikelierError(f"That needs a space past the limit of 2^{MAX_BITS}.")
    answer = _invert(mp, lambda d, budget: hazard(mp, items, d, k, budget), risk, lower, upper, -1)
    return _round_trip(answer, p, lambda d: solve_probability(items, d, k))


def _target(mp: Any, risk: Fraction, slope: int) -> Mpf:
    """The hazard of `risk`, eased by far less than one item or day so that a tie counts as met."""
    target = mp.log1p(mp.mpf(risk.numerator) / (risk.denominator - risk.numerator))
    return target * (1 - slope * mp.ldexp(1, -mp.prec // 3 - 16))


def _invert(
    mp: Any, at: Callable[[int, float], Hazard], risk: Fraction, low: int, high: int, slope: int
) -> Size:
    """The least size in (low, high] where the hazard has risen (slope +1) or fallen to `risk`."""
    target, at = _target(mp, risk, slope), cache(at)

    def excess(size: int, budget: float) -> Mpf:
        return slope * mp.log(at(size, budget).value / target)

    # The approximation gets close first, so that the slow exact count runs only a few times.
    size = _root(mp, lambda x: excess(x, 0), low, high, isqrt(low * high))
    size = _root(mp, lambda x: excess(x, QUICK), low, high, size)
    below, above = (at(size - 1, QUICK), at(size, QUICK))[::slope]
    exact = bool(below.high <= target <= above.low)
    if target >= CERTAIN and not exact:
        raise LikelierError("That risk is too close to 1 for the size to be right to six digits.")
    return Size(size, exact)


def _root(mp: Any, f: Callable[[int], Mpf], low: int, high: int, x: int) -> int:
    """The least integer in (low, high] where the increasing `f` is at least 0, starting from `x`.

    The secant method on log x takes few steps, because the hazard is close to a power law.
    """
    points: list[tuple[Mpf, Mpf]] = []
    while high - low > 1:
        x = min(max(x, low + 1), high - 1)
        y = f(x)
        low, high = (low, x) if y >= 0 else (x, high)
        points.append((mp.log(x), y))
        if len(points) == 1:
            continue  # the clamp moves to a neighbour
        (x0, y0), (x1, y1) = points[-2:]
        x = isqrt(low * high)
        # Bisection takes over if the secant leaves the bracket or is slow to settle.
        if len(points) < 40 and y0 != y1 and mp.isfinite(y1 - y0):
            guess = x1 - y1 * (x1 - x0) / (y1 - y0)
            if mp.log(low) <= guess <= mp.log(high):
                x = int(mp.ceil(mp.exp(guess)))
    return high


def _round_trip(answer: Size, p: Number, solve: Callable[[int], Chance]) -> Size:
    """One less, if `p` is the float that `probability` gives for that size and not the one below.

    Such a float may have been rounded past the true value, yet it should lead back to its size.
    Among larger sizes a round `p` could match by accident.
    """
    size = answer.size - 1
    if not isinstance(p, float) or not 1 < size < 2**32:
        return answer
    rounded = float(solve(size).probability) == p != float(solve(size - 1).probability)
    return answer._replace(size=size) if rounded else answer


def _items(n: Number) -> int:
    return _limited(n, "The group size", 0)


def _days(days: Number) -> int:
    return _limited(days, "The number of days", 1)


def _limited(value: Number, name: str, minimum: int) -> int:
    size = whole(value, name, minimum)
    if size > 2**MAX_BITS:
        raise LikelierError(f"{name} is past the limit of 2^{MAX_BITS}.")
    return size


def _k(k: int) -> int:
    k = whole(k, "The size of a match, k,", 2)
    if k > MAX_K:
        raise LikelierError(f"The size of a match, k, is past the limit of {MAX_K:,}.")
    return k


def _warn_unless(exact: bool) -> None:
    if not exact:
        message = "This is an approximation, right to six digits: the exact count would be slow."
        warnings.warn(message, ApproximationWarning, stacklevel=3)
