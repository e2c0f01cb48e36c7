"""A classifier in the model container. docs/classifier.md describes what it holds."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from likelier.classify.counts import LIMITS, EventCounts, check_limit, typed_labels
from likelier.classify.kinds import BINS
from likelier.classify.model import Classifier
from likelier.classify.moments import MOMENT_KEYS, normals
from likelier.classify.settings import (
    KINDS,
    MAX_ALPHA,
    TEXT,
    TEXT_VIEWS,
    ClassifierSettings,
    Column,
    Factor,
)
from likelier.classify.tally import Tally
from likelier.classify.text import HASH_BITS
from likelier.errors import ModelError
from likelier.io import storage
from likelier.io.files import StrPath
from likelier.runtime.arrays import Ints

KIND = "classifier"


def save(model: Classifier, path: StrPath) -> None:
    """Write a model atomically. Equal models give equal bytes."""
    counts = model.counts
    arrays: dict[str, Any] = {"class_rows": counts.class_rows}
    for number, column in enumerate(model.settings.columns):
        for factor in column.factors:
            tally, name = counts.tallies[column.name, factor.view], _name(number, factor)
            arrays[f"{name}.cells"], arrays[f"{name}.counts"] = tally.cells, tally.counts
            if tally.words is not None:
                words = json.dumps(tally.words.to_list(), ensure_ascii=False)
                arrays[f"{name}.words"] = words.encode()
    size = sum(memoryview(array).nbytes for array in arrays.values())
    check_limit("bytes", size, "The model")
    about = {"classes": counts.classes, "label_types": sorted(counts.label_types)}
    storage.save(path, KIND, asdict(model.settings) | about, arrays)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other commands from writing a model while the block reads and replaces it."""
    from filelock import FileLock

    target = Path(os.path.realpath(path))
    lock = target.with_name(f".{target.name}.lock")
    with FileLock(lock):
        try:
            yield
        finally:
            # A waiter sees that its file is gone, and makes another. Windows removes it later.
            with suppress(OSError):
                lock.unlink()


def load(path: StrPath) -> Classifier:
    """Read a model, trusting nothing in it: a checksum shows damage, but anyone can compute one."""
    check_limit("bytes", Path(path).stat().st_size - storage.MAX_HEADER, str(path))
    stored = storage.load(path, KIND)
    try:
        settings = _settings(stored.settings)
        return Classifier(settings, _counts(stored, settings))
    except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise ModelError(
            f"{path} is damaged: its settings and counts do not fit together. Train it again."
        ) from error


def _name(number: int, factor: Factor) -> str:
    return f"{number}.{factor.view}"


def _settings(stored: dict[str, Any]) -> ClassifierSettings:
    columns = tuple(map(_column, stored["columns"]))
    settings = ClassifierSettings(
        _strings([stored["label"]])[0],
        columns,
        bool(stored["plain"]),
        _number(stored["alpha"]),
        _strings(stored["missing"]),
        {name: _number(offset, -MAX_ALPHA) for name, offset in dict(stored["offsets"]).items()},
        int(stored["tuned_on"]),
    )
    _require(settings.used and len({c.name for c in columns}) == len(columns))
    factors = [factor for column in columns for factor in column.factors]
    _require(settings.plain or all(factor.alpha for factor in factors))
    return settings


def _column(stored: dict[str, Any]) -> Column:
    name, kind, note = _strings([stored["name"], stored["kind"], stored["note"]])
    factors = tuple(map(_factor, stored["factors"]))
    edges = tuple(map(float, stored["edges"]))
    views = [factor.view for factor in factors]
    allowed = TEXT_VIEWS if kind in TEXT else ("value",)
    _require(kind in KINDS and bool(views) == (kind != "ignored"))
    _require(len(set(views)) == len(views) and set(views) <= {*allowed, "presence"})
    _require(len(edges) <= BINS and all(map(math.isfinite, edges)) and list(edges) == sorted(edges))
    _require(kind == "binned" or not any(factor.spread for factor in factors))
    return Column(name, kind, factors, edges, note)


def _factor(stored: dict[str, Any]) -> Factor:
    numbers = {name: _number(value) for name, value in dict(stored).items() if name != "view"}
    factor = Factor(stored["view"], **numbers)
    _require(max(factor.spread, factor.focus, factor.damping) <= 1)
    return factor


def _counts(stored: storage.Stored, settings: ClassifierSettings) -> EventCounts:
    classes = _strings(stored.settings["classes"])
    label_types = frozenset(_strings(stored.settings["label_types"]))
    class_rows = _whole_numbers(stored.arrays["class_rows"])
    _require(0 < len(classes) == len(class_rows) <= LIMITS["classes"])
    _require(list(classes) == sorted(set(classes)) and class_rows.min() >= 0 < class_rows.max())
    typed_labels(classes, label_types)
    tallies = {
        (column.name, factor.view): _tally(
            stored.arrays, _name(number, factor), column, factor.view, len(classes)
        )
        for number, column in enumerate(settings.columns)
        for factor in column.factors
    }
    return EventCounts(classes, class_rows, tallies, label_types)


def _tally(
    arrays: dict[str, memoryview], name: str, column: Column, view: str, n_classes: int
) -> Tally:
    cells, counts = (_whole_numbers(arrays[f"{name}.{part}"]) for part in ("cells", "counts"))
    words, n_keys = None, 2**HASH_BITS
    gaussian = (column.kind, view) == ("gaussian", "value")
    if view == "words" or (column.kind, view) == ("categorical", "value"):
        words = pl.Series(_strings(json.loads(bytes(arrays[f"{name}.words"]))), dtype=pl.String)
        _require((words[1:] > words[:-1]).all())
        n_keys = len(words)
    elif view == "value":
        n_keys = MOMENT_KEYS if gaussian else len(column.edges) + 1
    tally = Tally(cells, counts, words)
    _require(len(cells) == len(counts) and (cells[1:] > cells[:-1]).all())
    _require(((cells >= 0) & (tally.keys < n_keys) & (tally.classes < n_classes)).all())
    if gaussian:
        normals(tally, n_classes)  # raises if no numbers have such sums
    else:
        _require((counts > 0).all())
    return tally


def _whole_numbers(view: memoryview) -> Ints:
    _require(view.format == "q")
    return np.array(view, dtype=np.int64)  # a copy, so that the file may be replaced


def _strings(values: list[str]) -> tuple[str, ...]:
    _require(isinstance(values, list))
    "".join(values).encode()  # raises unless all are strings of real characters
    return tuple(values)


def _number(value: float, least: float = 0) -> float:
    _require(least <= value <= MAX_ALPHA)
    return float(value)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("invalid model")
