"""Why a row got its class: log odds as the prior's plus each weight of evidence."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from likelier.classify.columns.column import Column
from likelier.classify.columns.tokens import Tokens
from likelier.classify.model.classifier import Classifier
from likelier.classify.model.unseen import Unseen
from likelier.classify.report.words import Word, by_word, token_weights
from likelier.errors import LikelierError
from likelier.runtime.arrays import log_softmax
from likelier.tables.read.batches import RowBatch, as_strings

ABSENT = "(absent words)"


class Evidence(NamedTuple):
    """A cell or word, and the log of how many times it multiplies the odds.

    For a cell given its parents, the column is "child | parent, parent", and so is the value.
    """

    column: str
    value: str
    weight: float


class Span(NamedTuple):
    """One use of a word, as characters `start` to `end` of its cell, and its weight of evidence."""

    column: str
    start: int
    end: int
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
    spans: list[Span] = field(default_factory=list)  # the texts' words, in order


def explain(
    model: Classifier, row: RowBatch, labels: Sequence[Any], unseen: Unseen, against: Any = None
) -> Explanation:
    """Explain a batch of one row. `labels` name the model's classes; the rival may be chosen."""
    scores = model.scores(row, unseen)[:, 0]
    best, *others = np.argsort(-scores, kind="stable").tolist()
    rival = others[0] if others else best
    if against is not None:
        if against not in labels:
            raise LikelierError(f"The model has no class {against!r}.")
        rival = rival if labels[best] == against else labels.index(against)
    cells, evidence, spans, shown = model.read(row, Unseen()), [], [], {}
    for column in model.settings.used:
        own = cells[column.name]
        shown[column.name] = column.shown(own[0], row.texts(column.name, ())[0])
        weights, words = _weights(model, column, row, own, shown[column.name], best, rival)
        for word, start, end, weight in words:
            weights[word] += weight
            spans.append(Span(column.name, start, end, weight))
        evidence += [Evidence(column.name, value, weight) for value, weight in weights.items()]
    families: dict[tuple[str, ...], float] = defaultdict(float)
    for names, term in model.family_terms(cells):
        families[names] += float(term[best, 0] - term[rival, 0])
    for names, weight in families.items():
        evidence.append(Evidence(given(names), given([shown[name] for name in names]), weight))
    prior = model.prior[:, 0]
    has_joint = model.settings.plain and all(c.generative for c in model.settings.used)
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
        spans,
    )


def rank(model: Classifier, batches: Iterable[RowBatch], unseen: Unseen) -> dict[str, float]:
    """Each column's mean weight of evidence, for or against the prediction, the largest first.

    The rival is the runner-up, as in an explanation. A family's columns share its weight equally.
    """
    totals, n_rows = dict.fromkeys(model.settings.by_name, 0.0), 0
    for part in model.parts(batches):
        order = np.argsort(-model.scores(part, unseen), axis=0, kind="stable")
        rows, weights = np.arange(len(part)), defaultdict[str, Any](float)
        for names, term in model.terms(part, Unseen()):
            for name in names:
                weights[name] += (term[order[0], rows] - term[order[:2][-1], rows]) / len(names)
        for name, weight in weights.items():
            totals[name] += float(np.abs(weight).sum())
        n_rows += len(part)
    if not n_rows:
        raise LikelierError("There are no rows on which to rank the columns.")
    return {name: totals[name] / n_rows for name in sorted(totals, key=lambda name: -totals[name])}


def given(names: Sequence[str]) -> str:
    """A child and its parents, as the mathematics writes them."""
    return f"{names[0]} | {', '.join(names[1:])}"


def _weights(
    model: Classifier,
    column: Column,
    row: RowBatch,
    cells: pl.Series,
    shown: str,
    best: int,
    rival: int,
) -> tuple[dict[str, float], list[Word]]:
    """The evidence of a cell as a whole, and that of its words."""
    weights: dict[str, float] = defaultdict(float)
    is_text = column.group == "text" and cells[0] is not None
    if not is_text:
        weights[shown] = 0.0
    tokens, shares = Tokens(cells, plain=model.settings.plain) if is_text else None, []
    for scored in model.scored(column, cells):
        factor, events, terms, indices = scored
        scale = factor.weight / float(scored.divisors(scored.of_rows()[1])[0])
        ratios = scale * (terms.table[best, indices] - terms.table[rival, indices])
        if not tokens or factor.view == "presence":
            weights[shown] += float(ratios.sum())
        elif len(ratios):
            shares.append(token_weights(tokens, factor.view, events.keys, ratios))
        if terms.absent is not None:
            weights[ABSENT] += scale * float(terms.absent[best, 0] - terms.absent[rival, 0])
    if not (tokens and shares):
        return weights, []
    written = as_strings(row.frame[row.origin.find(column.name)])[0]
    return weights, by_word(written, tokens, np.sum(shares, axis=0))
