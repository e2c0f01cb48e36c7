"""Prints the weights of choices/unify, which belong to no model: python -m fitting.unify"""

import random
from collections.abc import Iterator
from functools import partial
from itertools import groupby

import numpy as np
from name_lists import Column, columns, lists

from fitting.logit import Choice, fit_logit
from likelier import Corrector
from likelier.checker.columns.unifier import describe
from likelier.choices.unify import Pairs, Weights
from likelier.choices.unify.evidence import Features
from likelier.choices.unify.groups import grouped

REPEATS, PRECISION = 12, 0.1


def choices(column: Column) -> Iterator[Choice]:
    """Each doubted value's readings: as a value of its own, and as a slip of each neighbour."""
    groups = grouped(column.counts, ())
    pairs = Pairs(groups, partial(describe, Corrector.load()))
    meant = [column.meant[group.spellings[0]] for group in groups]
    is_slip = np.array([name not in g.spellings for name, g in zip(meant, groups, strict=True)])
    terms = pairs.terms(is_slip * np.isin(np.arange(len(groups)), pairs.rare))
    rivals = (at for at, common in enumerate(pairs.common) if not is_slip[common])
    for rare, some in groupby(rivals, pairs.rare.__getitem__):
        rows = list(some)
        right = [meant[pairs.common[at]] == meant[rare] for at in rows]
        features = [np.zeros(terms.shape[1]), *terms[rows]]
        yield Choice(features, [0] * len(features), [not any(right), *right])


def fit(examples: list[Column]) -> Weights:
    fitted = fit_logit((c for column in examples for c in choices(column)), PRECISION)
    weights, size = fitted.round(2).tolist(), len(Features._fields)
    return Weights(Features(*weights[:size]), *weights[size:])


if __name__ == "__main__":
    rng = random.Random(0)
    print(fit([c for kind in lists(0).values() for c in columns(kind, REPEATS, rng)]))
