"""The words that tell most for each class, from a model's counts alone."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from likelier.classify.columns.tokens import HASH_BITS, NGRAMS, Tokens, ngrams
from likelier.classify.model.classifier import Classifier
from likelier.classify.report.explanation import Evidence
from likelier.classify.report.words import HAN
from likelier.classify.stats.tally import Tally
from likelier.runtime.arrays import Floats

MAX_CELLS = 5_000_000  # classes × the commonest words, which are compared
MAX_CHARACTERS, MAX_NGRAMS = 1_200, 10_000  # the commonest, from which Chinese words are built
LONGEST_CHINESE_WORD = 4
MIN_SUPPORT = 0.8  # of a hash's count, which an n-gram's parts must account for


def telling_words(model: Classifier, labels: Sequence[Any], top: int) -> dict[Any, list[Evidence]]:
    """Each class's words, by ln P(word | class) / P(word | other classes), the largest first.

    A Beta prior, centred on the class's share of all words, shrinks the ratio of a rare word.
    """
    found: dict[Any, list[Evidence]] = {}
    strength = max(model.counts.rows**0.5 / 2, 1) * model.settings.unit
    for column in model.settings.used:
        if column.group != "text" or not any(factor.weight for factor in column.factors):
            continue
        words, counts = _word_counts(model, column.name)
        sizes, totals = counts.sum(axis=1), counts.sum(axis=0)
        for label, own, size in zip(labels, counts, sizes, strict=True):
            items = found.setdefault(label, [])
            if 0 < size < sizes.sum():
                share = size / sizes.sum()
                weights = np.log(own / share + strength)
                weights -= np.log((totals - own) / (1 - share) + strength)
                best = np.argsort(-weights, kind="stable")[:top].tolist()
                items += [Evidence(column.name, words[at], float(weights[at])) for at in best]
    return {
        label: sorted((e for e in items if e.weight > 1e-9), key=lambda e: -e.weight)[:top]
        for label, items in found.items()
    }


def _word_counts(model: Classifier, name: str) -> tuple[list[str], Floats]:
    """A column's commonest words, without punctuation, and their counts, classes by words."""
    tallies, n_classes = model.counts.tallies, len(model.counts.classes)
    tally = tallies[name, "words"]
    assert tally.words is not None
    sizes = tally.rows(len(tally.words), 1) * ~tally.words.str.contains(r"^\p{P}$").to_numpy()
    keys = np.argsort(-sizes, kind="stable")[: min(MAX_CELLS // n_classes, np.count_nonzero(sizes))]
    words, counts = tally.words.gather(keys), tally.dense(keys, n_classes)
    han = np.flatnonzero(words.str.contains(f"^{HAN}$").to_numpy())[:MAX_CHARACTERS]
    longer = {n: tallies[name, view] for view, n in NGRAMS.items() if (name, view) in tallies}
    if not (len(han) and longer):
        return words.to_list(), counts
    by_word = dict(zip(words, counts.T, strict=True))
    by_word |= dict(_chinese_words(words.gather(han), counts[:, han], longer))
    # A use of 难吃 is no use of the word 难.
    for word in sorted(by_word.keys() - set(words), key=lambda word: (-len(word), word)):
        parts = {word[a:b] for b in range(len(word) + 1) for a in range(b)} - {word}
        for part in parts & by_word.keys():
            by_word[part] = np.maximum(by_word[part] - by_word[word], 0)
    return [*by_word], np.array([*by_word.values()]).T


def _chinese_words(
    grams: pl.Series, counts: Floats, tallies: dict[int, Tally]
) -> Iterator[tuple[str, Floats]]:
    """The dictionary's words among the texts' n-grams, which the model keeps only as hashes.

    As in the Apriori algorithm, an n-gram is two common shorter ones that overlap, and is no more
    common than either.
    """
    import rjieba

    characters = Tokens(grams, plain=False)
    spelt = characters.keys[:, None]
    for length in range(2, LONGEST_CHINESE_WORD + 1):
        heads = pl.DataFrame({"overlap": grams.str.slice(1)}).with_row_index("head")
        tails = pl.DataFrame({"overlap": grams.str.head(-1)}).with_row_index("tail")
        joined = heads.join(tails, on="overlap", maintain_order="left_right")
        head, tail = joined["head"].to_numpy(), joined["tail"].to_numpy()
        spelt = np.hstack([spelt[head], spelt[tail, -1:]])
        found, count = ngrams(np.full(len(spelt), length), spelt.ravel(), characters.hashes, length)
        keys = found[1, 1:count:3]  # the others begin or end a text
        sizes = counts.sum(axis=0)
        most = np.minimum(sizes[head], sizes[tail])
        seen = tallies[length].rows(2**HASH_BITS, 1)[keys] if length in tallies else most
        at = np.flatnonzero((seen > 0) & (most >= MIN_SUPPORT * seen))
        at = at[np.argsort(-seen[at], kind="stable")[: min(MAX_NGRAMS, MAX_CELLS // len(counts))]]
        counts = np.minimum(counts[:, head[at]], counts[:, tail[at]])
        if length in tallies:
            counts = np.minimum(counts, tallies[length].dense(keys[at], len(counts)))
        kept = counts.sum(axis=0) >= MIN_SUPPORT * seen[at]
        at, counts = at[kept], counts[:, kept]
        grams, spelt = grams.gather(head[at]) + grams.gather(tail[at]).str.tail(1), spelt[at]
        yield from (each for each in zip(grams, counts.T, strict=True) if rjieba.has_word(each[0]))
