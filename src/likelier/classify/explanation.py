"""Why a row got its class: log odds as the prior's plus each weight of evidence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from likelier.classify.events import read_column
from likelier.classify.likelihoods import Likelihood
from likelier.classify.model import Classifier
from likelier.classify.settings import TEXT, Column
from likelier.classify.text import RUNS, Tokens
from likelier.errors import LikelierError
from likelier.io.tables.batches import RowBatch
from likelier.runtime.arrays import log_softmax

MISSING, PRESENT, ABSENT = "(missing)", "(not missing)", "(absent words)"


class Evidence(NamedTuple):
    """A cell, word or run of words, and the log of how many times it multiplies the odds."""

    column: str
    value: str
    weight: float


@dataclass(frozen=True)
class Explanation:
    """`prior` plus the weights of the `evidence` is `score`: ln P(prediction) / P(rival)."""

    prediction: Any
    rival: Any
    prior: float
    evidence: list[Evidence]  # strongest first
    score: float
    probabilities: dict[Any, float]
    joint: dict[Any, float] | None  # P(class, row), which only the plain model defines


def explain(
    model: Classifier, row: RowBatch, labels: Sequence[Any], against: Any = None
) -> Explanation:
    """Explain a batch of one row. `labels` name the model's classes; the rival may be chosen."""
    scores = model.scores(row)[:, 0]
    best, *others = np.argsort(-scores, kind="stable").tolist()
    rival = others[0] if others else best
    if against is not None:
        if against not in labels:
            raise LikelierError(f"The model has no class {against!r}.")
        rival = rival if labels[best] == against else labels.index(against)
    evidence = []
    for column in model.settings.used:
        cells = read_column(row, column, model.settings.missing)
        weights = _weights(model, column, cells, best, rival)
        if column.kind == "categorical" and cells[0] is not None:  # show it as it was written
            weights = {row.texts(column.name, ())[0]: weights[cells[0]]}
        evidence += [Evidence(column.name, value, weight) for value, weight in weights.items()]
    prior = model.prior()[:, 0]
    has_joint = model.settings.plain and all(c.kind != "complement" for c in model.settings.used)
    with np.errstate(over="ignore"):  # densities may exceed any float
        joint = dict(zip(labels, np.exp(scores).tolist(), strict=True))
    return Explanation(
        labels[best],
        labels[rival],
        float(prior[best] - prior[rival]),
        sorted(evidence, key=lambda item: -abs(item.weight)),
        float(scores[best] - scores[rival]),
        dict(zip(labels, np.exp(log_softmax(scores)).tolist(), strict=True)),
        joint if has_joint else None,
    )


def _weights(
    model: Classifier, column: Column, cells: pl.Series, best: int, rival: int
) -> dict[str, float]:
    weights: dict[str, float] = defaultdict(float)
    cell = cells[0]
    if cell is None or column.kind not in TEXT:
        weights[_shown(cell)] = 0.0
    for factor, likelihood in model.likelihoods(column, cells):
        terms = likelihood.terms(factor)
        scale = factor.weight / float(likelihood.divisors(terms, factor)[0])
        ratios = (terms.logs[best] - terms.logs[rival])[likelihood.places]
        names = _names(column, factor.view, likelihood, cells)
        for name, ratio in zip(names, ratios.tolist(), strict=True):
            if ratio or factor.view not in RUNS:
                weights[name] += scale * ratio
        if terms.absent is not None:
            weights[ABSENT] += scale * float(terms.absent[best, 0] - terms.absent[rival, 0])
    return weights


def _names(column: Column, view: str, likelihood: Likelihood, cells: pl.Series) -> Iterator[str]:
    """What to call each event. A word's pieces go under the word."""
    keys = likelihood.events.keys.tolist()
    if view in ("value", "presence"):
        name = PRESENT if column.kind in TEXT and cells[0] is not None else _shown(cells[0])
        return (name for _ in keys)
    tokens = Tokens(cells, plain=likelihood.plain)
    words = tokens.words.to_list()
    if view not in RUNS:
        return (words[key] for key in keys)
    marked = ["(start)", *(words[key] for key in tokens.keys.tolist()), "(end)"]
    start = {key: at for at, key in enumerate(tokens.runs(RUNS[view])[1].tolist())}
    return (" ".join(marked[start[key] : start[key] + RUNS[view]]) for key in keys)


def _shown(cell: str | float | None) -> str:
    return MISSING if cell is None else cell if isinstance(cell, str) else f"{cell:.15g}"
