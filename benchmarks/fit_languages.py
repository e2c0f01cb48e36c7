"""Fits the weights of models from Hunspell dictionaries: python benchmarks/fit_languages.py DATA

One set serves every language. It is a conditional logit over each place's readings, fitted on half
of the typos and half of the clean sentences, and printed for spelling/weights.py.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from language_sets import clean_sentences, is_fitted, misspaced, planted, typo_sets

from likelier import Corrector
from likelier.spelling.engines.hunspell.engine import HunspellEngine
from likelier.spelling.model.weights import MeantWeights, SlipWeights, TypedWeights

GROUPS = TypedWeights, MeantWeights, SlipWeights
TYPO_RATE = 0.02  # the planted typos weigh as if there were this many for each clean word
MISSED = 0.06  # edited sentences have typos too, at this share of that rate
RUN_ONS = 0.05  # missing spaces for each typo; the lists leave them out
# Nats for the word as typed: 0.7 in lower case, where a dictionary's gaps look most like typos,
# 0.3 at the start of a sentence, and none for a capital elsewhere.
CAUTION = {"base": 0.7, "opening": -0.4, "capital": -0.7}
RIDGE, ROUNDS = 0.5, 30


class Example(NamedTuple):
    features: list[list[float]]  # a row for each reading; the first is the word as typed
    right: int
    weight: float
    doubt: float  # the share of each other reading's probability that counts as right too


def examples(speller: HunspellEngine, typed: str, meant: str, weight: float) -> Iterator[Example]:
    """The place where two lines differ, or every place if they do not."""
    fold = speller.language.folded
    for place in speller.decoder.decode((typed,))[0].get(0, []):
        word = fold(meant[place.start : len(meant) - len(typed) + place.end])
        is_planted = typed[: place.start] == meant[: place.start] and meant.endswith(
            typed[place.end :]
        )
        own = place.readings[0].word
        if not is_planted or " " in own or speller.is_accepted_in(place.before, own, place.after):
            continue
        as_typed, proposals = speller.features(own, speller.case_at(place))
        words = [fold(own), *(proposal.word for proposal in proposals)]
        if proposals and word in words:
            rows = [[0] * len(as_typed) + [*p.meant, *p.slip] for p in proposals]
            first = [*as_typed] + [0] * (len(rows[0]) - len(as_typed))
            yield Example([first, *rows], words.index(word), weight, (typed == meant) * MISSED)


def gather(data: Path, load=Corrector.load) -> Iterator[Example]:
    sets = typo_sets(data)
    for language in dict.fromkeys(name.partition("-")[0] for name in sets):
        speller = load(language)._engine
        clean = list(filter(is_fitted, clean_sentences(data, language)))
        for sentence in clean:
            yield from examples(speller, sentence, sentence, 1)
        pairs = [p for name in sets if name.startswith(language) for p in sets[name]]
        pairs = [(typed, meant) for typed, meant in pairs if is_fitted(meant)]
        weight = TYPO_RATE * len(" ".join(clean).split()) / len(pairs)
        # Lists keep the capital that opened a sentence, so such a typo is planted there too.
        for lines in dict.fromkeys(
            [*planted(pairs, clean), *planted(pairs, clean, speller.accepts)]
        ):
            yield from examples(speller, *lines, weight)
        joined = misspaced(clean, "missing")
        for lines in joined:
            yield from examples(speller, *lines, RUN_ONS * weight * len(pairs) / len(joined))


def fit(found: list[Example]) -> np.ndarray:
    """Newton's method, with short steps at first."""
    x = np.array([row for example in found for row in example.features], float)
    sizes = [len(example.features) for example in found]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(found)), sizes)
    right, weights = starts + [e.right for e in found], np.array([e.weight for e in found])
    labels = np.array([e.doubt for e in found])[owner]
    labels[right] = 1
    ridge, w = np.r_[1e-6, [RIDGE] * (x.shape[1] - 1)], np.zeros(x.shape[1])
    for step in range(ROUNDS):
        scores = x @ w
        shares = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-300
        shares /= np.add.reduceat(shares, starts)[owner]
        means = np.add.reduceat(shares[:, None] * x, starts)
        centred = x - means[owner]
        curvature = (centred * (shares * weights[owner])[:, None]).T @ centred + np.diag(ridge)
        truth = shares * labels
        truth /= np.add.reduceat(truth, starts)[owner]
        slope = ((truth - shares) * weights[owner]) @ x - ridge * w
        w += np.linalg.solve(curvature, slope) * min(1, 0.2 + step / 10)
    w[[*map(TypedWeights._fields.index, CAUTION)]] += [*CAUTION.values()]
    return w


def grouped(values: np.ndarray) -> list[tuple[float, ...]]:
    rounded = iter(values.round(2).tolist())
    return [group(*(next(rounded) for _ in group._fields)) for group in GROUPS]


if __name__ == "__main__":
    print(*grouped(fit(list(gather(Path(sys.argv[1]))))), sep="\n")
