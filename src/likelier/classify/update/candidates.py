"""The candidate families that an updated model counts, in case one proves worth a link."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np

from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.model.tuning_stats import MAX_MISSED_ROWS, MAX_TERMS, TuningStats
from likelier.classify.stats.factors import (
    FAMILY,
    ColumnFactor,
    Factor,
    Names,
    candidate_key,
    family_columns,
)
from likelier.classify.train.held_out import HeldOut
from likelier.classify.train.structure_search import FLAT_ALPHAS, MAX_CLASSES, MAX_LINKS
from likelier.classify.update.dependence import dependent_pairs

MAX_COLUMNS = 20  # the strongest, among which families are candidates
FIRST_PAIRS, MAX_TRIPLES = 100, 40  # further pairs get what room the triples leave
MAX_CELLS = 2**22  # classes × combinations of codes, in all candidates
SUBSET_SHARE = 0.1  # of its subsets' priority, which a family inherits
INCUMBENT_BONUS = 2.0  # over a new candidate, whose counts would start from now
DEPENDENCE_ROWS = 100  # counted in candidates of one class, after which they stay
SMOOTHING = ((0.01, 0.25), (0.06, 1.2))  # spread and alpha


def candidate_links(names: Names, settings: ClassifierSettings) -> Iterator[ColumnFactor]:
    """The links that a family could give: with each smoothing, and each column as the child."""
    ordered = any(settings.by_name[name].ordered for name in names)
    for spread, usual in SMOOTHING if ordered else [(0.0, alpha) for alpha in FLAT_ALPHAS]:
        for at, child in enumerate(names):
            parents = names[:at] + names[at + 1 :]
            yield child, Factor(FAMILY, settings.pseudo_count(usual), 0.0, spread, parents=parents)


def candidates(held: HeldOut, stats: TuningStats) -> list[Names]:
    """The families in use, and as many of the most promising others as there is room for."""
    settings, class_rows = held.settings, held.counts.class_rows
    n_classes = len(class_rows)
    absent = np.bincount(held.classes, minlength=n_classes) == 0
    expected = class_rows[absent].max(initial=0) / class_rows.sum() * len(held.sample)
    # Among fewer columns, every pair is a candidate from the start.
    wide = sum(bool(column.n_codes) for column in settings.used) > MAX_COLUMNS
    ranked: list[Names]
    if n_classes > MAX_CLASSES:
        ranked = []
    elif wide and np.count_nonzero(class_rows) == 1 and stats.counts.rows < DEPENDENCE_ROWS:
        ranked = dependent_pairs(held)[:FIRST_PAIRS]
    elif wide and stats.candidates and (not stats.rows or expected > MAX_MISSED_ROWS):
        # A new candidate would have no counts for a class that has stopped coming.
        ranked = sorted(stats.candidates, key=len)
    else:
        pairs, triples = _promising(settings, stats)
        ranked = [*pairs[:FIRST_PAIRS], *triples[:MAX_TRIPLES], *pairs[FIRST_PAIRS:]]
    chosen = dict.fromkeys(family_columns((c.name, link)) for c, link, _ in settings.families())
    terms = MAX_TERMS - MAX_LINKS - n_classes - sum(len(c.factors) for c in settings.used)
    terms -= sum(len(SMOOTHING) * len(names) for names in chosen)
    cells = MAX_CELLS
    for names in ranked:
        size = settings.family(names).size * n_classes
        if names not in chosen and size <= cells and len(SMOOTHING) * len(names) <= terms:
            chosen[names] = None
            cells, terms = cells - size, terms - len(SMOOTHING) * len(names)
    return sorted(chosen)


def _promising(settings: ClassifierSettings, stats: TuningStats) -> tuple[list[Names], list[Names]]:
    """Pairs and triples of the strongest columns, by what their parts have shown."""
    importance = defaultdict[Names, float](float)  # by the terms that include these columns
    sizes = stats.weights**2 * stats.hessian.diagonal()
    for term, size in zip(stats.terms, sizes.tolist(), strict=True):
        names = family_columns(term)
        for n in range(1, len(names) + 1) if size else ():
            for part in combinations(names, n):
                importance[part] += size

    @cache
    def priority(names: Names) -> float:
        """These columns' joint importance, plus a share of their two best subsets' priority."""
        if len(names) == 1:
            return importance[names] + 1  # columns that say nothing alone may yet say much together
        *_, second, first = sorted(map(priority, combinations(names, len(names) - 1)))
        return importance[names] + SUBSET_SHARE * math.sqrt(first * second)

    def priority_with_bonus(names: Names) -> float:
        return priority(names) * (
            INCUMBENT_BONUS if candidate_key(names) in stats.counts.tallies else 1
        )

    coded = [c.name for c in settings.used if c.n_codes]
    strongest = sorted(sorted(coded, key=lambda name: -priority((name,)))[:MAX_COLUMNS])
    pairs, triples = (
        sorted(combinations(strongest, n), key=priority_with_bonus, reverse=True) for n in (2, 3)
    )
    return pairs, triples


def counting_only(settings: ClassifierSettings, sets: list[Names]) -> ClassifierSettings:
    """Settings that count nothing but these families."""
    return settings.with_columns(
        replace(
            column,
            factors=(),
            links=tuple(Factor(FAMILY, parents=s[1:]) for s in sets if s[0] == column.name),
        )
        for column in settings.used
    )
