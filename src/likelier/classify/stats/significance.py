"""Whether a gain in held-out log loss is more than chance would give.

Holding rows out is not enough: among many useless factors, some gain on any given rows. Two rows
each score the other, so under the null hypothesis a gain has twice the usual scale of a log
likelihood ratio. It is at most about Z², for a positive standard normal Z.
"""

import math
from collections.abc import Sequence

import numpy as np

from likelier.classify.stats.calibration import GroundTruth, Scores
from likelier.runtime.arrays import Floats

FALSE_DISCOVERY_RATE = 0.25
# Weights are 0 at the first p-value, and are not shrunk at the second. Both were chosen on
# simulated noise and on small samples of real tables.
CHANCE_P, CERTAIN_P = 0.1, 0.002


def p_value(gain: float, n_tests: int = 1) -> float:
    """The chance that the best of `n_tests` useless factors gains this much (Bonferroni)."""
    return n_tests * math.erfc(math.sqrt(max(gain, 0) / 2)) / 2


def score_test(evidence: Scores, truth: GroundTruth) -> tuple[Floats, Floats]:
    """Each factor's score and Fisher information at weight 0, given the classes in these rows.

    Both add over batches, and score² / 2 information is about the factor's gain.
    """
    shares = (truth.class_rows / truth.class_rows.sum()).astype(np.float32)
    weights = truth.weights.astype(np.float32)
    # Evidence that is the same in every row only repeats the classes' shares.
    evidence = evidence - np.einsum("fcr,r->fc", evidence, weights / weights.sum())[:, :, None]
    evidence -= np.einsum("fcr,c->fr", evidence, shares)[:, None]
    score = np.einsum("fcr,cr->f", evidence, truth.one_hot.astype(np.float32) * weights)
    information = np.einsum(
        "fcr,cr->f", np.square(evidence, out=evidence), np.outer(shares, weights)
    )
    return score.astype(np.float64), information.astype(np.float64)


def discovery_threshold(gains: Sequence[float]) -> float:
    """The least gain that the Benjamini-Hochberg procedure accepts."""
    ranked = enumerate(sorted(gains, reverse=True), 1)
    accepted = (g for rank, g in ranked if p_value(g, len(gains)) <= rank * FALSE_DISCOVERY_RATE)
    return min(accepted, default=math.inf)


def shrinkage_factor(p: float) -> float:
    """What a model's weights are multiplied by, from 0 to 1, given its least p-value."""
    return math.log(CHANCE_P / min(max(p, CERTAIN_P), CHANCE_P)) / math.log(CHANCE_P / CERTAIN_P)
