"""Scoring new rows under every factor on trial."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from likelier.classify.model.classifier import Classifier
from likelier.classify.model.counts import EventCounts
from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.model.tuning_stats import MOST_TERMS, OFFSET, Trials, term
from likelier.classify.stats.calibration import Scores, Truth, centred
from likelier.classify.stats.factors import FAMILY, Link, Names, key_of, names_of
from likelier.classify.train.held_out import MOST_SCORES, HeldOut
from likelier.classify.train.structure_search import MOST_LINKS
from likelier.classify.update.candidates import links
from likelier.classify.update.synthetic_rows import evidence_alone, stand_ins
from likelier.runtime.arrays import Floats, Ints

LEAST_ROWS = 200  # that must fit in memory at once
FADING = 1.5  # earlier rows' say falls as this power of the model's growth
MOST_STAND_INS = 400
STAND_INS_PER_ROW = 2  # at most, so that a class that has just begun is not swamped


def can_study(model: Classifier) -> bool:
    """Whether a model has few enough weights for their second derivatives to be kept."""
    n_classes = len(model.counts.classes)
    terms = n_classes + MOST_LINKS + sum(len(column.factors) for column in model.settings.used)
    return terms <= MOST_TERMS and terms * n_classes * LEAST_ROWS <= MOST_SCORES


def study(model: Classifier, trials: Trials, held: HeldOut, added: EventCounts) -> Trials:
    """The trials with what a sample shows. It is of the `added` rows, which are counted already."""
    settings, counts = model.settings, model.counts
    shares = counts.class_rows / counts.class_rows.sum()
    trials = trials.over(_terms(model, trials.candidates), shares)
    came = np.bincount(held.classes, minlength=len(shares)) > 0
    due = ~came * shares / shares[came].sum()  # for each row that came
    absent = (due * len(held.sample) + trials.absent[: len(due)]) * ~came
    trials = replace(trials, absent=np.pad(absent, (0, len(trials.terms) - len(due))))
    overdue = trials.overdue
    # With no stand-ins, the rows are judged among the classes that came.
    apart = bool(overdue) and len(shares) > 2 and any(c.group == "text" for c in settings.used)
    if not len(held.rows) or np.count_nonzero(held.truth.class_rows if apart else shares) < 2:
        return trials
    most = MOST_SCORES // (len(trials.terms) * len(shares))
    places = held.first(most)
    truth, own = held.truth.part(places), held.own_counts(places)
    real = truth.weights.sum()
    cells = {c.name: held.cells(c).gather(held.rows[places]) for c in settings.used if c.n_codes}
    alone = {
        term(column.name, factor.view): np.hstack([f.of_rows(factor) for f in folds])[:, places]
        for column in settings.used
        for factor, folds in held.by_fold(column)
    }
    parts = [alone]
    for place in () if apart else overdue:
        weight = due[place] * min(STAND_INS_PER_ROW / due[overdue].sum(), 1) * real
        rows = int(np.clip(weight, 1, min(MOST_STAND_INS, most) / len(overdue) + 1))
        drawn = stand_ins(model, trials, place, rows)
        cells = {name: pl.concat([each, drawn[name]]) for name, each in cells.items()}
        parts.append(dict(evidence_alone(model, drawn, alone, place, rows)))
        classes = np.append(truth.classes, np.full(rows, place))
        truth = Truth(classes, np.append(truth.weights, np.full(rows, weight / rows)), truth.prior)
        own = np.hstack([own, settings.unit * truth.marks[:, -rows:]])
    codes = {name: settings.by_name[name].codes(each) for name, each in cells.items()}
    evidence = np.zeros((len(trials.terms), *own.shape), dtype=np.float32)
    _score_links(evidence, trials, settings, codes, own)
    for line, each in zip(evidence, trials.terms, strict=True):
        if each in alone:
            line[:] = centred(np.hstack([part[each] for part in parts]))
    if trials.inherited_shrinkage < 1:
        trials = trials.with_score_tests(evidence, truth)
    trials = trials.faded(_earlier_share(counts, added) ** FADING)
    return trials.plus(evidence, truth, shares if overdue else None)


def _earlier_share(counts: EventCounts, added: EventCounts) -> float:
    """The share of the counts that was there before the `added` rows, or of a typical class's.

    A class that has just begun grows much faster than the model, and its evidence changes with it.
    """
    old = counts.class_rows > added.class_rows * (1 + 1e-9)
    logs = np.log1p(-added.class_rows[old] / counts.class_rows[old])
    return min(1 - added.rows / counts.rows, float(np.exp(logs.sum() / max(len(logs), 1))))


def _terms(model: Classifier, sets: list[Names]) -> dict[Link, float]:
    """Every term on trial, with its weight in the model."""
    settings = model.settings
    terms = {term(name, OFFSET): settings.offsets.get(name, 0.0) for name in model.counts.classes}
    terms |= {term(c.name, f.view): f.weight for c in settings.used for f in c.factors}
    terms |= {link: 0.0 for names in sets for link in links(names, settings)}
    return terms | {(c.name, replace(f, weight=0.0)): f.weight for c, f, _ in settings.families()}


def _score_links(
    evidence: Scores,
    trials: Trials,
    settings: ClassifierSettings,
    codes: Mapping[str, Ints],
    own: Floats,
) -> None:
    """Fill in each link's evidence, smoothing a family's counts once for all its children."""
    alike: dict[tuple[Names, float], list[int]] = {}
    for at, (name, factor) in enumerate(trials.terms):
        if factor.view == FAMILY:
            alike.setdefault((names_of((name, factor)), factor.spread), []).append(at)
    for (names, spread), places in alike.items():
        each = settings.family(names)
        table = each.smoothed(each.table(trials.counts.tallies[key_of(names)], len(own)), spread)
        keys = each.keys(codes)
        for at in places:
            child, factor = trials.terms[at]
            evidence[at] = centred(
                each.evidence(table, keys, factor.alpha, names.index(child), own)
            )
