"""The weights of a search of a collection, on made-up searches of Debian's package titles."""

import random
from collections.abc import Iterator
from pathlib import Path

from catalogue import distinct
from did_you_mean import edit, misspellings
from queries import CASES, query, slipped

from fitting.labels import weigh
from fitting.logit import Choice, fit_logit
from fitting.planting import translations
from fitting.stages import keys
from likelier import Corrector
from likelier.spelling.evidence import Evidence
from likelier.spelling.lattice import Place
from likelier.spelling.model.weights import SearchWeights
from likelier.spelling.rescoring import searches

SIZES = 30, 300, 3000, 30_000  # of collections
SLIPPED, ELSEWHERE = 0.05, 0.25  # shares of searches: with a slip, and for what is not in stock
LISTED = 0.25  # the share of slips that are real typos; the rest are random edits
STOCKED, CLEAN_TIMES = 5000, 20  # titles to draw searches from; right searches for each slipped one
PRECISION = 0.1


def fit(data: Path) -> dict[str, float]:
    titles = distinct([title for title, _ in translations()], random.Random(1))
    fitted = fit_logit(choices(titles), PRECISION)
    return dict(zip(keys("english.search", SearchWeights._fields), fitted, strict=True))


def choices(titles: list[str]) -> Iterator[Choice]:
    en, rng, typos = Corrector.load(), random.Random(0), misspellings(half=0)
    for size in SIZES:
        collection = rng.sample(titles, size)
        adapted = en.adapt(collection)
        pool = rng.choices(collection, k=STOCKED) + rng.sample(titles, int(STOCKED * ELSEWHERE))
        clean = [" ".join(query(title, rng)) for title in rng.choices(pool, k=CLEAN_TIMES * CASES)]
        for pairs, weight in (
            (slipped(pool, lambda word: edit(word, rng), rng), 1 - LISTED),
            (slipped(pool, lambda word: rng.choice(typos.get(word, [word])), rng), LISTED),
            (zip(clean, clean, strict=True), (1 / SLIPPED - 1) / CLEAN_TIMES),
        ):
            for typed, meant in pairs:
                for place in adapted.lattice(typed).places:
                    if choice := _choice(place, adapted._evidence, typed, meant):
                        yield choice._replace(weight=weight)


def _choice(place: Place, evidence: Evidence, typed: str, meant: str) -> Choice | None:
    """A reading that the collection lacks keeps the score that it has outside a search."""
    if not (found := searches.matches(place, evidence.vocabulary)):
        return None
    weigh(place, evidence)
    own, blank = place.readings[0].score(), [0] * len(SearchWeights._fields)
    texts = [typed[: place.start] + reading.word + typed[place.end :] for reading in place.readings]
    right = texts.index(meant) if meant in texts else 0
    return Choice(
        [found.get(i, blank) for i in range(len(texts))],
        [0 if i in found else reading.score() - own for i, reading in enumerate(place.readings)],
        [i == right for i in range(len(texts))],
    )
