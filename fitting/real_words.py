"""The weights of a real word in a search, on made-up searches of Debian's package titles."""

import random
from collections.abc import Iterator
from pathlib import Path

from catalogue import distinct
from queries import CASES, lookalike, query, slipped

from fitting.logit import Choice, fit_logit
from fitting.planting import translations
from fitting.searches import ELSEWHERE, PRECISION, STOCKED
from fitting.stages import keys
from likelier import Corrector
from likelier.spelling.model.weights import CatalogueWeights

SIZES = 10, 10, 10, 30, 30, 100, 300, 3000, 30_000  # of collections
MISTAKEN = 0.01  # the share of searches with a real word in another's place
CLEAN_TIMES = 10  # right searches for each of those


def fit(data: Path) -> dict[str, float]:
    titles = distinct([title for title, _ in translations()], random.Random(1))
    fitted = fit_logit(choices(titles), PRECISION)
    return dict(zip(keys("english.catalogue", CatalogueWeights._fields), fitted, strict=True))


def choices(titles: list[str]) -> Iterator[Choice]:
    en, rng, blank = Corrector.load(), random.Random(0), [0] * len(CatalogueWeights._fields)
    for size in SIZES:
        collection = rng.sample(titles, size)
        catalogue = en.adapt(collection)._engine
        pool = rng.choices(collection, k=STOCKED) + rng.sample(titles, int(STOCKED * ELSEWHERE))
        clean = [" ".join(query(title, rng)) for title in rng.choices(pool, k=CLEAN_TIMES * CASES)]
        mistaken = slipped(pool, lambda word: lookalike(word, en, rng), rng)
        for pairs, weight in (
            (mistaken, CASES / len(mistaken)),
            (zip(clean, clean, strict=True), (1 / MISTAKEN - 1) / CLEAN_TIMES),
        ):
            for typed, meant in pairs:
                for word, rivals in catalogue.doubts(typed):
                    right = [
                        typed[: word.start()] + m + typed[word.end() :] == meant for m in rivals
                    ]
                    features = [blank, *rivals.values()]
                    yield Choice(features, [0] * len(features), [not any(right), *right], weight)
