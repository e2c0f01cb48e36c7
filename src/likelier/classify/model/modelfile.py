"""A classifier in the model container. docs/classifier.md describes what it holds.

The settings hold the label, the sorted classes, their offsets, how many rows the settings were
chosen on, and any `shrinkage` under 1. Each column has its kind, unit, bin `edges` and codes
(`steps` or `levels`). In a family's key, each column's last code means "any".

Of the tuning statistics, `trials.curvature` is a Hessian (F32, a lower triangle) over the terms
that the settings list. `trials.pull`, `.weights`, `.inherited`, `.mix`, `.absent` and the optional
`.score` and `.information` (F64) have one number a term. Format 1 has no links, units or row
weights, and is saved as format 2.
"""

import json
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from likelier.classify.columns import KINDS
from likelier.classify.columns.column import Column
from likelier.classify.columns.families import MAX_CODES, MAX_PARENTS
from likelier.classify.columns.numeric import BINS, Binned, Gaussian
from likelier.classify.columns.tokens import HASH_BITS
from likelier.classify.model.classifier import Classifier
from likelier.classify.model.counts import LIMITS, EventCounts, check_limit, typed_labels
from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.model.tuning_stats import MAX_TERMS, TERM_ARRAYS, TuningStats
from likelier.classify.stats.factors import FAMILY, ColumnFactor, Factor, Key, candidate_key
from likelier.classify.stats.moments import normals
from likelier.classify.stats.tally import Amounts, Tally
from likelier.errors import ModelError
from likelier.io import storage
from likelier.io.files import StrPath

KIND = "classifier"
LARGEST = 1e30  # of any setting
# The tuning statistics that have a number for each term, and the names of their arrays in a file.
STORED_AS = {"linear_term": "pull", "class_mix": "mix", "missed_rows": "absent"}
STATS_ARRAYS = {name: f"trials.{STORED_AS.get(name, name)}" for name in TERM_ARRAYS}


def save(model: Classifier, path: StrPath) -> None:
    """Write a model atomically. Equal models give equal bytes."""
    storage.save(path, KIND, *_contents(model))


def dumps(model: Classifier) -> bytes:
    """The bytes that `save` would write."""
    return storage.dumps(KIND, *_contents(model))


def _contents(model: Classifier) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings and arrays of a model's file."""
    counts = model.counts
    arrays: dict[str, Any] = {"class_rows": counts.class_rows}
    tallies = {_name(key, model.settings): counts.tallies[key] for key in model.settings.tally_keys}
    if stats := model.stats:
        candidates = stats.counts.with_classes(counts.classes).tallies.items()
        tallies |= {f"trials.{_name(key, model.settings)}": tally for key, tally in candidates}
        arrays |= {key: getattr(stats, name) for name, key in STATS_ARRAYS.items()}
        arrays["trials.curvature"] = stats.hessian[np.tri(len(stats.terms), dtype=bool)]
    for name, tally in tallies.items():
        arrays[f"{name}.cells"], arrays[f"{name}.counts"] = tally.cells, tally.counts
        if tally.words is not None:
            words = json.dumps(tally.words.to_list(), ensure_ascii=False)
            arrays[f"{name}.words"] = words.encode()
    size = sum(memoryview(array).nbytes for array in arrays.values())
    check_limit("bytes", size, "The model")
    about: dict[str, Any] = {
        "columns": [asdict(column) | {"kind": column.kind} for column in model.settings.columns],
        "classes": counts.classes,
        "label_types": sorted(counts.label_types),
        "rows": counts.rows,
    }
    if stats:
        about["trials"] = {
            "candidates": stats.candidates,
            "terms": [[name, f.view, f.alpha, f.spread, *f.parents] for name, f in stats.terms],
            "rows": [stats.counts.rows, stats.rows, stats.inherited_rows],
            "pooled_test": stats.pooled_test,
            "shrinkage": stats.inherited_shrinkage,
        }
    about = asdict(model.settings) | about
    del about["aliases"]
    if about["shrinkage"] == 1:  # the default, so a file without it is saved again unchanged
        del about["shrinkage"]
    return about, arrays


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
    return _classifier(storage.load(path, KIND), str(path))


def loads(data: bytes, name: str) -> Classifier:
    """Read a model from memory. Messages call it `name`."""
    return _classifier(storage.loads(data, KIND, name=name), name)


def _classifier(stored: storage.Stored, name: str) -> Classifier:
    try:
        if stored.format == 1:
            stored = _from_format_1(stored)
        settings = _settings(stored.settings)
        counts = _counts(stored, settings)
        return Classifier(settings, counts, _tuning_stats(stored, settings, counts))
    except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise ModelError(
            f"{name} is damaged: its settings and counts do not fit together. Train it again."
        ) from error


def _name(key: Key, settings: ClassifierSettings) -> str:
    """What a tally's arrays are called. Columns go by their numbers."""
    column, *parents = (str(settings.column_index[name]) for name in (key[0], *key[2:]))
    return ".".join([column, key[1], *parents])


def _from_format_1(stored: storage.Stored) -> storage.Stored:
    """Format 1 had no parents, units or weights, and did not say how its settings came about."""
    old, rows = stored.settings, sum(stored.arrays["class_rows"])
    tuned, size = not old["plain"], max(rows, old["tuned_on"])
    columns = [
        {**column, "given": column["kind"] == "ignored" and not column["note"]}
        for column in old["columns"]
    ]
    added = {"chosen_for": size * tuned, "sampled": old["tuned_on"], "unit": 1.0, "weight": None}
    added |= {"columns": columns, "rows": rows, "fixed_alpha": tuned and old["alpha"] != 1}
    return stored._replace(settings=old | added)


def _settings(stored: dict[str, Any]) -> ClassifierSettings:
    columns = tuple(map(_column, stored["columns"]))
    settings = ClassifierSettings(
        _strings([stored["label"]])[0],
        columns,
        bool(stored["plain"]),
        _number(stored["alpha"]),
        _strings(stored["missing"]),
        {name: _number(offset, -LARGEST) for name, offset in dict(stored["offsets"]).items()},
        tuned_on=int(_number(stored["tuned_on"])),
        chosen_for=int(_number(stored["chosen_for"])),
        sampled=int(_number(stored["sampled"])),
        fixed_alpha=bool(stored["fixed_alpha"]),
        unit=_number(stored["unit"], 1e-300),
        weight=None if stored["weight"] is None else _strings([stored["weight"]])[0],
        shrinkage=_share(stored.get("shrinkage", 1)),
    )
    _require(settings.used and len(settings.by_name) == len(columns))
    _require(settings.plain or all(f.alpha for column in columns for f in column.factors))
    for column, link, members in settings.families():
        _require(link.view == FAMILY and link.alpha and 0 < len(link.parents) <= MAX_PARENTS)
        _require(len({column.name, *link.parents}) == len(members.columns))
        _require(all(0 < each.n_codes <= MAX_CODES for each in members.columns))
    return settings


def _column(stored: dict[str, Any]) -> Column:
    kind = KINDS[stored["kind"]]
    names = [field.name for field in fields(kind) if field.name in stored]
    column = kind(**{name: _READERS[name](stored[name]) for name in names})
    views = [factor.view for factor in column.factors]
    _require(views[:1] == list(column.views[:1]) and len(set(views)) == len(views))
    _require(set(views) <= {*column.views, "presence"} and (views or not column.links))
    _require(len(vars(column).get("truths", ())) in (0, 2))
    for factor in column.factors:
        spreads = isinstance(column, Binned) and factor.view == "value"
        _require(not factor.parents and (spreads or not factor.spread))
    return column


def _factors(stored: list[dict[str, Any]]) -> tuple[Factor, ...]:
    factors = []
    for each in map(dict, stored):
        view, parents = _strings([each.pop("view")])[0], _strings(each.pop("parents", []))
        factor = Factor(view, parents=parents, **{name: _number(x) for name, x in each.items()})
        _require(max(factor.spread, factor.focus, factor.damping) <= 1)
        factors.append(factor)
    return tuple(factors)


def _edges(stored: list[float]) -> tuple[float, ...]:
    edges = tuple(map(float, stored))
    _require(
        len(edges) <= 2 * BINS and all(map(math.isfinite, edges)) and [*edges] == sorted(edges)
    )
    return edges


def _distinct(stored: list[str]) -> tuple[str, ...]:
    _require(len(set(stored)) == len(stored))
    return _strings(stored)


_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("name", "note", "unit"), lambda text: _strings([text])[0]),
    **dict.fromkeys(("factors", "links"), _factors),
    **dict.fromkeys(("edges", "steps"), _edges),
    **dict.fromkeys(("truths", "levels"), _distinct),
    **dict.fromkeys(("given", "counting"), bool),
}


def _counts(stored: storage.Stored, settings: ClassifierSettings) -> EventCounts:
    classes = _strings(stored.settings["classes"])
    label_types = frozenset(_strings(stored.settings["label_types"]))
    class_rows = _amounts(stored.arrays["class_rows"])
    _require(0 < len(classes) == len(class_rows) <= LIMITS["classes"])
    _require(list(classes) == sorted(set(classes)) and class_rows.min() >= 0 < class_rows.max())
    typed_labels(classes, label_types)
    sizes = {link.key(column.name): members.size for column, link, members in settings.families()}
    tallies = {}
    for key in settings.tally_keys:
        column, view, name = settings.by_name[key[0]], key[1], _name(key, settings)
        n_keys = column.n_keys() if view == column.views[0] else sizes.get(key, 2**HASH_BITS)
        tallies[key] = tally = _tally(stored.arrays, name, n_keys, len(classes))
        if isinstance(column, Gaussian) and view == "value":
            _require(tally.counts.dtype.kind == "i")
            normals(tally, len(classes))  # raises if no numbers have such sums
        else:
            _require((tally.counts > 0).all())
    rows = int(_number(stored.settings["rows"], 1))
    return EventCounts(classes, class_rows, tallies, label_types, rows=rows)


def _tuning_stats(
    stored: storage.Stored, settings: ClassifierSettings, counts: EventCounts
) -> TuningStats | None:
    if not (about := stored.settings.get("trials")):
        return None
    tallies = {}
    for names in map(_distinct, about["candidates"]):
        each, key = settings.family(names), candidate_key(names)
        _require(1 < len(names) <= 1 + MAX_PARENTS and [*names] == sorted(names))
        _require(all(0 < column.n_codes <= MAX_CODES for column in each.columns))
        name = f"trials.{_name(key, settings)}"
        tallies[key] = _tally(stored.arrays, name, each.size, len(counts.classes))
        _require((tallies[key].counts > 0).all())
    terms = tuple(_term(*each) for each in about["terms"])
    # Release 0.2.0 ran no score tests, and shrank no weights.
    arrays = dict.fromkeys(("trials.score", "trials.information"), np.zeros(len(terms)).data)
    arrays |= stored.arrays
    vectors: dict[str, Any] = {n: _amounts(arrays[key], "d") for n, key in STATS_ARRAYS.items()}
    _require(
        {len(each) for each in vectors.values()} == {len(terms)} and len(terms) <= 2 * MAX_TERMS
    )
    _require(all(vectors[name].min() >= 0 for name in ("class_mix", "missed_rows", "information")))
    hessian = np.zeros((len(terms), len(terms)), dtype=np.float32)
    lower = np.tri(len(terms), dtype=bool)
    hessian[lower] = hessian.T[lower] = _amounts(stored.arrays["trials.curvature"], "f")
    _require(hessian.diagonal().min() >= 0)
    counted, rows, inherited = map(_number, about["rows"])
    candidates = replace(counts, tallies=tallies, rows=int(counted))
    score, information = about.get("pooled_test", (0, 0))
    return TuningStats(
        candidates,
        terms,
        hessian,
        pooled_test=(_number(score, -LARGEST), _number(information)),
        inherited_shrinkage=_share(about.get("shrinkage", 1)),
        rows=rows,
        inherited_rows=inherited,
        **vectors,
    )


def _term(name: str, view: str, alpha: float, spread: float, *parents: str) -> ColumnFactor:
    _strings([name, view, *parents])
    return name, Factor(view, _number(alpha), 0.0, _number(spread), parents=parents)


def _tally(arrays: dict[str, memoryview], name: str, n_keys: int | None, n_classes: int) -> Tally:
    _require(arrays[f"{name}.cells"].format == "q")
    cells, counts = np.array(arrays[f"{name}.cells"], np.int64), _amounts(arrays[f"{name}.counts"])
    words = None
    if n_keys is None:
        words = pl.Series(_strings(json.loads(bytes(arrays[f"{name}.words"]))), dtype=pl.String)
        _require((words[1:] > words[:-1]).all())
        n_keys = len(words)
    tally = Tally(cells, counts, words)
    _require(len(cells) == len(counts) and (cells[1:] > cells[:-1]).all())
    _require(((cells >= 0) & (tally.keys < n_keys) & (tally.classes < n_classes)).all())
    return tally


def _amounts(view: memoryview, formats: str = "qd") -> Amounts:
    _require(view.format in formats)
    amounts = np.array(view)  # a copy, so that the file may be replaced
    _require((np.abs(amounts) < LARGEST).all())
    return amounts


def _strings(values: list[str]) -> tuple[str, ...]:
    _require(isinstance(values, list))
    "".join(values).encode()  # raises unless all are strings of real characters
    return tuple(values)


def _number(value: float, minimum: float = 0) -> float:
    _require(minimum <= value <= LARGEST)
    return float(value)


def _share(value: float) -> float:
    _require(0 <= value <= 1)
    return float(value)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("invalid model")
