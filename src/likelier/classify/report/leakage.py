"""Columns that leak the label, as one does that is filled in after the outcome."""

from collections.abc import Iterator

import numpy as np

from likelier.classify.columns.categorical import Categorical
from likelier.classify.columns.numeric import Binned
from likelier.classify.model.classifier import Classifier
from likelier.classify.stats.tally import Tally
from likelier.runtime.arrays import Floats

MIN_ROWS = 10  # that must go against chance
MIN_TAU = 0.9  # the share of errors in guessing the class that knowing the cell removes
PURITY = 0.98  # the share of a column's filled, or empty, cells that are in one class
ROWS_PER_BIN = 5


def leakage_lines(model: Classifier) -> Iterator[str]:
    """A sentence for each suspect column of a newly trained model."""
    counts = model.counts
    unit = counts.class_rows.sum() / counts.rows
    rows = counts.class_rows / unit
    for column in model.settings.used if len(model.settings.used) > 1 else ():
        if (filled := model.filled_rows(column)) is None:
            continue
        fault, empty = "", np.maximum(rows - filled / unit, 0)
        for state, cells in (("empty", empty), ("filled", rows - empty)):
            if (class_id := _only_class(cells, rows)) is not None:
                fault = f"is {state} almost only for class {counts.classes[class_id][:40]!r}"
        if not fault and isinstance(column, Binned | Categorical):
            tally = counts.tallies[column.name, "value"]
            if _tau(tally, unit, rows, empty, ordered=isinstance(column, Binned)) >= MIN_TAU:
                fault = "all but gives the label away"
        if fault:
            yield (
                f"Column {column.name!r} {fault}. If it is known only after the outcome, leave it "
                "out, or the model will do far worse in use."
            )


def _only_class(cells: Floats, rows: Floats) -> int | None:
    """The class that has nearly all of these cells, if they are in a fair part of its rows."""
    top = int(cells.argmax())
    rate = cells[top] / (rows[top] or 1)
    expected, found = rate * (rows.sum() - rows[top]), cells.sum() - cells[top]
    pure = found <= (1 - PURITY) * min(cells.sum(), expected)
    return top if pure and rate >= 0.25 and min(cells[top], expected) >= MIN_ROWS else None


def _tau(tally: Tally, unit: float, rows: Floats, empty: Floats, *, ordered: bool) -> float:
    """Goodman and Kruskal's τ, where each row's class is guessed from the others of its value."""
    if (errors := rows.sum() - (rows**2).sum() / rows.sum()) < MIN_ROWS:
        return 0.0
    keys = tally.keys
    if ordered:
        sizes = tally.rows(0, unit)
        keys = ((np.cumsum(sizes) - sizes) // ROWS_PER_BIN).astype(np.int64)[keys]
    table = Tally.of(
        np.append(keys + 1, np.zeros(len(empty), dtype=np.int64)),
        np.append(tally.classes, np.arange(len(empty))),
        np.append(tally.counts / unit, empty),
    )
    others = np.maximum(table.rows(0, 1)[table.keys] - 1, 1)
    right = (table.counts * np.maximum(table.counts - 1, 0) / others).sum()
    return float(1 - (rows.sum() - right) / errors)
