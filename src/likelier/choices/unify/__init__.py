"""Unify a column's values: a rare one is a slip of a common one, or else a value of its own.

The column is its own corpus. Slips of a value come at a rate that is the same for all its letters,
so a slip's count is about Poisson. A value of its own has a count like those of the column's other
values, and a spelling like theirs.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import lgamma, log, log1p
from typing import NamedTuple

import numpy as np

from likelier.choices.index import Array
from likelier.choices.unify.evidence import Evidence, Features, Lexicon
from likelier.choices.unify.groups import Group, grouped
from likelier.choices.unify.neighbours import close_pairs

# Before the column is seen: one slip in so many letters, and one neighbour among so many values.
LETTERS_PER_SLIP, VALUES_PER_NEIGHBOUR = 500, 20
SLIP_COST = 5.0  # about that of one slip in `typo_cost`; a letter has many, which share its rate
SLIPS_PER_LETTER = 30
HABITS, HABIT_SHARE = 0.1, 0.02  # slips that someone repeats, and their usual share of a value
CHOICE_ODDS = 6.0  # the log of how much less likely a value of its own is, given a list of them
ROUNDS = 4  # of estimating the column's rates from the posteriors, and those from the rates


class Weights(NamedTuple):
    """Of the log odds of a slip. `python -m fitting.unify` prints them."""

    letters: Features
    expected: float  # the log of the slips that the other's rows would give
    rows: float  # the log likelihood ratio of its count, given that there is any
    crowding: float  # the log of the share of real values that have a commoner neighbour
    size: float  # the log of the number of values


WEIGHTS = Weights(
    letters=Features(
        base=2.26,
        channel=-0.94,
        two_edits=-0.86,
        first_letter=0.31,
        ending=-0.33,
        whole=-3.72,
        shared=-0.36,
        short=-9.06,
        oddity=4.98,
        rarity=0.02,
        attested=-1.45,
        listed=0.37,
        used=-0.95,
        other_used=0.6,
    ),
    expected=0.94,
    rows=0.93,
    crowding=-0.55,
    size=-0.45,
)


class Merge(NamedTuple):
    """The value that another stands for, and the probability that it does."""

    value: str
    probability: float


class Pairs:
    """The groups that may be slips, each with the commoner ones that it may be a slip of."""

    def __init__(self, groups: Sequence[Group], lexicon: Lexicon) -> None:
        self.groups, self.has_choices = groups, groups[0].is_choice
        self.rows = np.array([group.rows for group in groups], float)
        chosen = sum(group.is_choice for group in groups)
        targets = chosen or int(np.count_nonzero(self.rows > self.rows[-1]))
        near = [
            (rare, common)
            for rare, common in close_pairs(groups, targets)
            if (rare >= chosen if chosen else groups[rare].rows < groups[common].rows)
        ]
        doubted = {rare for rare, _ in near}
        settled = [group for at, group in enumerate(groups) if at not in doubted]
        evidence = Evidence(settled, lexicon)
        found = {
            pair: f for pair in near if (f := evidence.features(*map(groups.__getitem__, pair)))
        }
        self.rare, self.common = np.array(list(found), int).reshape(-1, 2).T
        self.features = np.array(list(found.values()), float).reshape(-1, len(Features._fields))
        self.letters = sum(group.rows * len(group.letters) for group in groups)
        self.settled = len(settled)
        # Counts are compared by their powers of two.
        octaves = Counter(int(group.rows).bit_length() for group in settled)
        span = int(self.rows.max()).bit_length() + 1
        self.own = np.array(
            [
                log((octaves[octave] + 1) / (len(settled) + span) / 2 ** max(octave - 1, 0))
                for octave in (int(rows).bit_length() for rows in self.rows[self.rare].tolist())
            ]
        )

    def terms(self, slipped: Array) -> Array:
        """What each pair's weights multiply, if each group is a slip with this probability."""
        times, rows = self.rows[self.rare], self.rows[self.common]
        if self.has_choices:  # a list outranks the counts: its value need not be there at all
            times, rows = np.ones_like(times), np.maximum(rows, 1 / HABIT_SHARE)
        rate = (slipped.sum() + 1) / (self.letters + LETTERS_PER_SLIP)
        channel = self.features[:, Features._fields.index("channel")]
        expected = rows * rate / SLIPS_PER_LETTER * np.exp(SLIP_COST - channel)
        log_factorials = np.array([lgamma(n + 1) for n in times.tolist()])
        alone = (times - 1) * np.log(expected) - expected - log_factorials
        reach = HABIT_SHARE * rows + 1
        habit = -(times - 1) / reach - np.log(times * np.log1p(2 * reach) * (1 + expected))
        count = np.logaddexp(log1p(-HABITS) + alone, log(HABITS) + habit)
        own = self.own * (not self.has_choices)
        real = (1 - slipped)[np.unique(self.rare)].sum()
        crowding = log((real + 1) / (self.settled + real + VALUES_PER_NEIGHBOUR))
        column = [np.full(len(times), each) for each in (crowding, log(self.settled + real))]
        return np.column_stack([self.features, np.log(rows * rate), count - own, *column])

    def posteriors(self, weights: Weights) -> Array:
        """For each pair, the probability that the one is a slip of the other."""
        slipped = np.zeros(len(self.groups))
        slipped[self.rare] = 0.5
        for _ in range(ROUNDS):
            scores = self.terms(slipped) @ [*weights.letters, *weights[1:]]
            odds = np.exp(np.minimum(scores + CHOICE_ODDS * self.has_choices, 50))
            odds *= 1 - slipped[self.common]  # what is itself a slip has none
            shares: Array = odds / (1 + np.bincount(self.rare, odds)[self.rare])
            slipped = np.bincount(self.rare, shares, len(slipped)).clip(max=1)
        return shares


def merges(
    counts: Mapping[str, float], choices: Collection[str], lexicon: Lexicon
) -> dict[str, Merge]:
    """Each value that is more likely a slip than not. With `choices`, only slips of those.

    No value is both a slip and what another stands for.
    """
    if not (groups := grouped({**dict.fromkeys(choices, 0), **counts}, choices)):
        return {}
    pairs, meant = Pairs(groups, lexicon), dict[int, Merge]()
    if len(pairs.rare):
        shares = pairs.posteriors(WEIGHTS)
        likely = (each[shares > 0.5].tolist() for each in (pairs.rare, pairs.common, shares))
        for rare, common, share in zip(*likely, strict=True):
            if common not in meant:
                meant[rare] = Merge(groups[common].spellings[0], share)
    found: dict[str, Merge] = {}
    for at, group in enumerate(groups):
        if at in meant:
            found |= dict.fromkeys(group.spellings, meant[at])
        elif len(group.spellings) > 1:
            others = (value for value in group.spellings[1:] if value not in choices)
            found |= dict.fromkeys(others, Merge(group.spellings[0], 1.0))
    return found
