"""Words among a table's numbers, all named in one message."""

import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from likelier.classify.columns.numeric import Numeric
from likelier.classify.model.settings import ClassifierSettings
from likelier.runtime.plurals import counted
from likelier.tables.read.batches import NotANumber, RowBatch

SHOWN = 50  # distinct cells; with more, marking each is no remedy


@contextmanager
def naming_stray_words(
    batches: Callable[[], Iterable[RowBatch]], settings: ClassifierSettings
) -> Iterator[None]:
    """If the block meets a cell that is no number, read the rows again to name every one."""
    try:
        yield
    except NotANumber as error:
        raise NotANumber(_message(batches(), settings) or error) from None


def _message(batches: Iterable[RowBatch], settings: ClassifierSettings) -> str:
    uses, first, marks, in_python = Counter[tuple[str, str]](), {}, set[str](), False
    for batch in batches:
        in_python = batch.origin.in_python
        for column in settings.used:
            cells = batch.texts(column.name, ())
            marks.update(cells.filter(cells.is_in(settings.missing)).unique())
            if isinstance(column, Numeric):
                found = batch.numbers(column.name, settings.missing, unit=column.unit, strict=False)
                rows = np.flatnonzero(found.is_nan().fill_null(False).to_numpy())
                for at, cell in zip(rows.tolist(), cells.gather(rows), strict=True):
                    uses[key := (column.name, cell)] += 1
                    if key not in first:
                        first[key] = batch.location(at), column.unit and f" ({column.unit})"
        if len(uses) > SHOWN:
            break
    lines = [
        f"{where}: {cell[:60]!r} in column {name!r} is not a number{unit}"
        + f" (and {counted(uses[name, cell] - 1, 'more row')})" * (uses[name, cell] > 1)
        + "."
        for (name, cell), (where, unit) in [*first.items()][:SHOWN]
    ]
    # Naming marks replaces the usual ones, so those that the table uses are named too.
    words = sorted(marks | {cell for _, cell in uses})
    if len(uses) > SHOWN or not all(word.isprintable() and len(word) <= 60 for word in words):
        lines += ["There are more."] * (len(uses) > SHOWN)
        option = "missing=[...]" if in_python else "--missing TEXT"
    elif in_python:
        option = f"NaiveBayes(missing={words})"
    else:
        option = " ".join(f"--missing {shlex.quote(word)}" for word in words)
    kind = "kinds" if in_python else "--kind"
    remedy = f"Correct them, make the column categorical ({kind}), or read them as missing with"
    return "\n".join([*lines, f"{remedy} {option}"]) if lines else ""
