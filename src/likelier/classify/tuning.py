"""Choosing smoothing, parents and calibration by held-out log loss on the sample.

Counts subtract, so a fold is scored by the model of all the other rows, sampled or not.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from likelier.classify.calibration import Scores, Truth, calibrate, gain
from likelier.classify.counts import EventCounts
from likelier.classify.factors import Factor, Link
from likelier.classify.held_out import HeldOut
from likelier.classify.kinds.column import Column, Search
from likelier.classify.likelihoods import Likelihood
from likelier.classify.model import Classifier
from likelier.classify.network import Network, link_evidence
from likelier.classify.sampling import Sample
from likelier.classify.settings import ClassifierSettings
from likelier.classify.spellings import Unseen
from likelier.runtime.arrays import Floats
from likelier.runtime.progress import Advance

LEAST_ROWS = 20  # with fewer, held-out scores are noise and the safe settings stay
COPIES = 3  # copies of a row are held out apart, so LEAST_ROWS of them need this many each
SELECTION_ROWS = 200  # with fewer, a useful column may well show no gain
SEARCHED_COLUMNS = 200  # among more, no one column's smoothing is worth a search
MARGIN = 1.0  # nats that keeping a factor must gain, or a change of smoothing
SMALL_MARGIN = 2.0  # what a change of smoothing must gain among fewer than SELECTION_ROWS
KEPT_MARGIN = 5.0  # or in an update, since the weights were fitted to the smoothing as it is
PRESENCE_MARGIN = 10.0  # that a cell is missing counts only on strong evidence
DECIMALS = 6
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
        for factor, likelihoods in by_fold(column, held):
            gained, factor, scores = _smoothed(column, factor, likelihoods, held, keep=False)
            if gained >= _margin(factor, len(held.rows)):
                evidence[column.name, factor] = scores.astype(np.float32)
            factors.append(factor)
        columns.append(replace(column, factors=tuple(factors)))
        advance(1)
    settings, n_plain = settings.with_columns(columns), len(evidence)
    truth = held.truth
    network = Network(settings, held, truth, evidence, n_plain)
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


def resmoothed(model: Classifier, held: HeldOut) -> Classifier:
    """The model with smoothing that suits its size, unless the sample clearly wants other."""

    def factors(column: Column) -> Iterator[Factor]:
        for factor, likelihoods in by_fold(column, held):
            yield _smoothed(column, factor, likelihoods, held, keep=True)[1]

    columns = (replace(column, factors=tuple(factors(column))) for column in model.settings.used)
    return (
        replace(model, settings=model.settings.with_columns(columns)) if len(held.rows) else model
    )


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


def safe(model: Classifier, held: HeldOut) -> Classifier:
    """The model with settings that need no held-out rows."""

    def safest(column: Column, factor: Factor, weight: float) -> Factor:
        search = _search(column, factor.view, model.settings, model.counts)
        first = _with(factor, **{name: values[0] for name, values in search.items()})
        return replace(first, weight=round(weight, DECIMALS) * (factor.view != "presence"))

    def weighing(weight: float) -> Classifier:
        columns = (
            replace(column, factors=tuple(safest(column, each, weight) for each in column.factors))
            for column in model.settings.used
        )
        return replace(model, settings=model.settings.with_columns(columns))

    # Columns overlap, so each gets less than a full say.
    weight = sum(len(column.views) for column in model.settings.used) ** -0.5
    if (rows := model.counts.class_rows).all() and len(rows) > 1:
        # Nor can n rows justify odds much over n to 1, even for those rows themselves.
        trial = weighing(weight)
        parts = trial.parts(held.sample.batches)
        scores = np.hstack([trial.scores(part, Unseen()) for part in parts]) - trial.prior()
        odds = np.average(np.ptp(np.sort(scores, axis=0)[-2:], axis=0), weights=held.weights)
        most = np.log1p(np.clip(rows.sum(), 2, COPIES * LEAST_ROWS))
        weight *= min(1, float(most / max(odds, 1e-9)))
    return weighing(weight)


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


def by_fold(column: Column, held: HeldOut) -> Iterator[tuple[Factor, list[Likelihood]]]:
    """For each factor, every fold's events looked up in the counts of all other rows."""
    cells, counts = held.cells(column), held.counts
    found = [column.events(cells.gather(rows), column.factors, plain=False) for rows in held.folds]
    for factor, *each in zip(column.factors, *found, strict=True):
        likelihoods = []
        for events, rows in zip(each, held.folds, strict=True):
            classes = held.classes[rows]
            weights = None if held.weights is None else held.weights[rows]
            rest = counts.class_rows - np.bincount(classes, weights, len(counts.classes))
            others = counts.tallies[factor.key(column.name)] - events.tally(classes, weights)
            likelihoods.append(column.likelihood(factor.view, others, rest, events, plain=False))
        yield factor, likelihoods


def _search(column: Column, view: str, settings: ClassifierSettings, counts: EventCounts) -> Search:
    search = column.search(view, max(float(counts.class_rows.sum()) / settings.unit, 1))
    search["alpha"] = tuple(alpha * settings.unit for alpha in search["alpha"])
    if settings.fixed_alpha:
        del search["alpha"]
    if len(settings.used) > SEARCHED_COLUMNS and column.group != "text":
        return {name: values[:1] for name, values in search.items()}
    return search


def _smoothed(
    column: Column, factor: Factor, likelihoods: list[Likelihood], held: HeldOut, *, keep: bool
) -> tuple[float, Factor, Floats]:
    """The gain of the best smoothing found, the factor with it, and its held-out evidence."""
    truth = held.truth
    search, n_rows = _search(column, factor.view, held.settings, held.counts), len(truth.classes)
    margin = KEPT_MARGIN if keep else MARGIN if n_rows >= SELECTION_ROWS else SMALL_MARGIN

    def attempt(trial: Factor) -> tuple[float, Factor, Floats]:
        evidence = np.hstack([likelihood.of_rows(trial) for likelihood in likelihoods])
        evidence -= evidence.mean(axis=0)
        return gain(evidence, truth), trial, evidence

    # A setting that an earlier search chose stays until it is beaten. A safe one follows the rows.
    kept = {name for name, values in search.items() if keep and vars(factor)[name] in values}
    best = attempt(_with(factor, **{k: values[0] for k, values in search.items() if k not in kept}))
    for name, values in search.items() if n_rows >= LEAST_ROWS and np.ptp(truth.classes) else ():
        others = [value for value in values if value != vars(best[1])[name]]
        trials = (attempt(_with(best[1], **{name: value})) for value in others)
        rival = max(trials, key=lambda trial: trial[0], default=best)
        if rival[0] > best[0] + margin:
            best = rival
    return best


def _with(factor: Factor, **changes: float) -> Factor:
    numbers: dict[str, Any] = {name: float(value) for name, value in changes.items()}
    return replace(factor, **numbers)
