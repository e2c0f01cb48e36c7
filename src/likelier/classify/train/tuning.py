"""Choosing smoothing, parents and calibration by held-out log loss on the sample.

Counts subtract, so a fold is scored by the model of all the other rows, sampled or not.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from likelier.classify.columns.column import Column
from likelier.classify.model.classifier import Classifier
from likelier.classify.model.counts import EventCounts
from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.stats.calibration import Scores, Truth, calibrate
from likelier.classify.stats.factors import Factor, Link
from likelier.classify.train.held_out import HeldOut
from likelier.classify.train.sampling import Sample
from likelier.classify.train.smoothing import (
    COPIES,
    DECIMALS,
    LEAST_ROWS,
    MARGIN,
    SELECTION_ROWS,
    safe,
    smoothed,
)
from likelier.classify.train.structure_search import Network, link_evidence
from likelier.runtime.progress import Advance

PRESENCE_MARGIN = 10.0  # that a cell is missing counts only on strong evidence
Count = Callable[[ClassifierSettings], EventCounts]


def tune(model: Classifier, sample: Sample, count: Count, advance: Advance) -> Classifier:
    """The model with better settings. Its counts must include the sample.

    `count` counts the rows from which the sample came, for any new families. It advances once a
    column, and once more.
    """
    settings, counts = in_units(model), model.counts
    held = HeldOut(settings, counts, sample)
    if not _informative(held):
        return safe(model, held)
    columns, evidence = [], dict[Link, Scores]()
    for column in settings.used:
        factors = []
        for factor, likelihoods in held.by_fold(column):
            gained, factor, scores = smoothed(
                column, factor, likelihoods, held.truth, held, keep=False
            )
            if gained >= _margin(factor, len(held.rows)):
                evidence[column.name, factor] = scores.astype(np.float32)
            factors.append(factor)
        columns.append(replace(column, factors=tuple(factors)))
        advance(1)
    settings, n_plain = settings.with_columns(columns), len(evidence)
    truth = held.truth
    network = Network(settings, held, evidence)
    settings, evidence = network.grown()
    if new := set(settings.tally_keys) - set(counts.tallies):
        added = count(settings.only(new)).with_classes(counts.classes)
        counts = replace(counts, tallies=counts.tallies | added.tallies).within_limits()
    if counts.rows > len(sample):
        evidence |= link_evidence(settings, counts, held)
    fitted = calibrate(_stacked(evidence, truth), truth, n_plain, network.calibration)
    advance(1)
    weight = dict(zip(evidence, fitted.weights.round(DECIMALS).tolist(), strict=True))
    offsets = dict(zip(counts.classes, fitted.offsets.round(DECIMALS).tolist(), strict=True))
    settings = replace(_weighted(settings, weight), offsets=offsets, tuned_on=len(held.rows))
    tallies = {key: counts.tallies[key] for key in settings.tally_keys}
    return Classifier(settings, replace(counts, tallies=tallies))


def in_units(model: Classifier) -> ClassifierSettings:
    """The settings, with the weight of an average row as their unit."""
    return replace(model.settings, unit=float(model.counts.class_rows.sum() / model.counts.rows))


def _stacked(evidence: dict[Link, Scores], truth: Truth) -> Scores:
    return np.array([*evidence.values()]).reshape(-1, len(truth.prior), len(truth.classes))


def _informative(held: HeldOut) -> bool:
    """Whether the held-out rows can tell settings apart."""
    classes = held.classes[held.rows]
    mixed = len(np.unique(classes)) > 1
    if not mixed or not LEAST_ROWS <= len(classes) < COPIES * LEAST_ROWS:
        return mixed and len(classes) >= LEAST_ROWS
    rows = zip(*map(held.cells, held.settings.used), strict=True)
    return len(set(rows)) >= LEAST_ROWS


def _weighted(settings: ClassifierSettings, weight: dict[Link, float]) -> ClassifierSettings:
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


def _margin(factor: Factor, n_rows: int) -> float:
    if factor.view == "presence":
        return PRESENCE_MARGIN
    return MARGIN if n_rows >= SELECTION_ROWS else 0.0
