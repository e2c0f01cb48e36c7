"""Candidate families for a model that has seen one class, as at the start of a sorted file.

No family can show its worth yet, and one that is chosen later would lack this class's counts. But
columns that depend on each other within a class are the ones that naive Bayes gets wrong.
"""

from itertools import combinations

import numpy as np

from likelier.classify.stats.factors import Names
from likelier.classify.train.held_out import HeldOut
from likelier.runtime.arrays import Ints

MAX_COLUMNS, MAX_ROWS = 100, 2_000
GROUPS = 6  # into which an ordered column's codes are pooled


def dependent_pairs(held: HeldOut) -> list[Names]:
    """The pairs of the Chow-Liu tree, and then the others, by their mutual information."""
    columns = sorted((c for c in held.settings.used if c.n_codes), key=lambda c: c.name)
    codes = {}
    for column in columns[:MAX_COLUMNS]:
        found = column.codes(held.cells(column)[:MAX_ROWS])
        if column.ordered:
            found = np.searchsorted(np.sort(found), found) * GROUPS // len(found)
        codes[column.name] = np.unique(found, return_inverse=True)[1]

    def entropy(keys: Ints) -> float:
        """With Miller and Madow's correction, or columns of many values would win by luck."""
        shares = np.unique(keys, return_counts=True)[1] / len(keys)
        return float((len(shares) - 1) / (2 * len(keys)) - (shares * np.log(shares)).sum())

    alone = {name: entropy(keys) for name, keys in codes.items()}
    information = {
        (a, b): alone[a] + alone[b] - entropy(codes[a] << 8 | codes[b])
        for a, b in combinations(codes, 2)
    }
    pairs = sorted(information, key=information.__getitem__, reverse=True)
    tree, component = [], {name: name for name in codes}
    for a, b in pairs:  # Kruskal's algorithm
        if (old := component[a]) != (new := component[b]):
            tree.append((a, b))
            component = {name: new if each == old else each for name, each in component.items()}
    return [*dict.fromkeys(tree + pairs)]
