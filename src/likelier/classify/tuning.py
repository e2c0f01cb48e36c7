"""Choosing smoothing, features and calibration by cross-validation on the sample.

Counts subtract, so a fold is scored by the model of all the other rows, sampled or not.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from likelier.classify.calibration import calibrate, gain
from likelier.classify.counts import EventCounts
from likelier.classify.events import find_events, read_column
from likelier.classify.likelihoods import Likelihood, log_prior
from likelier.classify.sampling import Sample
from likelier.classify.settings import TEXT, ClassifierSettings, Column, Factor, Options
from likelier.errors import LikelierError
from likelier.runtime.arrays import Floats, Ints
from likelier.runtime.progress import Advance

FOLDS = 10
LEAST_ROWS = 20  # with fewer, held-out scores are noise and the untuned settings stay
SELECTION_ROWS = 200  # with fewer, a useful column may well show no gain
MOST_SCORES = 20_000_000  # rows × classes × factors held in memory
MOST_WORK = 100_000_000  # bytes of the sample × classes
SEARCHED_COLUMNS = 200  # among more, no one column's smoothing is worth a search
MARGIN = 1.0  # nats that a change of smoothing, or keeping a factor, must gain
PRESENCE_MARGIN = 10.0  # that a cell is missing counts only on strong evidence
DECIMALS = 6

Search = dict[str, tuple[float, ...]]
# Each setting is searched in turn, starting from its first value.
WORDS: Search = {
    "focus": (0, 0.5, 1),
    "alpha": (0.3, 0.01, 0.05, 1),
    "damping": (0.5, 0.25, 0.75),
}
SEARCHES: dict[str, Search] = {
    "categorical": {"alpha": (1, 0.01, 0.1, 10)},
    "binned": {"spread": (0.05, 0, 0.01, 0.025, 0.1, 0.2), "alpha": (0.02, 0.002, 0.2, 1)},
    "gaussian": {"alpha": (1, 0.1, 10)},
    "multinomial": WORDS,
    "complement": WORDS,
    "bernoulli": {"alpha": WORDS["alpha"]},
}


@dataclass(frozen=True)
class Folds:
    """Rows of the sample, fold by fold, and their classes."""

    rows: list[Ints]
    classes: list[Ints]


def tune(
    settings: ClassifierSettings,
    counts: EventCounts,
    sample: Sample,
    options: Options,
    advance: Advance,
) -> ClassifierSettings:
    """Tuned settings for `counts`, which must include the sample. It advances once a column."""
    folds = _folds(settings, counts, sample)
    classes = np.concatenate(folds.classes)
    if len(classes) < LEAST_ROWS or classes.min() == classes.max():
        return settings
    prior = log_prior(counts.class_rows, max(settings.alpha, 1e-10))
    factors: dict[tuple[str, str], Factor] = {}
    kept: dict[tuple[str, str], Floats] = {}
    for column in settings.used:
        cells = sample.read(partial(read_column, column=column, missing=settings.missing))
        for factor, held_out in _held_out(column, cells, counts, folds):
            search = dict(SEARCHES[held_out[0].kind])
            if len(settings.used) > SEARCHED_COLUMNS and column.kind not in TEXT:
                search = {name: values[:1] for name, values in search.items()}
            if options.alpha is not None:
                del search["alpha"]
            key = column.name, factor.view
            gained, factors[key], evidence = _smooth(factor, search, held_out, prior, classes)
            if gained >= _margin(factor, len(classes)):
                kept[key] = evidence
        advance(1)
    weights, offsets = np.zeros(0), np.zeros(len(prior))
    if kept:
        weights, offsets = calibrate(np.stack(list(kept.values())), prior, classes)
    weight = dict(zip(kept, weights.round(DECIMALS).tolist(), strict=True))

    def tuned(column: Column) -> Column:
        keys = [(column.name, factor.view) for factor in column.factors]
        chosen = [replace(factors[key], weight=weight.get(key, 0.0)) for key in keys]
        return replace(column, factors=tuple(chosen))

    return replace(
        settings,
        columns=tuple(map(tuned, settings.columns)),
        offsets=dict(zip(counts.classes, offsets.round(DECIMALS).tolist(), strict=True)),
        tuned_on=len(classes),
    )


def _margin(factor: Factor, n_rows: int) -> float:
    if factor.view == "presence":
        return PRESENCE_MARGIN
    return MARGIN if n_rows >= SELECTION_ROWS else 0.0


def _folds(settings: ClassifierSettings, counts: EventCounts, sample: Sample) -> Folds:
    """Stratified folds, none of which holds more than about a tenth of all the rows."""
    labels = sample.read(lambda batch: batch.labels(settings.label, settings.missing))
    place = {name: at for at, name in enumerate(counts.classes)}
    classes = np.array([place.get(label, len(place)) for label in labels], dtype=np.int64)
    if (np.bincount(classes, minlength=len(place) + 1) > np.append(counts.class_rows, 0)).any():
        raise LikelierError("The data changed while it was being read. Train again.")
    n_factors = sum(len(column.factors) for column in settings.used)
    has_text = any(column.kind in TEXT for column in settings.used)
    affordable = sample.winners(
        MOST_SCORES // (len(place) * n_factors), MOST_WORK // (len(place) if has_text else 1)
    )
    # Holding out a class's only row would ask for a class that the rest has never seen.
    rows = np.flatnonzero(affordable & (counts.class_rows[classes] > 1))
    rows = rows[np.lexsort((sample.lots[rows], classes[rows]))]
    number = max(math.ceil(FOLDS * len(rows) / counts.class_rows.sum()), 1)
    number = max(number, min(len(place) // 100, FOLDS))  # a fold's words × classes must fit too
    dealt = [rows[fold::number] for fold in range(number)]
    return Folds(dealt, [classes[each] for each in dealt])


def _held_out(
    column: Column, cells: pl.Series, counts: EventCounts, folds: Folds
) -> Iterator[tuple[Factor, list[Likelihood]]]:
    """For each factor, every fold's events looked up in the counts of all other rows."""
    found = [
        find_events(column, cells.gather(rows), column.factors, plain=False) for rows in folds.rows
    ]
    for factor, *by_fold in zip(column.factors, *found, strict=True):
        tally = counts.tallies[column.name, factor.view]
        held_out = []
        for events, classes in zip(by_fold, folds.classes, strict=True):
            rest = counts.class_rows - np.bincount(classes, minlength=len(counts.classes))
            others = tally - events.tally(classes)
            held_out.append(Likelihood(column, factor.view, others, rest, events, plain=False))
        yield factor, held_out


def _smooth(
    factor: Factor, search: Search, held_out: list[Likelihood], prior: Floats, classes: Ints
) -> tuple[float, Factor, Floats]:
    """The gain of the best smoothing found, the factor with it, and its held-out evidence."""

    def attempt(base: Factor, **changes: float) -> tuple[float, Factor, Floats]:
        trial = replace(base, view=base.view, **{name: float(x) for name, x in changes.items()})
        evidence = np.hstack([likelihood.of_rows(trial) for likelihood in held_out])
        evidence -= evidence.mean(axis=0)
        return gain(evidence, prior, classes), trial, evidence

    best = attempt(factor, **{name: values[0] for name, values in search.items()})
    for name, values in search.items():
        trials = (attempt(best[1], **{name: value}) for value in values[1:])
        rival = max(trials, key=lambda trial: trial[0], default=best)
        if rival[0] > best[0] + MARGIN:
            best = rival
    return best
