"""Choosing parents: a greedy search for the families that lower held-out log loss most.

Pairs and triples of columns are screened by how much they still tell of the class, given the
model so far. That is their conditional mutual information with it, to second order. The best are
scored on leave-one-out counts, with each of their columns as the child.
"""

from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice, product
from math import comb

import numpy as np

from likelier.classify.columns.column import Column
from likelier.classify.columns.families import MAX_PARENTS, Family, max_codes
from likelier.classify.model.counts import EventCounts
from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.stats.calibration import (
    WEIGHT_PRECISION,
    Calibration,
    Scores,
    calibrate,
    centred,
)
from likelier.classify.stats.factors import FAMILY, ColumnFactor, Factor, Names
from likelier.classify.stats.quadratic import forward_selection, hessian_root
from likelier.classify.train.held_out import HeldOut
from likelier.runtime.arrays import Floats, Ints

MAX_LINKS = 40
ROWS_PER_CODE, MIN_CODES = 16, 10
MIN_ROWS = 100  # with fewer, no family shows a gain that chance could not
MAX_CLASSES = 100
MAX_COLUMNS = 48  # among more, those that weigh most are searched
ALL_TRIPLES = 200  # if there are more, only those that extend a promising pair are screened
SEARCH_SCORES, MIN_SEARCH_ROWS = 20_000, 4_000  # rows × classes on which families are compared
SCREEN_GROUPS = 5  # into which an ordered column's codes are pooled
SHORTLIST = 8  # pairs, and triples, that are scored in a round
ROUNDS, LINKS_PER_ROUND = 8, 4
MARGIN = 5.0  # nats. The best of hundreds of useless families seldom gains as much.
FEW_ROWS = 100  # at which the margin is twice that: there, luck costs more
SMOOTHING = ((0.008, 0.25), (0.025, 0.6), (0.08, 1.5))  # spread and alpha
MIN_KERNEL_ROWS = 3  # rows that the smoothing kernel must span
FLAT_ALPHAS = (0.5, 4.0)  # for families of categories alone
ROUND_TOLERANCE = 0.3  # nats: how closely weights are fitted between rounds


def held_out_link_evidence(
    settings: ClassifierSettings, counts: EventCounts, held: HeldOut
) -> dict[ColumnFactor, Scores]:
    """Each link's evidence for the held-out rows, from the counts of all other rows."""
    columns = (settings.by_name[name] for name in settings.linked)
    codes = {column.name: column.codes(held.cells(column))[held.rows] for column in columns}
    self_counts, found = held.self_counts(), {}
    for column, link, family in settings.families():
        table = family.table(counts.tallies[link.key(column.name)], len(counts.classes))
        logs = family.evidence(
            family.smoothed(table, link.spread), family.keys(codes), link.alpha, 0, self_counts
        )
        found[column.name, link] = centred(logs)
    return found


class StructureSearch:
    """The search, from the held-out `evidence` of the factors that there are already."""

    def __init__(
        self, settings: ClassifierSettings, held: HeldOut, evidence: dict[ColumnFactor, Scores]
    ) -> None:
        self.settings, self.held, self.evidence = settings, held, dict(evidence)
        self.n_plain = len(evidence)
        self.calibration: Calibration | None = None
        self.n_classes = len(held.counts.classes)
        self.indices = held.subsample(max(SEARCH_SCORES // self.n_classes, MIN_SEARCH_ROWS))
        self.truth, self.self_counts = held.truth.part(self.indices), held.self_counts(self.indices)
        self.margin = MARGIN * (1 + FEW_ROWS / held.counts.rows)
        self.codes: dict[str, Ints] = {}  # of the whole sample
        self.groups: dict[str, tuple[Ints, int]] = {}  # of the compared rows, and how many
        self.parents: dict[str, list[str]] = {}
        self.pairs: list[Names] = []
        self.triples: list[Names] = []
        self.scored: dict[Names, dict[ColumnFactor, Scores]] = {}

    def run(self) -> tuple[ClassifierSettings, dict[ColumnFactor, Scores]]:
        """The settings with any new links, and the evidence of every factor."""
        if len(self.indices) < MIN_ROWS or self.n_classes > MAX_CLASSES or not self._assign_codes():
            return self.settings, self.evidence
        stack = [scores[:, self.indices] for scores in self.evidence.values()]
        for _ in range(ROUNDS):
            active = np.array(stack, dtype=np.float32).reshape(-1, *self.self_counts.shape)
            self.calibration = calibrate(
                active, self.truth, self.n_plain, self.calibration, ROUND_TOLERANCE
            )
            probabilities = np.exp(self.calibration.logs(active, self.truth.prior))
            errors = (self.truth.one_hot - probabilities) * self.truth.weights
            found = [*map(self._links, self._shortlist(errors))]
            candidates = {
                link: scores
                for link, scores in ChainMap(*reversed(found)).items()
                if is_valid_edge(self.parents, link[0], link[1].parents) and not self._has(link)
            }
            before = len(stack)
            for link in self._best(
                candidates, active[self.calibration.weights > 0], probabilities, errors
            ):
                column = self.settings.by_name[link[0]]
                linked = replace(column, links=(*column.links, link[1]))
                self.settings = self.settings.with_columns([linked])
                self.parents[link[0]] = linked.parents
                self.evidence[link] = self._on_all_rows(link)
                stack.append(candidates[link])
            if len(stack) == before:
                break
        return self.settings, self.evidence

    def _assign_codes(self) -> bool:
        """Give codes to the columns that can take part. Are there two?"""
        settings, held = self.settings, self.held
        most = min(max_codes(self.n_classes), max(len(held.sample) // ROWS_PER_CODE, MIN_CODES))
        strength = {name: float(scores.std()) for (name, _), scores in self.evidence.items()}
        rows, columns = held.rows[self.indices], list[Column]()
        for column in sorted(settings.used, key=lambda c: -strength.get(c.name, 0)):
            if len(columns) >= MAX_COLUMNS:
                break
            column = column.coded(held.cells(column), most)
            if n := column.n_codes:
                columns.append(column)
                self.codes[column.name] = codes = column.codes(held.cells(column))
                size = min(n, SCREEN_GROUPS) if column.ordered else n
                self.groups[column.name] = codes[rows] * size // n, size + 1
        self.settings = settings.with_columns(columns)
        return len(columns) > 1

    def _shortlist(self, errors: Floats) -> list[Names]:
        """The pairs and triples within whose cells the model's errors agree most."""
        squares = (errors**2).sum(axis=0)
        residuals = errors[:1] * 2**0.5 if self.n_classes == 2 else errors  # the two mirror

        def information(names: Names) -> float:
            keys = self.groups[names[0]][0]
            for name in names[1:]:
                keys = keys * self.groups[name][1] + self.groups[name][0]
            chance = np.bincount(keys, squares)
            found = sum(np.bincount(keys, each) ** 2 for each in residuals)
            # Less one deviation, or the sets with most cells would win by luck.
            shares = chance / (chance + 2)
            return float(((found - chance) / (chance + 2)).sum() - (2 * (shares**2).sum()) ** 0.5)

        def best(sets: Iterator[Names], keep: int) -> list[Names]:
            return sorted(sets, key=information, reverse=True)[:keep]

        names, first = sorted(self.groups), not self.scored
        # Later rounds look again only at the pairs that were promising in the first.
        pairs = self.pairs = best(
            combinations(names, 2) if first else iter(self.pairs), 5 * SHORTLIST
        )
        if first and comb(len(names), 3) <= ALL_TRIPLES:
            triples = set[Names](combinations(names, 3))
        else:
            taken = [(c.name, *f.parents) for c, f, _ in self.settings.families()]
            bases = pairs[: SHORTLIST // 2] + [pair for pair in taken if len(pair) == 2][-2:]
            wider = {tuple(sorted({*pair, name})) for pair, name in product(bases, names)}
            triples = {each for each in wider if len(each) == 3 and {*each} <= {*names}}
            triples |= set() if first else set(self.triples)
        self.triples = best(filter(self._can_add, sorted(triples)), 5 * SHORTLIST)
        return [*filter(self._can_add, pairs)][:SHORTLIST] + self.triples[:SHORTLIST]

    def _can_add(self, names: Names) -> bool:
        return any(is_valid_edge(self.parents, child, [*{*names} - {child}]) for child in names)

    def _has(self, link: ColumnFactor) -> bool:
        links = self.settings.by_name[link[0]].links
        return any(replace(each, weight=0.0) == link[1] for each in links)

    def _counted(self, names: Names) -> tuple[Family, Floats, Ints]:
        """A family, its counts in the sample, and the held-out rows' keys."""
        family, held = self.settings.family(names), self.held
        keys = family.keys(self.codes)
        table = np.bincount(
            held.classes * family.size + keys, held.weights, self.n_classes * family.size
        )
        return family, table.reshape(self.n_classes, -1).astype(np.float64), keys[held.rows]

    def _links(self, names: Names) -> dict[ColumnFactor, Scores]:
        """The evidence of these columns' family, with each child and each smoothing."""
        if names not in self.scored:
            self.scored[names] = dict(self._scored(names))
        return self.scored[names]

    def _scored(self, names: Names) -> Iterator[tuple[ColumnFactor, Scores]]:
        (family, table, keys), settings = self._counted(names), self.settings
        ordered = any(column.ordered for column in family.columns)
        for spread, usual in SMOOTHING if ordered else [(0.0, a) for a in FLAT_ALPHAS]:
            if 0 < spread * table.sum() < MIN_KERNEL_ROWS * settings.unit:
                continue
            alpha = settings.pseudo_count(usual)
            smoothed = family.smoothed(table, spread)
            for at in range(len(names)):
                if is_valid_edge(self.parents, names[at], parents := names[:at] + names[at + 1 :]):
                    logs = family.evidence(
                        smoothed, keys[self.indices], alpha, at, self.self_counts
                    )
                    link = Factor(FAMILY, alpha, 0.0, spread, parents=parents)
                    yield (names[at], link), centred(logs)

    def _on_all_rows(self, link: ColumnFactor) -> Scores:
        child, factor = link
        family, table, keys = self._counted((child, *factor.parents))
        smoothed = family.smoothed(table, factor.spread)
        return centred(family.evidence(smoothed, keys, factor.alpha, 0, self.held.self_counts()))

    def _best(
        self,
        candidates: dict[ColumnFactor, Scores],
        active: Scores,
        probabilities: Floats,
        errors: Floats,
    ) -> Iterator[ColumnFactor]:
        """Links in order of the loss that each would save, by one Newton step on all weights."""
        room = MAX_LINKS - sum(len(column.links) for column in self.settings.used)
        if not candidates or room <= 0:
            return
        links, n = [*candidates], len(active)
        evidence = np.concatenate([active, np.array([*candidates.values()])])
        descent = np.einsum("fcr,cr->f", evidence, errors.astype(np.float32)).astype(np.float64)
        each = hessian_root(evidence, probabilities, self.truth.weights)
        found = forward_selection(
            lambda at: np.einsum("fr,r->f", each, each[at]),
            np.einsum("fr,fr->f", each, each).astype(np.float64) + WEIGHT_PRECISION,
            descent,
            [*range(n)],
            self.margin,
            lambda at: is_valid_edge(self.parents, links[at - n][0], links[at - n][1].parents),
        )
        for at in islice(found, min(LINKS_PER_ROUND, room)):
            yield links[at - n]


def is_valid_edge(
    network: Mapping[str, Collection[str]], child: str, parents: Sequence[str]
) -> bool:
    """Whether a network of columns' parents would still have no cycle, and none too many."""
    ancestors, waiting = set(), set(parents)
    while waiting:
        ancestors |= waiting
        waiting = {parent for name in waiting for parent in network.get(name, ())} - ancestors
    return child not in ancestors and len({*network.get(child, ()), *parents}) <= MAX_PARENTS
