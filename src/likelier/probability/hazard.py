"""The mathematics of the birthday problem, as the hazard: -log P(no match).

The hazard keeps its digits where the probability is nearly 0 and where it is nearly 1. Throughout,
n items fall into d equally likely days, and a match is k items on one day.
"""

from decimal import Decimal, localcontext
from typing import Any, NamedTuple

from likelier.probability.notation import WIDE

Mpf = Any  # mpmath has no type annotations

QUICK = 400_000  # steps of the exact count on short numbers: about half a second
RARE = 1e-30  # below this many expected matches, the bounds agree to 30 digits
CLOSE = 2e-7  # below this many they agree to 7, which is more than floating point would give
NORMAL = 1e20  # a sum with this variance is normal to a float's last digit
CERTAIN = 750  # past this hazard, P(no match) is below the smallest float


class Hazard(NamedTuple):
    """The best estimate, and bounds that are certain. All three are equal when it is exact."""

    value: Mpf
    low: Mpf
    high: Mpf


def arithmetic(d: int) -> Any:
    """An mpmath context of our own, precise enough to tell d days from d + 1."""
    from mpmath import MPContext

    mp = MPContext()
    # Terms of size d log d cancel down to 1/d, and a step of one day changes that by 1/d again.
    mp.prec = 3 * d.bit_length() + 256
    return mp


def hazard(mp: Any, n: int, d: int, k: int, budget: float = QUICK) -> Hazard:
    """The hazard, exact for pairs and wherever counting takes at most `budget` steps.

    Elsewhere it gives six digits of the probability. With no budget, it is only a first guess.
    """
    if n < k:
        return _known(mp.zero)
    if n > d * (k - 1):
        return _known(mp.inf)
    if k == 2:
        return _known(n * mp.log(d) - mp.loggamma(d + 1) + mp.loggamma(d - n + 1))
    if n == d * (k - 1):
        return _known(n * mp.log(d) - mp.loggamma(n + 1) + d * mp.loggamma(k))
    full = _binomial_tail(mp, n, d, k)
    # The union bound. It is the answer when there are too few items to fill two days.
    high = -mp.log1p(-d * full) if d * full < 1 else mp.inf
    if n < 2 * k:
        return _known(high)
    # One full day makes the others less likely, so independent days give a lower bound.
    low = -d * mp.log1p(-full)
    if not RARE < low < CERTAIN:
        return Hazard(low, low, high)
    # Up to d + 1 items every term of the count is positive, so rounding does no harm. Past that,
    # terms cancel and the count needs all its digits.
    digits = 100 + (0 if n <= d + 1 else n * d.bit_length() // 3)
    if n * k * (1 + digits * (k + 10) // 80_000) <= budget:
        return _known(-mp.log(mp.mpf(str(_no_match(n, d, k, digits)))))
    value = low if low < CLOSE else _by_poisson(mp, n, d, k, rough=not budget)
    return Hazard(min(max(value, low), high), low, high)


def is_exact(mp: Any, point: Hazard) -> bool:
    """Whether the bounds fix the probability of a match to a float's last digit."""
    low, high = -mp.expm1(-point.low), -mp.expm1(-point.high)
    return bool(high - low <= low * 1e-17)


def _known(value: Mpf) -> Hazard:
    return Hazard(value, value, value)


def _binomial_tail(mp: Any, n: int, d: int, k: int) -> Mpf:
    """The probability that one given day holds k items or more. Its terms fall, as n/d < k."""
    ways = mp.loggamma(n + 1) - mp.loggamma(k + 1) - mp.loggamma(n - k + 1)
    term = mp.exp(ways - k * mp.log(d) + (n - k) * mp.log1p(-mp.one / d))
    total, j = mp.zero, k
    while total + term != total:
        total += term
        term = term * (n - j) / ((j + 1) * (d - 1))
        j += 1
    return total


def _no_match(n: int, d: int, k: int, digits: int) -> Decimal:
    """P(no match), by counting the ways to place n items with fewer than k on each day.

    The count is n! [x^n] (1 + x + ... + x^(k-1)/(k-1)!)^d. The recurrence for a power of a series
    gives ways(m) = sum over 0 < j < k of ((d + 1) j - m) C(m, j) ways(m - j) / m.
    """
    with localcontext(WIDE, prec=digits):
        ways = [Decimal(1)]  # the latest first
        binomials = [Decimal(1)] + [Decimal(0)] * (k - 1)
        for m in range(1, n + 1):
            total = Decimal(0)
            for j in range(len(ways), 0, -1):
                binomials[j] += binomials[j - 1]
                total += ((d + 1) * j - m) * binomials[j] * ways[j - 1]
            ways = [total / m, *ways[: k - 2]]
        probability = ways[0] / Decimal(d) ** n
    with localcontext(WIDE, prec=100):
        return +probability


def _by_poisson(mp: Any, n: int, d: int, k: int, *, rough: bool) -> Mpf:
    """The same coefficient, from Poisson days that are cut off below k and average n/d.

    It needs the chance that they total n. Taking their sum for normal is the rough way, the
    saddle-point approximation, which is several percent out when days are few.
    """
    rate = load = mp.mpf(n) / d
    while True:
        below = mp.gammainc(k, rate, regularized=True)  # P(Poisson(rate) < k)
        lost = mp.exp(k * mp.log(rate) - rate - mp.loggamma(k)) / below
        mean = rate - lost
        variance = mean - lost * (k - 1 - mean)
        # The mean is concave in the rate, so Newton's method climbs to the root from below.
        step = (load - mean) / variance
        if step < mp.ldexp(1, -mp.prec // 2):
            break
        rate *= 1 + step
    exponent = d * (mp.log(below) + rate - load) + n * mp.log(load / rate)
    if rough or d * variance > NORMAL:
        return -exponent - mp.log(load / variance) / 2
    from likelier.probability.fourier import chance_of_total

    uncut = n * mp.log(n) - n - mp.loggamma(n + 1)  # log P(Poisson(n) = n)
    return uncut - exponent - mp.log(chance_of_total(n, d, k, float(rate), float(d * variance)))
