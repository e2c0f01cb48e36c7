"""Print the table of search queries in docs/did-you-mean.md: `fix`, before and after `adapt`.

The titles and the typos are those of catalogue.py. The corrector adapts to nine tenths of the
titles, and the rest give right queries with words that it has not met.
"""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

from catalogue import debian, distinct
from did_you_mean import edit, misspellings

from likelier import Corrector

CASES = 2000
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


def lookalike(word: str, en: Corrector, rng: random.Random) -> str:
    """A real word that a slip makes of this one, if a few tries give any."""
    for _ in range(5):
        at = rng.randrange(1, len(word))
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        vowel = rng.choice("aeiouy") if letter in "aeiouy" else letter
        slips = 2 * letter + tail, tail, vowel + tail, tail[:1] + letter + tail[1:]
        typed = rng.choice([*(head + rest for rest in slips), edit(word, rng)])
        if typed != word and len(typed) > 3 and typed in en:
            return typed
    return word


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
        "A slip that makes a real word": slipped(titles, lambda w: lookalike(w, en, rng), rng),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--titles", type=Path, help="a file with one title a line")
    path = parser.parse_args().titles
    every = distinct(path.read_text("utf-8").splitlines() if path else debian(), random.Random(1))
    titles, unseen = every[len(every) // 10 :], every[: len(every) // 10]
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
