"""Synthetic rows of a class that has stopped coming, as in a file sorted by class.

Rows of one class cannot say how far to trust the evidence between classes. So the missing class
is drawn from its counts: each column given the one or two before it that tell most about it.
Words that were drawn one by one would agree far better than a real text's do, so a synthetic row
has no text. Its evidence mirrors a real text's instead, which takes exactly two classes.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from likelier.classify.columns.column import Column
from likelier.classify.columns.numeric import Gaussian
from likelier.classify.model.classifier import Classifier
from likelier.classify.model.tuning_stats import TuningStats, term
from likelier.classify.stats.events import Events
from likelier.classify.stats.factors import ColumnFactor, Factor, candidate_key
from likelier.classify.stats.likelihoods import CategoricalLikelihood
from likelier.classify.stats.moments import normals
from likelier.runtime.arrays import Floats, Ints

PSEUDO_COUNT = 0.1  # rows of the column alone that are added to each of its parents' cells
EVENTS = 8_192  # from a class's counts, over which its average text is found


def synthetic_rows(
    model: Classifier, stats: TuningStats, class_id: int, rows: int
) -> dict[str, pl.Series]:
    """The cells of so many rows of a class, from the candidate families' counts."""
    settings, n_classes = model.settings, len(model.counts.classes)
    random = np.random.default_rng([model.counts.rows, class_id])
    cubes = {}
    for names in stats.candidates:
        each = settings.family(names)
        table = each.table(stats.counts.tallies[candidate_key(names)], n_classes)
        cubes[names] = table[class_id].reshape(each.shape) / settings.unit
    predictability = {
        (names, at): _information(cube, at)
        for names, cube in cubes.items()
        for at in range(len(names))
    }
    cells, codes = dict[str, pl.Series](), dict[str, Ints]()
    for name in (column.name for column in settings.used if isinstance(column, Gaussian)):
        normal = normals(model.counts.tallies[name, "value"], n_classes)[0][class_id]
        numbers = normal.mean + normal.deviation * random.normal(size=rows)
        cells[name] = pl.Series(numbers if normal.n else [None] * rows, dtype=pl.Float64)
    while remaining := [c.name for c in settings.used if c.group != "text" and c.name not in cells]:
        ready = [(names, at) for names, at in predictability if {*names} - {*cells} == {names[at]}]
        names, at = max(ready, key=predictability.__getitem__, default=((remaining[0],), 0))
        column = settings.by_name[names[at]]
        tally = model.counts.tallies[column.name, "value"]
        values = column.values(tally).extend_constant(None, 1)
        sizes = tally.dense(np.arange(len(values)), n_classes)[class_id]
        sizes[-1] = max(model.counts.class_rows[class_id] - sizes.sum(), 0)
        coded = column.codes(values)
        shares = np.bincount(coded, sizes, column.n_codes + 1) / sizes.sum()
        probabilities = np.tile(PSEUDO_COUNT * shares, (rows, 1))
        if parents := tuple(codes[name] for name in names if name != column.name):
            probabilities += np.moveaxis(cubes[names], at, -1)[parents] * (shares > 0)
        sums = probabilities.cumsum(axis=1)
        code = codes[column.name] = (sums < random.random((rows, 1)) * sums[:, -1:]).sum(axis=1)
        # Then a value within each code.
        order, ends = np.argsort(coded, kind="stable"), np.cumsum(shares)
        ranks = (ends[code] - random.random(rows) * shares[code]) * sizes.sum()
        cells[column.name] = values.gather(
            order[np.searchsorted(sizes[order].cumsum()[:-1], ranks)]
        )
    return cells


def synthetic_evidence(
    model: Classifier,
    cells: Mapping[str, pl.Series],
    real: Mapping[ColumnFactor, Floats],
    class_id: int,
    rows: int,
) -> Iterator[tuple[ColumnFactor, Floats]]:
    """What each view of a column says of synthetic rows, as `real` has it for the real ones."""
    for column in model.settings.used:
        if column.group != "text":
            for scored in model.scored(column, cells[column.name], column.factors):
                yield term(column.name, scored.factor.view), scored.of_rows()[0]
            continue
        for factor in column.factors:
            odds = np.diff(real[view := term(column.name, factor.view)], axis=0)[0]
            (mean, spread), (real_mean, real_spread) = (
                _average_text(model, column, factor, each) for each in (class_id, 1 - class_id)
            )
            # Each deviates from its class's average as far as a real text does, the opposite way.
            deviations = odds[np.arange(rows) * len(odds) // rows] - real_mean
            odds = mean - deviations * (spread / real_spread if real_spread else 0)
            yield view, np.array([-odds / 2, odds / 2])


def _average_text(
    model: Classifier, column: Column, factor: Factor, class_id: int
) -> tuple[float, float]:
    """The log odds that a view gives a held-out text of a class, and the scale of their spread."""
    tally, class_rows = model.counts.tallies[factor.key(column.name)], model.counts.class_rows
    if not len(own := np.flatnonzero(tally.classes == class_id)):
        return 0.0, 0.0
    ends = np.cumsum(tally.counts[own])
    drawn = own[np.searchsorted(ends, (np.arange(EVENTS) + 0.5) * ends[-1] / EVENTS)]
    events = Events(1, np.zeros(EVENTS, dtype=np.int64), tally.keys[drawn])
    found = column.likelihood(factor.view, tally, class_rows, events, plain=False)
    assert isinstance(found, CategoricalLikelihood)
    found.counts[class_id] = np.maximum(found.counts[class_id] - model.settings.unit, 0)
    (*logs, known), absent = found.terms(factor)
    odds, length = (logs[1] - logs[0])[found.indices], ends[-1] / class_rows[class_id]
    scale = length / max(length * known[found.indices].mean(), 1) ** factor.damping
    blank = 0 if absent is None else absent[1, 0] - absent[0, 0]
    return scale * odds.mean() + blank, scale * odds.std()


def _information(cube: Floats, at: int) -> float:
    """How much better a row's code on one axis is guessed from its others, leaving it out."""
    cube = np.moveaxis(cube, at, -1).reshape(-1, cube.shape[at])
    parents, codes = np.nonzero(cube)
    shares, counts = cube.sum(axis=0)[codes] / (cube.sum() or 1), cube[parents, codes]
    prior = cube.shape[1] / 4
    given = (np.maximum(counts - 1, 0) / shares + prior) / (
        np.maximum(cube.sum(axis=1)[parents] - 1, 0) + prior
    )
    return float((counts * np.log(given)).sum())
