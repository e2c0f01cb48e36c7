"""Adding new rows' held-out loss, under every candidate factor, to the tuning statistics."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from likelier.classify.model.classifier import Classifier
from likelier.classify.model.counts import EventCounts
from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.model.tuning_stats import MAX_TERMS, OFFSET, TuningStats, term
from likelier.classify.stats.calibration import GroundTruth, Scores, centred
from likelier.classify.stats.factors import (
    FAMILY,
    ColumnFactor,
    Names,
    candidate_key,
    family_columns,
)
from likelier.classify.train.held_out import MAX_SCORES, HeldOut
from likelier.classify.train.structure_search import MAX_LINKS
from likelier.classify.update.candidates import candidate_links
from likelier.classify.update.synthetic_rows import synthetic_evidence, synthetic_rows
from likelier.runtime.arrays import Floats, Ints

MIN_ROWS = 200  # that must fit in memory at once
DECAY_POWER = 1.5  # earlier rows' weight falls as this power of the model's growth
MAX_SYNTHETIC_ROWS = 400
SYNTHETIC_PER_ROW = 2  # at most, so that a class that has just begun is not swamped


def can_keep_stats(model: Classifier) -> bool:
    """Whether a model has few enough weights for their second derivatives to be kept."""
    n_classes = len(model.counts.classes)
    terms = n_classes + MAX_LINKS + sum(len(column.factors) for column in model.settings.used)
    return terms <= MAX_TERMS and terms * n_classes * MIN_ROWS <= MAX_SCORES


def add_batch_loss(
    model: Classifier, stats: TuningStats, held: HeldOut, added: EventCounts
) -> TuningStats:
    """Add the loss of a sample of the `added` rows, which the model has already counted."""
    settings, counts = model.settings, model.counts
    shares = counts.class_rows / counts.class_rows.sum()
    stats = stats.with_terms(_terms(model, stats.candidates), shares)
    present = np.bincount(held.classes, minlength=len(shares)) > 0
    expected = ~present * shares / shares[present].sum()  # for each row that came
    missed_rows = (expected * len(held.sample) + stats.missed_rows[: len(expected)]) * ~present
    stats = replace(stats, missed_rows=np.pad(missed_rows, (0, len(stats.terms) - len(expected))))
    stopped_classes = stats.stopped_classes
    # With no synthetic rows, the rows are judged among the classes that came.
    present_only = (
        bool(stopped_classes) and len(shares) > 2 and any(c.group == "text" for c in settings.used)
    )
    if (
        not len(held.rows)
        or np.count_nonzero(held.truth.class_rows if present_only else shares) < 2
    ):
        return stats
    most = MAX_SCORES // (len(stats.terms) * len(shares))
    indices = held.subsample(most)
    truth, self_counts = held.truth.part(indices), held.self_counts(indices)
    real = truth.weights.sum()
    cells = {c.name: held.cells(c).gather(held.rows[indices]) for c in settings.used if c.n_codes}
    parentless = {
        term(column.name, factor.view): np.hstack([f.of_rows(factor) for f in folds])[:, indices]
        for column in settings.used
        for factor, folds in held.by_fold(column)
    }
    parts = [parentless]
    for class_id in () if present_only else stopped_classes:
        weight = (
            expected[class_id] * min(SYNTHETIC_PER_ROW / expected[stopped_classes].sum(), 1) * real
        )
        rows = int(np.clip(weight, 1, min(MAX_SYNTHETIC_ROWS, most) / len(stopped_classes) + 1))
        drawn = synthetic_rows(model, stats, class_id, rows)
        cells = {name: pl.concat([each, drawn[name]]) for name, each in cells.items()}
        parts.append(dict(synthetic_evidence(model, drawn, parentless, class_id, rows)))
        classes = np.append(truth.classes, np.full(rows, class_id))
        truth = GroundTruth(
            classes, np.append(truth.weights, np.full(rows, weight / rows)), truth.prior
        )
        self_counts = np.hstack([self_counts, settings.unit * truth.one_hot[:, -rows:]])
    codes = {name: settings.by_name[name].codes(each) for name, each in cells.items()}
    evidence = np.zeros((len(stats.terms), *self_counts.shape), dtype=np.float32)
    _score_links(evidence, stats, settings, codes, self_counts)
    for row, each in zip(evidence, stats.terms, strict=True):
        if each in parentless:
            row[:] = centred(np.hstack([part[each] for part in parts]))
    if stats.inherited_shrinkage < 1:
        stats = stats.with_score_tests(evidence, truth)
    stats = stats.decayed(_earlier_share(counts, added) ** DECAY_POWER)
    return stats.add_loss(evidence, truth, shares if stopped_classes else None)


def _earlier_share(counts: EventCounts, added: EventCounts) -> float:
    """The share of the counts that was there before the `added` rows, or of a typical class's.

    A class that has just begun grows much faster than the model, and its evidence changes with it.
    """
    old = counts.class_rows > added.class_rows * (1 + 1e-9)
    logs = np.log1p(-added.class_rows[old] / counts.class_rows[old])
    return min(1 - added.rows / counts.rows, float(np.exp(logs.sum() / max(len(logs), 1))))


def _terms(model: Classifier, sets: list[Names]) -> dict[ColumnFactor, float]:
    """Every candidate term, with its weight in the model."""
    settings = model.settings
    terms = {term(name, OFFSET): settings.offsets.get(name, 0.0) for name in model.counts.classes}
    terms |= {term(c.name, f.view): f.weight for c in settings.used for f in c.factors}
    terms |= {link: 0.0 for names in sets for link in candidate_links(names, settings)}
    return terms | {(c.name, replace(f, weight=0.0)): f.weight for c, f, _ in settings.families()}


def _score_links(
    evidence: Scores,
    stats: TuningStats,
    settings: ClassifierSettings,
    codes: Mapping[str, Ints],
    self_counts: Floats,
) -> None:
    """Fill in each link's evidence, smoothing a family's counts once for all its children."""
    alike: dict[tuple[Names, float], list[int]] = {}
    for at, (name, factor) in enumerate(stats.terms):
        if factor.view == FAMILY:
            alike.setdefault((family_columns((name, factor)), factor.spread), []).append(at)
    for (names, spread), indices in alike.items():
        each = settings.family(names)
        table = each.smoothed(
            each.table(stats.counts.tallies[candidate_key(names)], len(self_counts)), spread
        )
        keys = each.keys(codes)
        for at in indices:
            child, factor = stats.terms[at]
            evidence[at] = centred(
                each.evidence(table, keys, factor.alpha, names.index(child), self_counts)
            )
