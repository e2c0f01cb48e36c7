"""The families that a growing model counts, in case they prove to be worth a link."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from likelier.classify.factors import FAMILY, Factor, Key, Link
from likelier.classify.families import Family
from likelier.classify.network import FLAT_ALPHAS, MOST_CLASSES, MOST_LINKS, Names
from likelier.classify.settings import ClassifierSettings
from likelier.classify.trials import MOST_TERMS, Trials

PAIRED, TRIPLED = 20, 5  # the strongest columns, all of whose pairs or triples are candidates
MOST_CELLS = 2**21  # classes × combinations of codes, in all candidates
SMOOTHING = ((0.01, 0.25), (0.06, 1.2))  # spread and alpha


def key_of(names: Names) -> Key:
    """Of a candidate's tally. Its columns are in the order of their names."""
    return (names[0], FAMILY, *names[1:])


def names_of(link: Link) -> Names:
    return tuple(sorted((link[0], *link[1].parents)))


def family(names: Names, settings: ClassifierSettings) -> Family:
    return Family([settings.by_name[name] for name in names])


def links(names: Names, settings: ClassifierSettings) -> Iterator[Link]:
    """The links that a family could give: with each smoothing, and each column as the child."""
    ordered = any(settings.by_name[name].ordered for name in names)
    for spread, usual in SMOOTHING if ordered else [(0.0, alpha) for alpha in FLAT_ALPHAS]:
        for at, child in enumerate(names):
            parents = names[:at] + names[at + 1 :]
            yield child, Factor(FAMILY, settings.pseudo_count(usual), 0.0, spread, parents=parents)


def candidates(settings: ClassifierSettings, trials: Trials, n_classes: int) -> list[Names]:
    """The families in use, and as many of the strongest columns' as there is room for."""
    chosen = dict.fromkeys(names_of((c.name, link)) for c, link, _ in settings.families())
    strength, shown = Counter[str](), Counter[Names]()
    sizes = trials.weights**2 * trials.curvature.diagonal()
    for term, size in zip(trials.terms, sizes, strict=True):
        strength.update(dict.fromkeys(names_of(term), size))
        shown[names_of(term)] += size
    coded = [column.name for column in settings.used if column.n_codes]
    ranked = sorted(coded, key=lambda name: -strength[name]) if n_classes <= MOST_CLASSES else []

    def among(size: int, most: int) -> Iterator[Names]:
        for at, last in enumerate(ranked[:most]):
            yield from (
                tuple(sorted((*rest, last))) for rest in combinations(ranked[:at], size - 1)
            )

    # A family's counts begin when it becomes a candidate, so one that shows promise stays.
    counted = [names for names, _ in shown.most_common() if key_of(names) in trials.counts.tallies]
    wanted = [*among(2, 12), *(n for n in counted if shown[n] > 1), *among(3, TRIPLED), *counted]
    terms = MOST_TERMS - MOST_LINKS - n_classes - sum(len(c.factors) for c in settings.used)
    terms -= sum(len(SMOOTHING) * len(names) for names in chosen)
    cells = MOST_CELLS
    for names in [*wanted, *among(2, PAIRED), *among(3, PAIRED)]:
        size = family(names, settings).size * n_classes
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
