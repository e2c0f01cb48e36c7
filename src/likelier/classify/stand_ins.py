"""Made-up rows of a class that has stopped coming, as in a file sorted by class.

Rows of one class cannot say how far to trust the evidence between classes. So the missing class
is drawn from its counts: each column given the one or two before it that tell most about it.
"""

import numpy as np
import polars as pl

from likelier.classify.candidates import family, key_of
from likelier.classify.model import Classifier
from likelier.classify.trials import Trials
from likelier.runtime.arrays import Floats, Ints

SEED_COUNT = 0.1  # rows of the column alone that are added to each of its parents' cells


def stand_ins(model: Classifier, trials: Trials, place: int, rows: int) -> dict[str, pl.Series]:
    """The cells of so many rows of the class at `place`, from the candidate families' counts."""
    settings, n_classes = model.settings, len(model.counts.classes)
    random = np.random.default_rng([model.counts.rows, place])
    cubes = {}
    for names in trials.candidates:
        each = family(names, settings)
        table = each.table(trials.counts.tallies[key_of(names)], n_classes)
        cubes[names] = table[place].reshape(each.shape) / settings.unit
    told = {
        (names, at): _information(cube, at)
        for names, cube in cubes.items()
        for at in range(len(names))
    }
    cells, codes = dict[str, pl.Series](), dict[str, Ints]()
    while waiting := [column.name for column in settings.used if column.name not in cells]:
        ready = [(names, at) for names, at in told if {*names} - {*cells} == {names[at]}]
        names, at = max(ready, key=told.__getitem__, default=((waiting[0],), 0))
        column = settings.by_name[names[at]]
        tally = model.counts.tallies[column.name, "value"]
        values = column.values(tally).extend_constant(None, 1)
        sizes = tally.dense(np.arange(len(values)), n_classes)[place]
        sizes[-1] = max(model.counts.class_rows[place] - sizes.sum(), 0)
        coded = column.codes(values)
        shares = np.bincount(coded, sizes, column.n_codes + 1) / sizes.sum()
        chances = np.tile(SEED_COUNT * shares, (rows, 1))
        if parents := tuple(codes[name] for name in names if name != column.name):
            chances += np.moveaxis(cubes[names], at, -1)[parents] * (shares > 0)
        sums = chances.cumsum(axis=1)
        code = codes[column.name] = (sums < random.random((rows, 1)) * sums[:, -1:]).sum(axis=1)
        # Then a value within each code.
        order, ends = np.argsort(coded, kind="stable"), np.cumsum(shares)
        ranks = (ends[code] - random.random(rows) * shares[code]) * sizes.sum()
        cells[column.name] = values.gather(
            order[np.searchsorted(sizes[order].cumsum()[:-1], ranks)]
        )
    return cells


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
