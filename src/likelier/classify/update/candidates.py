"""The families that a growing model counts, in case they prove to be worth a link."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import combinations

from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.model.tuning_stats import MOST_TERMS, Trials
from likelier.classify.stats.factors import FAMILY, Factor, Link, Names, key_of, names_of
from likelier.classify.train.structure_search import FLAT_ALPHAS, MOST_CLASSES, MOST_LINKS

MOST_COLUMNS = 20  # the strongest, among which families are candidates
FIRST_PAIRS, MOST_TRIPLES = 100, 40  # further pairs get what room the triples leave
MOST_CELLS = 2**22  # classes × combinations of codes, in all candidates
HINT = 0.1  # the share of its parts' promise that a family has
LOYALTY = 2.0  # how much a candidate is preferred to a newcomer, whose counts would start from now
SMOOTHING = ((0.01, 0.25), (0.06, 1.2))  # spread and alpha


def links(names: Names, settings: ClassifierSettings) -> Iterator[Link]:
    """The links that a family could give: with each smoothing, and each column as the child."""
    ordered = any(settings.by_name[name].ordered for name in names)
    for spread, usual in SMOOTHING if ordered else [(0.0, alpha) for alpha in FLAT_ALPHAS]:
        for at, child in enumerate(names):
            parents = names[:at] + names[at + 1 :]
            yield child, Factor(FAMILY, settings.pseudo_count(usual), 0.0, spread, parents=parents)


def candidates(settings: ClassifierSettings, trials: Trials, n_classes: int) -> list[Names]:
    """The families in use, and as many of the most promising others as there is room for."""
    shown = defaultdict[Names, float](float)  # by the terms that include these columns
    sizes = trials.weights**2 * trials.curvature.diagonal()
    for term, size in zip(trials.terms, sizes.tolist(), strict=True):
        names = names_of(term)
        for n in range(1, len(names) + 1) if size else ():
            for part in combinations(names, n):
                shown[part] += size

    @cache
    def promise(names: Names) -> float:
        """What these columns have shown together, and a share of their two best parts' promise."""
        if len(names) == 1:
            return shown[names] + 1  # columns that say nothing alone may yet say much together
        *_, second, first = sorted(map(promise, combinations(names, len(names) - 1)))
        return shown[names] + HINT * math.sqrt(first * second)

    def merit(names: Names) -> float:
        return promise(names) * (LOYALTY if key_of(names) in trials.counts.tallies else 1)

    coded = [c.name for c in settings.used if c.n_codes and n_classes <= MOST_CLASSES]
    strongest = sorted(sorted(coded, key=lambda name: -promise((name,)))[:MOST_COLUMNS])
    pairs, triples = (sorted(combinations(strongest, n), key=merit, reverse=True) for n in (2, 3))
    chosen = dict.fromkeys(names_of((c.name, link)) for c, link, _ in settings.families())
    terms = MOST_TERMS - MOST_LINKS - n_classes - sum(len(c.factors) for c in settings.used)
    terms -= sum(len(SMOOTHING) * len(names) for names in chosen)
    cells = MOST_CELLS
    for names in [*pairs[:FIRST_PAIRS], *triples[:MOST_TRIPLES], *pairs[FIRST_PAIRS:]]:
        size = settings.family(names).size * n_classes
        if names not in chosen and size <= cells and len(SMOOTHING) * len(names) <= terms:
            chosen[names] = None
            cells, terms = cells - size, terms - len(SMOOTHING) * len(names)
    return sorted(chosen)


def counting(settings: ClassifierSettings, sets: list[Names]) -> ClassifierSettings:
    """Settings that count nothing but these families."""
    return settings.with_columns(
        replace(
            column,
            factors=(),
            links=tuple(Factor(FAMILY, parents=s[1:]) for s in sets if s[0] == column.name),
        )
        for column in settings.used
    )
