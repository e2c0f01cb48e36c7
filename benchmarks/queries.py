"""Print the table of search queries in docs/did-you-mean.md: `fix`, before and after `adapt`.

The titles and the typos are those of catalogue.py. The corrector adapts to nine tenths of the
titles, and the rest give right queries with words that it has not met.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from catalogue import debian, distinct
from did_you_mean import edit, misspellings
from scipy.optimize import minimize
from scipy.special import log_softmax

from likelier import Corrector
from likelier.spelling.lattice import Place
from likelier.spelling.model import bundled
from likelier.spelling.rescoring import searches, weigh

CASES = 2000
SLIPPED, ELSEWHERE = 0.05, 0.25  # shares of searches: with a slip, and for what is not in stock
Pair = tuple[str, str]  # as typed, and as meant


def query(title: str, rng: random.Random) -> list[str]:
    """One to four words in a row, in lower case."""
    words = title.lower().split()
    size = min(rng.randint(1, 4), len(words))
    start = rng.randint(0, len(words) - size)
    return words[start : start + size]


def slipped(titles: list[str], spoil: Callable[[str], str], rng: random.Random) -> list[Pair]:
    """Queries in which one word of four letters or more is spoiled."""
    pairs = []
    for title in rng.choices(titles, k=20 * CASES):
        words = query(title, rng)
        at = rng.randrange(len(words))
        if len(word := words[at]) > 3 and word.isalpha():
            typed = [*words[:at], spoil(word), *words[at + 1 :]]
            pairs += [(" ".join(typed), " ".join(words))] * (typed != words)
    return pairs[:CASES]


def kinds(en: Corrector, titles: list[str], unseen: list[str], seed: int) -> dict[str, list[Pair]]:
    rng, typos = random.Random(seed), misspellings(half=1)

    def clean(pool: list[str]) -> list[Pair]:
        queries = (" ".join(query(title, rng)) for title in rng.choices(pool, k=5 * CASES))
        return [(typed, typed) for typed in queries]

    def edited(known: bool) -> list[Pair]:
        return slipped(titles, lambda word: edit(word, rng) if (word in en) == known else word, rng)

    return {
        "A real typo": slipped(titles, lambda word: rng.choice(typos.get(word, [word])), rng),
        "A slip in an English word": edited(known=True),
        "A slip in a word that the model lacks": edited(known=False),
        "No slip": clean(titles),
        "No slip, from titles that it has not seen": clean(unseen),
    }


def examples(titles: list[str]) -> Iterator[tuple[Place, dict[int, searches.Factors], int, float]]:
    """Places in searches, each with its matches, its right reading, and a weight."""
    en, rng, typos = Corrector.load(), random.Random(0), misspellings(half=0)
    for size in 30, 300, 3000, 30_000:
        known = rng.sample(titles, size)
        adapted = en.adapt(known)
        evidence = adapted._evidence
        pool = rng.choices(known, k=5000) + rng.sample(titles, int(5000 * ELSEWHERE))
        clean = [" ".join(query(title, rng)) for title in rng.choices(pool, k=20 * CASES)]
        for pairs, weight in (
            (slipped(pool, lambda word: edit(word, rng), rng), 0.75),
            (slipped(pool, lambda word: rng.choice(typos.get(word, [word])), rng), 0.25),
            (zip(clean, clean, strict=True), (1 / SLIPPED - 1) / 20),
        ):
            for typed, meant in pairs:
                for place in adapted.lattice(typed).places:
                    if found := searches.matches(place, evidence.vocabulary):
                        weigh(place, evidence, bundled().weights)
                        head, tail = typed[: place.start], typed[place.end :]
                        texts = [head + reading.word + tail for reading in place.readings]
                        yield place, found, texts.index(meant) if meant in texts else 0, weight


def fit(titles: list[str]) -> searches.Factors:
    """The weights of rescoring/searches.py, by maximum likelihood."""
    places, matches, right, weights = zip(*examples(titles), strict=True)
    offsets = np.full((len(places), max(len(place.readings) for place in places)), -np.inf)
    factors = np.zeros((*offsets.shape, len(searches.WEIGHTS)))
    for row, (place, found) in enumerate(zip(places, matches, strict=True)):
        for i, reading in enumerate(place.readings):
            offsets[row, i] = 0 if i in found else reading.score() - place.readings[0].score()
            factors[row, i] = found.get(i, 0)

    def loss(theta: np.ndarray) -> float:
        shares = log_softmax(factors @ theta + offsets, axis=1)
        return theta @ theta / 20 - shares[range(len(places)), right] @ weights

    return searches.Factors(*minimize(loss, searches.WEIGHTS).x.round(2).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--titles", type=Path, help="a file with one title a line")
    parser.add_argument("--fit", action="store_true", help="print new weights instead")
    args = parser.parse_args()
    path = args.titles
    every = distinct(path.read_text("utf-8").splitlines() if path else debian(), random.Random(1))
    titles, unseen = every[len(every) // 10 :], every[: len(every) // 10]
    if args.fit:
        print(fit(titles))
        return
    en = Corrector.load()
    correctors = en, en.adapt(titles), Corrector.load(confidence=0.5).adapt(titles)
    print("| Query comes out right | Cases | `en` | Adapted | And confidence 0.5 |")
    print("|---|--:|--:|--:|--:|")
    for kind, pairs in kinds(en, titles, unseen, seed=1).items():
        typed, meant = zip(*pairs, strict=True)
        right = (sum(map(str.__eq__, c.fix_many(typed), meant)) for c in correctors)
        print(f"| {kind} | {len(pairs):,} |", *(f"{n / len(pairs):.1%} |" for n in right))


if __name__ == "__main__":
    main()
