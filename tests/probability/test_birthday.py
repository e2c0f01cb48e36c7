import math
import subprocess
import sys
from collections import Counter
from fractions import Fraction as F
from itertools import product

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from likelier import LikelierError, birthday
from likelier.probability.hazard import arithmetic, hazard


def rational(n, d, k=2):
    """The slow, obvious count: fill the days one at a time."""
    if k == 2:
        return 1 - F(math.perm(d, n), d**n)
    ways = [1] + [0] * n
    for _ in range(d):
        ways = [
            sum(math.comb(m, j) * ways[m - j] for j in range(min(k, m + 1))) for m in range(n + 1)
        ]
    return 1 - F(ways[n], d**n)


def series(n, d):
    """-log P(no match) from the series for log(1 - i/d), for n far below d."""
    m = n - 1
    sums = [F(m * n, 2), F(m * n * (2 * m + 1), 6), F(m * n, 2) ** 2]
    return sum(total / (j * d**j) for j, total in enumerate(sums, 1))


@pytest.mark.parametrize(
    ("n", "days", "k", "expected"),
    [
        (23, 365, 2, 0.5072972343239854),
        (50, 365, 2, 0.9703735795779884),
        (1e6, 2**64, 2, 2.710502683974254e-8),
        (1e9, 2**122, 2, 9.403954797174345e-20),
        (2, 2**256, 2, 2**-256),
        (87, 365, 3, 0.49945485063140066),
        (88, 365, 3, 0.5110651106247305),
    ],
)
def test_known_probabilities(n, days, k, expected):
    assert birthday.probability(n, days, k) == pytest.approx(expected, rel=3e-16, abs=0)


def test_known_group_sizes():
    assert [birthday.group_size(0.5, d) for d in (365, 2**32, 2**64)] == [23, 77164, 5056937541]
    sizes = [birthday.group_size(0.5, k=k) for k in range(3, 11)]
    assert sizes == [88, 187, 313, 460, 623, 798, 985, 1181]


def test_the_ends_are_exact():
    assert [birthday.probability(n) for n in (0, 1, 366, 1e30)] == [0, 0, 1, 1]
    assert [birthday.probability(n, k=3) for n in (2, 731)] == [0, 1]
    assert birthday.probability(2**256, 2**256) == birthday.probability(2, 1) == 1
    assert [birthday.group_size(p) for p in (0, 1e-300, 1)] == [0, 2, 366]
    assert birthday.space_size(1, 0) == birthday.space_size(50, 1) == 1


spaces = st.integers(1, 256).flatmap(lambda bits: st.integers(2 ** (bits - 1), 2**bits))


@given(st.integers(0, 300), spaces)
def test_pairs_are_the_rounded_rational(n, d):
    assert birthday.probability(n, d) == pytest.approx(float(rational(n, d)), rel=3e-16, abs=0)


@pytest.mark.parametrize("bits", [64, 122, 160, 256, 1024])
@pytest.mark.parametrize("p", [F(1, 10**15), F(1, 2), F(999, 1000)])
def test_huge_groups_are_right_to_the_last_digit(bits, p):
    n = birthday.group_size(p, 2**bits)
    with mpmath.workprec(2 * bits + 100):
        target = -mpmath.log1p(-mpmath.mpmathify(p))
        before, at = (mpmath.mpmathify(series(size, 2**bits)) for size in (n - 1, n))
        assert before < target <= at
        expected = float(-mpmath.expm1(-at))
    assert birthday.probability(n, 2**bits) == pytest.approx(expected, rel=1e-15, abs=0)


@pytest.mark.parametrize(("n", "d", "k"), [(5, 4, 3), (6, 4, 3), (7, 4, 3), (8, 3, 4), (9, 3, 4)])
def test_k_way_matches_agree_with_listing_every_outcome(n, d, k):
    matches = sum(max(Counter(days).values()) >= k for days in product(range(d), repeat=n))
    assert birthday.probability(n, d, k) == matches / d**n


@given(st.integers(0, 70), st.integers(1, 25), st.integers(3, 12))
def test_k_way_matches_are_the_rounded_rational(n, d, k):
    expected = float(rational(n, d, k))
    assert birthday.probability(n, d, k) == pytest.approx(expected, rel=3e-16, abs=0)


@pytest.mark.parametrize("d", [10**6, 2**40, 2**64, 2**256])
def test_triples_in_a_large_space_are_no_false_zero(d):
    n = 100
    ways = sum(
        math.perm(n, 2 * i) // (2**i * math.factorial(i)) * math.perm(d, n - i) for i in range(51)
    )
    assert birthday.probability(n, d, 3) == pytest.approx(float(1 - F(ways, d**n)), 3e-16, 0)


@given(
    st.fractions(F(1, 999), F(998, 999), max_denominator=999), st.integers(1, 12), st.integers(2, 4)
)
def test_the_inverses_are_the_least_that_qualify(p, size, k):
    n = birthday.group_size(p, size, k)
    assert rational(n - 1, size, k) < p <= rational(n, size, k)
    d = birthday.space_size(size, p)
    assert rational(size, d) <= p
    assert d == 1 or rational(size, d - 1) > p


def test_a_tie_counts_as_met():
    assert birthday.group_size(rational(23, 365)) == 23
    assert birthday.group_size(rational(23, 365) + F(1, 10**25)) == 24
    assert birthday.solve_group_size(rational(6, 4, 3), 4, 3) == (6, True)
    assert birthday.group_size(2**-256, 2**256) == 2
    assert birthday.space_size(2, 2**-256) == 2**256
    assert birthday.space_size(2, 1e-30) == 10**30
    assert birthday.space_size(3, 0.01, k=3) == 10


@pytest.mark.parametrize("k", [2, 3])
def test_the_inverses_undo_probability(k):
    for n in range(k, 100, 3):
        p = birthday.probability(n, k=k)
        assert (birthday.group_size(p, k=k), birthday.space_size(n, p, k)) == (n, 365)


def test_expected_pairs():
    assert birthday.expected_pairs(23) == 253 / 365
    assert birthday.expected_pairs(2, 2**256) == 2**-256
    assert birthday.expected_pairs(0) == 0


@pytest.mark.parametrize(("d", "k"), [(3, 100), (12, 40), (17, 30), (365, 12), (10**6, 3)])
@pytest.mark.parametrize("p", [1e-7, 1e-6, 0.02, 0.5, 0.99])
def test_the_approximation_has_six_digits_and_is_within_its_bounds(d, k, p):
    n, mp = birthday.solve_group_size(p, d, k).size, arithmetic(d)
    quick, exact = hazard(mp, n, d, k, 1), hazard(mp, n, d, k, math.inf).value
    assert quick.low <= exact <= quick.high * (1 + mp.mpf(1e-50))
    assert abs(quick.value / exact - 1) < 2e-7


def test_large_matches_on_few_days_agree_with_a_sum_of_binomials():
    n, k, first = 5853, 2000, np.arange(2000)
    rest = binom.cdf(k - 1, n - first, 1 / 2) - binom.cdf(n - first - k, n - first, 1 / 2)
    expected = 1 - (binom.pmf(first, n, 1 / 3) * rest.clip(0)).sum()
    assert float(birthday.solve_probability(n, 3, k).probability) == pytest.approx(
        expected, rel=1e-9
    )
    assert birthday.solve_group_size(expected - 1e-6, 3, k).size == n


def test_an_approximation_says_so():
    with pytest.warns(birthday.ApproximationWarning):
        n = birthday.group_size(0.5, 2**64, 3)
    assert n == pytest.approx((6 * math.log(2) * 2**128) ** (1 / 3), rel=1e-6)
    assert not birthday.solve_probability(n, 2**64, 3).exact
    assert birthday.solve_probability(88, 365, 3).exact


@pytest.mark.parametrize(("n", "d", "k"), [(23, 365, 2), (88, 365, 3), (2, 2, 2), (3, 3, 2)])
def test_a_simulation_is_repeatable_and_near_the_exact_value(n, d, k):
    run = birthday.simulate(n, d, k, trials=50_000, seed=1)
    assert run == birthday.simulate(n, d, k, trials=50_000, seed=1)
    assert run.exact == birthday.probability(n, d, k)
    assert abs(run.estimate - run.exact) < run.high - run.low < 0.01


def test_the_interval_covers_the_truth_95_times_in_100():
    runs = [birthday.simulate(23, trials=400, seed=seed) for seed in range(400)]
    assert 368 <= sum(run.low <= run.exact <= run.high for run in runs) <= 392


def test_a_simulation_draws_from_all_of_a_large_space():
    # Drawn from only 2^32 values, nearly every group would have a match.
    run = birthday.simulate(300_000, 2**64, trials=5, seed=1)
    assert run.matches == run.low == 0 < run.high


def test_an_unseeded_simulation_reports_its_seed():
    run = birthday.simulate(23)
    assert birthday.simulate(23, seed=run.seed) == run


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: birthday.probability(-1), "at least 0"),
        (lambda: birthday.probability(2.5), "whole number"),
        (lambda: birthday.probability(2, 0), "days must be at least 1"),
        (lambda: birthday.probability(2, 2**1025), "limit of 2\\^1024"),
        (lambda: birthday.probability(2, k=1), "at least 2"),
        (lambda: birthday.group_size(50), "between 0 and 1"),
        (lambda: birthday.group_size(math.nan), "finite"),
        (lambda: birthday.space_size(2, 0), "No space"),
        (lambda: birthday.space_size(2**600, 0.5), "limit of 2\\^1024"),
        (lambda: birthday.simulate(2, trials=0), "trials"),
        (lambda: birthday.simulate(2, 2**65), "limited to 2\\^64"),
        (lambda: birthday.simulate(10**7, 2**64), "at most 500 trials"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(LikelierError, match=cause):
        call()


def test_exact_calculations_import_no_numpy():
    code = (
        "import sys; from likelier import birthday, posterior, did_you_mean;"
        "birthday.group_size(0.5, k=3); str(posterior({1: 1}, {1: 0.5})); did_you_mean('a', ['b']);"
        "sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
