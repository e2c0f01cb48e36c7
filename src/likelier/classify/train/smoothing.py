"""Choosing each factor's smoothing: by what it gains on held-out rows, or else by default."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from likelier.classify.columns.column import Column, SearchGrid
from likelier.classify.columns.numeric import Binned
from likelier.classify.model.classifier import Classifier
from likelier.classify.model.counts import EventCounts
from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.model.unseen import Unseen
from likelier.classify.stats.calibration import GroundTruth, Scores, gain
from likelier.classify.stats.factors import Factor
from likelier.classify.stats.likelihoods import Likelihood
from likelier.classify.train.held_out import HeldOut

MIN_ROWS = 20  # with fewer, held-out scores are noise and the defaults stay
ROWS_PER_DISTINCT = 3  # under MIN_ROWS × this, duplicates across folds may mislead
SMALL_SAMPLE = 200  # with fewer, a useful column may well show no gain
SEARCHED_COLUMNS = 200  # among more, no one column's smoothing is worth a search
MARGIN = 1.0  # nats that a change of smoothing, or the pooled factors, must gain
SMALL_MARGIN = 2.0  # what a change of smoothing must gain in a small sample
UPDATE_MARGIN = 5.0  # or in an update, since the weights were fitted to the smoothing as it is
DECIMALS = 6


class ScoredFactor(NamedTuple):
    """A factor, its held-out evidence, and the log loss that this saves, in nats."""

    gain: float
    factor: Factor
    evidence: Scores


def retune_smoothing(model: Classifier, held: HeldOut) -> Classifier:
    """The model with smoothing that suits its size, unless its rows clearly want other."""

    def factors(column: Column) -> Iterator[Factor]:
        for factor, likelihoods in held.by_fold(column):
            # A small batch cannot tell one spread from the next, but a column's counts can.
            drawn = isinstance(column, Binned) and factor.view == "value" and held.resample(column)
            folds, truth = drawn or (likelihoods, held.truth)
            yield search_smoothing(column, factor, folds, truth, held, keep=True)[1].factor

    columns = (replace(column, factors=tuple(factors(column))) for column in model.settings.used)
    return (
        replace(model, settings=model.settings.with_columns(columns)) if len(held.rows) else model
    )


def with_default_settings(model: Classifier, held: HeldOut, shrinkage: float = 1.0) -> Classifier:
    """The model with settings that need no held-out rows."""

    def with_defaults(column: Column, factor: Factor, weight: float) -> Factor:
        search = _search(column, factor.view, model.settings, model.counts)
        first = _with(factor, **{name: values[0] for name, values in search.items()})
        return replace(first, weight=round(weight, DECIMALS) * (factor.view != "presence"))

    def with_weight(weight: float) -> Classifier:
        columns = (
            replace(
                column,
                factors=tuple(with_defaults(column, each, weight) for each in column.factors),
            )
            for column in model.settings.used
        )
        return replace(model, settings=model.settings.with_columns(columns))

    # Columns are correlated, so each gets a weight under 1.
    weight = sum(len(column.views) for column in model.settings.used) ** -0.5
    if (rows := model.counts.class_rows).all() and len(rows) > 1:
        # Nor can n rows justify odds much over n to 1, even for those rows themselves.
        candidate = with_weight(weight)
        parts = candidate.parts(held.sample.batches)
        scores = np.hstack([candidate.scores(part, Unseen()) for part in parts]) - candidate.prior
        odds = np.average(np.ptp(np.sort(scores, axis=0)[-2:], axis=0), weights=held.weights)
        most = np.log1p(np.clip(rows.sum(), 2, ROWS_PER_DISTINCT * MIN_ROWS))
        weight *= min(1, float(most / max(odds, 1e-9)))
    return with_weight(weight * shrinkage)


def _search(
    column: Column, view: str, settings: ClassifierSettings, counts: EventCounts
) -> SearchGrid:
    search = column.search(view, max(float(counts.class_rows.sum()) / settings.unit, 1))
    search["alpha"] = tuple(alpha * settings.unit for alpha in search["alpha"])
    if settings.fixed_alpha:
        del search["alpha"]
    if len(settings.used) > SEARCHED_COLUMNS and column.group != "text":
        return {name: values[:1] for name, values in search.items()}
    return search


def search_smoothing(
    column: Column,
    factor: Factor,
    likelihoods: list[Likelihood],
    truth: GroundTruth,
    held: HeldOut,
    *,
    keep: bool,
) -> tuple[ScoredFactor, ScoredFactor]:
    """The factor with the smoothing that the search starts from, and with the best found."""
    search, n_rows = _search(column, factor.view, held.settings, held.counts), len(truth.classes)
    margin = UPDATE_MARGIN if keep else MARGIN if n_rows >= SMALL_SAMPLE else SMALL_MARGIN

    def attempt(candidate: Factor) -> ScoredFactor:
        evidence = np.hstack([likelihood.of_rows(candidate) for likelihood in likelihoods])
        evidence -= evidence.mean(axis=0)
        return ScoredFactor(gain(evidence, truth), candidate, evidence.astype(np.float32))

    # A setting that an earlier search chose stays until it is beaten. A default follows the rows.
    kept = {name for name, values in search.items() if keep and vars(factor)[name] in values}
    start = _with(factor, **{k: values[0] for k, values in search.items() if k not in kept})
    first = best = attempt(start)
    for name, values in search.items() if n_rows >= MIN_ROWS and np.ptp(truth.classes) else ():
        others = [value for value in values if value != vars(best.factor)[name]]
        attempts = (attempt(_with(best.factor, **{name: value})) for value in others)
        challenger = max(attempts, key=lambda candidate: candidate.gain, default=best)
        if challenger.gain > best.gain + margin:
            best = challenger
    return first, best


def _with(factor: Factor, **changes: float) -> Factor:
    numbers: dict[str, Any] = {name: float(value) for name, value in changes.items()}
    return replace(factor, **numbers)
