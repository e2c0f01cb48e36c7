"""Scoring new rows under every factor on trial, and choosing settings from the sums."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from likelier.classify.calibration import Scores, Truth
from likelier.classify.candidates import family, key_of, links, names_of
from likelier.classify.factors import FAMILY, Factor, Link
from likelier.classify.held_out import MOST_SCORES, HeldOut
from likelier.classify.kinds.categorical import Categorical
from likelier.classify.kinds.numeric import Binned
from likelier.classify.model import Classifier
from likelier.classify.network import MOST_LINKS, Names, allowed, own_counts
from likelier.classify.quadratic import additions, least
from likelier.classify.settings import ClassifierSettings
from likelier.classify.stand_ins import stand_ins
from likelier.classify.trials import MOST_TERMS, OFFSET, Trials
from likelier.classify.tuning import DECIMALS, PRESENCE_MARGIN, by_fold
from likelier.runtime.arrays import Floats, Ints

LEAST_ROWS = 200  # that must fit in memory at once
FADING = 1.5  # earlier rows' say falls as this power of the model's growth
OVERDUE = 12.0  # rows that a class is due. By chance, none of so many comes once in e¹² times.
MOST_STAND_INS = 400
MARGIN = 0.5  # nats that a link must save


def can_study(model: Classifier) -> bool:
    """Whether a model has few enough weights for their second derivatives to be kept."""
    n_classes = len(model.counts.classes)
    terms = n_classes + MOST_LINKS + sum(len(column.factors) for column in model.settings.used)
    return terms <= MOST_TERMS and terms * n_classes * LEAST_ROWS <= MOST_SCORES


def study(model: Classifier, held: HeldOut, added: int) -> Trials:
    """The trials with what a sample shows. It is of the `added` rows, which are counted already."""
    assert model.trials
    settings, counts, trials = model.settings, model.counts, model.trials
    sets = trials.candidates
    trials = trials.over(_terms(model, sets), counts.class_rows / counts.class_rows.sum())
    trials = trials.faded((1 - added / counts.rows) ** FADING)
    came = np.bincount(held.classes, minlength=len(counts.classes)) > 0
    due = len(held.sample) * ~came * counts.class_rows / counts.class_rows[came].sum()
    absent = (due + trials.absent[: len(due)]) * ~came
    trials = replace(trials, absent=np.pad(absent, (0, len(trials.terms) - len(due))))
    overdue = np.flatnonzero(absent > OVERDUE)
    drawable = all(isinstance(column, Binned | Categorical) for column in settings.used)
    if not len(held.rows) or (counts.class_rows > 0).sum() < 2 or (len(overdue) and not drawable):
        return trials
    most = MOST_SCORES // (len(trials.terms) * len(counts.classes))
    places = np.sort(np.argsort(held.sample.lots[held.rows])[:most])
    truth, own = held.truth.part(places), own_counts(held, places)
    cells = {c.name: held.cells(c).gather(held.rows[places]) for c in settings.used if c.n_codes}
    alone = {
        (column.name, factor.view): [np.hstack([f.of_rows(factor) for f in folds])[:, places]]
        for column in settings.used
        for factor, folds in by_fold(column, held)
    }
    for place in overdue.tolist():
        weight = min(due[place] / len(held.sample), 2) * truth.weights[: len(places)].sum()
        rows = int(np.clip(weight, 1, min(MOST_STAND_INS, most) / len(overdue) + 1))
        drawn = stand_ins(model, sets, place, rows)
        cells = {name: pl.concat([each, drawn[name]]) for name, each in cells.items()}
        for column in settings.used:
            for factor, likelihood in model.likelihoods(column, drawn[column.name], column.factors):
                alone[column.name, factor.view].append(likelihood.of_rows(factor))
        classes = np.append(truth.classes, np.full(rows, place))
        truth = Truth(classes, np.append(truth.weights, np.full(rows, weight / rows)), truth.prior)
        own = np.hstack([own, settings.unit * truth.marks[:, -rows:]])
    codes = {name: settings.by_name[name].codes(each) for name, each in cells.items()}
    evidence = np.zeros((len(trials.terms), *own.shape), dtype=np.float32)
    _score_links(evidence, trials, settings, codes, own)
    for line, (name, factor) in zip(evidence, trials.terms, strict=True):
        if factor.view == OFFSET:
            line[counts.classes.index(name)] = 1
        elif factor.view != FAMILY:
            line[:] = (logs := np.hstack(alone[name, factor.view])) - logs.mean(axis=0)
    return trials.plus(evidence, truth)


def settled(model: Classifier) -> Classifier:
    """The model with the parents, weights and offsets that its trials favour."""
    assert model.trials
    trials, terms, views = model.trials, model.trials.terms, model.trials.views
    curvature, pull = trials.posterior()
    margins = np.where(views == "presence", PRESENCE_MARGIN, MARGIN)
    optional = (views == FAMILY) | (views == "presence")
    taken, weights = np.flatnonzero(~optional).tolist(), trials.weights * ~optional
    floor, parents = trials.floor, dict[str, set[str]]()

    def possible(at: int) -> bool:
        room = (views[taken] == FAMILY).sum() < MOST_LINKS
        name, factor = terms[at]
        return optional[at] and (
            not factor.parents or (room and allowed(parents, name, factor.parents))
        )

    for last in range(2 * MOST_LINKS, -1, -1):
        weights[taken] = least(
            curvature[np.ix_(taken, taken)], pull[taken], floor[taken], weights[taken]
        )
        taken, parents = [at for at in taken if weights[at] or not optional[at]], {}
        for name, factor in (terms[at] for at in taken):
            parents.setdefault(name, set()).update(factor.parents)
        slopes, before = pull - np.einsum("fg,g->f", curvature, weights), len(taken)
        fitted = [at for at in taken if weights[at]]
        found = additions(
            curvature.__getitem__, curvature.diagonal(), slopes, fitted, margins, possible
        )
        for at in islice(found, 1 if last else 0):
            taken.append(at)
            parents.setdefault(terms[at][0], set()).update(terms[at][1].parents)
        if len(taken) == before:
            break
    return _weighted(
        model, dict(zip(terms, (weights - trials.prior).round(DECIMALS).tolist(), strict=True))
    )


def _terms(model: Classifier, sets: list[Names]) -> dict[Link, float]:
    """Every term on trial, with its weight in the model."""
    settings = model.settings
    terms = {
        (name, Factor(OFFSET, weight=0.0)): settings.offsets.get(name, 0.0)
        for name in model.counts.classes
    }
    terms |= {
        (c.name, Factor(f.view, weight=0.0)): f.weight for c in settings.used for f in c.factors
    }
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
        each = family(names, settings)
        table = each.smoothed(each.table(trials.counts.tallies[key_of(names)], len(own)), spread)
        keys = each.keys(codes)
        for at in places:
            child, factor = trials.terms[at]
            logs = each.evidence(table, keys, factor.alpha, names.index(child), own)
            evidence[at] = logs - logs.mean(axis=0)


def _weighted(model: Classifier, weight: dict[Link, float]) -> Classifier:
    """The model with these weights, and with the candidates' counts for its links."""
    assert model.trials
    old, tallies = model.settings, dict(model.counts.tallies)
    settings = old.with_columns(
        replace(
            column,
            factors=tuple(
                replace(f, weight=weight[column.name, Factor(f.view, weight=0.0)])
                for f in column.factors
            ),
            links=tuple(
                replace(factor, weight=each)
                for (name, factor), each in weight.items()
                if each and factor.parents and name == column.name
            ),
        )
        for column in old.used
    )
    for column, link, wanted in settings.families():
        names = names_of((column.name, link))
        tally = model.trials.counts.tallies[key_of(names)]
        tallies[link.key(column.name)] = family(names, old).recoded(tally, wanted, {})
    offsets = {name: weight[name, Factor(OFFSET, weight=0.0)] for name in model.counts.classes}
    counts = replace(model.counts, tallies={key: tallies[key] for key in settings.tally_keys})
    return replace(model, settings=replace(settings, offsets=offsets), counts=counts)
