"""Choosing smoothing, parents and calibration by held-out log loss on the sample.

Counts subtract, so a fold is scored by the model of all the other rows, sampled or not.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import comb

import numpy as np

from likelier.classify.columns.column import Column
from likelier.classify.model.classifier import Classifier
from likelier.classify.model.counts import EventCounts
from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.stats.calibration import GroundTruth, Scores, calibrate, gain
from likelier.classify.stats.factors import ColumnFactor, Factor
from likelier.classify.stats.significance import discovery_threshold, p_value, shrinkage_factor
from likelier.classify.train.held_out import HeldOut
from likelier.classify.train.sampling import Sample
from likelier.classify.train.smoothing import (
    DECIMALS,
    MARGIN,
    MIN_ROWS,
    ROWS_PER_DISTINCT,
    SMALL_SAMPLE,
    ScoredFactor,
    search_smoothing,
    with_default_settings,
)
from likelier.classify.train.structure_search import StructureSearch, held_out_link_evidence
from likelier.runtime.progress import Advance

PRESENCE_MARGIN = 10.0  # that a cell is missing counts only on strong evidence
# The sum of the factors that are not significant alone.
POOLED: ColumnFactor = ("", Factor("pooled"))
Count = Callable[[ClassifierSettings], EventCounts]


def tune(model: Classifier, sample: Sample, count: Count, advance: Advance) -> Classifier:
    """The model with better settings. Its counts must include the sample.

    `count` counts the rows from which the sample came, for any new families. `advance` is called
    once a column, and once more.
    """
    settings, counts = with_weight_unit(model), model.counts
    held = HeldOut(settings, counts, sample)
    if len(held.rows) < MIN_ROWS or not np.ptp(held.classes[held.rows]):
        return with_default_settings(model, held)
    truth, searched = held.truth, []
    for column in settings.used:
        for factor, likelihoods in held.by_fold(column):
            default, best = search_smoothing(column, factor, likelihoods, truth, held, keep=False)
            searched.append((column.name, default, best))
        advance(1)
    shrinkage = max(map(shrinkage_factor, _column_p_values(searched, truth)))
    if shrinkage and _mostly_duplicates(held):
        return with_default_settings(model, held, shrinkage)
    settings, evidence, pooled = _select_factors(settings, searched, len(held.rows), truth)
    n_plain = len(evidence)
    search = StructureSearch(settings, held, evidence)
    settings, evidence = search.run()
    if new := set(settings.tally_keys) - set(counts.tallies):
        added = count(settings.only(new)).with_classes(counts.classes)
        counts = replace(counts, tallies=counts.tallies | added.tallies).within_limits()
    if counts.rows > len(sample):
        evidence |= held_out_link_evidence(settings, counts, held)
    for (_, link), scores in evidence.items():
        if link.parents and shrinkage < 1:
            size = 1 + len(link.parents)
            p = p_value(gain(scores, truth), size * comb(len(search.codes), size))
            shrinkage = max(shrinkage, shrinkage_factor(p))
    fitted = calibrate(_stacked(evidence, truth), truth, n_plain, search.calibration)
    advance(1)
    weights, offsets = ((shrinkage * each).round(DECIMALS).tolist() for each in fitted)
    weight = dict(zip(evidence, weights, strict=True))
    weight |= dict.fromkeys(pooled, weight.get(POOLED, 0.0))
    settings = replace(
        _weighted(settings, weight),
        offsets=dict(zip(counts.classes, offsets, strict=True)),
        tuned_on=len(held.rows),
        shrinkage=round(shrinkage, DECIMALS),
    )
    tallies = {key: counts.tallies[key] for key in settings.tally_keys}
    return Classifier(settings, replace(counts, tallies=tallies))


def with_weight_unit(model: Classifier) -> ClassifierSettings:
    """The settings, with the weight of an average row as their unit."""
    return replace(model.settings, unit=float(model.counts.class_rows.sum() / model.counts.rows))


Searched = list[tuple[str, ScoredFactor, ScoredFactor]]  # column, default and best smoothing


def _column_p_values(searched: Searched, truth: GroundTruth) -> Iterator[float]:
    """Of the best factor, and of all together: either a few are strong, or many are weak."""
    yield p_value(max(best.gain for *_, best in searched), len(searched))
    yield p_value(gain(np.sum([default.evidence for _, default, _ in searched], axis=0), truth))


def _select_factors(
    settings: ClassifierSettings, searched: Searched, n_rows: int, truth: GroundTruth
) -> tuple[ClassifierSettings, dict[ColumnFactor, Scores], list[ColumnFactor]]:
    """The smoothing, the evidence that gets a weight, and the factors that share POOLED's.

    Only a significant factor has a smoothing and a weight of its own. Choosing among the others,
    by the same rows that calibrate them, would fit noise.
    """
    threshold = discovery_threshold([best.gain for *_, best in searched])
    factors: dict[str, list[Factor]] = {column.name: [] for column in settings.used}
    evidence, pooled = dict[ColumnFactor, Scores](), dict[ColumnFactor, Scores]()
    for name, default, best in searched:
        presence = best.factor.view == "presence"
        if best.gain >= max(threshold, PRESENCE_MARGIN * presence):
            evidence[name, best.factor] = best.evidence
            factors[name].append(best.factor)
        else:
            pooled |= {} if presence else {(name, default.factor): default.evidence}
            factors[name].append(default.factor)
    if pooled:
        total = np.sum([*pooled.values()], axis=0)
        if n_rows < SMALL_SAMPLE or gain(total, truth) >= MARGIN:
            evidence[POOLED] = total
    columns = (replace(column, factors=tuple(factors[column.name])) for column in settings.used)
    return settings.with_columns(columns), evidence, [*pooled]


def _stacked(evidence: dict[ColumnFactor, Scores], truth: GroundTruth) -> Scores:
    return np.array([*evidence.values()]).reshape(-1, len(truth.prior), len(truth.classes))


def _mostly_duplicates(held: HeldOut) -> bool:
    """Whether a small sample has too few distinct rows to tell settings apart."""
    if len(held.rows) >= ROWS_PER_DISTINCT * MIN_ROWS:
        return False
    return len(set(zip(*map(held.cells, held.settings.used), strict=True))) < MIN_ROWS


def _weighted(
    settings: ClassifierSettings, weight: dict[ColumnFactor, float]
) -> ClassifierSettings:
    """The settings with these weights, and without links that have none."""

    def weighted(column: Column) -> Column:
        factors, links = (
            [replace(factor, weight=weight.get((column.name, factor), 0.0)) for factor in each]
            for each in (column.factors, column.links)
        )
        return replace(column, factors=tuple(factors), links=tuple(f for f in links if f.weight))

    settings = settings.with_columns(map(weighted, settings.used))
    return settings.with_columns(
        c.uncoded() for c in settings.used if c.name not in settings.linked
    )
