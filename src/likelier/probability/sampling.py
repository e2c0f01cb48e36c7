"""Random groups for the birthday problem."""

from math import sqrt
from statistics import NormalDist

import numpy as np

from likelier.errors import LikelierError

MAX_DAYS = 2**64  # NumPy's widest integer
MAX_GROUP = 50_000_000  # one group must fit in memory: 400 MB
MAX_DRAWS = 5_000_000_000  # about a minute
BATCH = 2**18  # draws at a time, few enough to stay in the processor's cache


def count_matches(n: int, days: int, k: int, trials: int, seed: int | np.random.Generator) -> int:
    """How many of `trials` random groups have `k` items on one day."""
    if days > MAX_DAYS:
        raise LikelierError("A simulation is limited to 2^64 days. The exact answer is not.")
    if n > MAX_GROUP:
        raise LikelierError(f"A simulation is limited to groups of {MAX_GROUP:,}.")
    if n * trials > MAX_DRAWS:
        raise LikelierError(
            f"A simulation is limited to {MAX_DRAWS:,} draws. "
            f"With groups of {n:,}, ask for at most {MAX_DRAWS // n:,} trials."
        )
    if n < k:
        return 0
    random = np.random.default_rng(seed)
    dtype = np.uint32 if days <= 2**32 else np.uint64
    batch, matches = max(BATCH // n, 1), 0
    for done in range(0, trials, batch):
        groups = random.integers(days, size=(min(batch, trials - done), n), dtype=dtype)
        groups.sort(axis=1)
        # Once sorted, k equal days begin and end k - 1 places apart.
        matches += int((groups[:, k - 1 :] == groups[:, : 1 - k]).any(axis=1).sum())
    return matches


def wilson_interval(matches: int, trials: int) -> tuple[float, float]:
    """A 95% interval for a proportion. Unlike p ± 2σ, it has a width when no trial matches."""
    z = NormalDist().inv_cdf(0.975)
    centre = (matches + z * z / 2) / (trials + z * z)
    half = z * sqrt(matches * (trials - matches) / trials + z * z / 4) / (trials + z * z)
    return centre - half if matches else 0.0, centre + half if matches < trials else 1.0
