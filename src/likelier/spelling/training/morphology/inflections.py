"""Predicts the forms of words that a corpus happens to lack, so that they are left alone.

If many stems take both -ого and -ому, a word that ends in one probably has a form with the other.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from heapq import nlargest
from itertools import permutations

from likelier.spelling.kernel.lexicon import LONGEST_WORD

SHORTEST_STEM, LONGEST_ENDING = 3, 4
TRAINING_WORDS = 100_000  # the commonest words; the forms of rarer ones seldom turn up
LARGEST_FAMILY = 60  # a beginning with more endings than this is a prefix, not a stem
FEWEST_STEMS = 5  # that must share two endings
LEAST_RATE = 0.1  # of the stems with one ending, those that also have the other
MOST_FORMS = 300_000


def predict_forms(known: Mapping[str, float]) -> dict[str, float]:
    """Unseen forms of the known words, each with a probability below that of the rarest."""
    rates = {form: rate for form, rate in form_rates(known).items() if form not in known}
    rarest = min(known.values(), default=0)
    return {form: rarest * rates[form] for form in nlargest(MOST_FORMS, rates, rates.__getitem__)}


def form_rates(
    shares: Mapping[str, float], stems: Container[str] | None = None
) -> dict[str, float]:
    """For each other form of the commonest words, or of those in `stems`, P(it is a word too)."""
    words = nlargest(TRAINING_WORDS, shares, key=shares.__getitem__)
    rules = _ending_rules(words)
    rates: dict[str, float] = {}
    for word in words:
        for stem, ending in _cuts(word) if stems is None or word in stems else ():
            for other, rate in rules.get(ending, ()):
                if rate > rates.get(form := stem + other, 0) and len(form) <= LONGEST_WORD:
                    rates[form] = rate
    return rates


def _ending_rules(words: list[str]) -> dict[str, list[tuple[str, float]]]:
    """For each ending, the others that its stems take, each with the share of stems that do."""
    families: defaultdict[str, list[str]] = defaultdict(list)
    for word in words:
        for stem, ending in _cuts(word):
            families[stem].append(ending)
    alone = Counter(ending for endings in families.values() for ending in endings)
    together: Counter[tuple[str, str]] = Counter()
    for endings in families.values():
        if 1 < len(endings) <= LARGEST_FAMILY:
            together.update(permutations([e for e in endings if alone[e] >= FEWEST_STEMS], 2))
    rules = defaultdict(list)
    for (ending, other), stems in together.items():
        if stems >= max(FEWEST_STEMS, LEAST_RATE * alone[ending]):
            rules[ending].append((other, stems / alone[ending]))
    return rules


def yo_variants(words: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Russian words, each with a spelling that may be just as right: the dots of ё are optional."""
    for word in words:
        if "ё" in word:
            yield word, word.replace("ё", "е")
        elif "е" in word:
            yield from (
                (word, f"{word[:i]}ё{word[i + 1 :]}") for i, c in enumerate(word) if c == "е"
            )


def _cuts(word: str) -> list[tuple[str, str]]:
    first = max(SHORTEST_STEM, len(word) - LONGEST_ENDING)
    return [(word[:cut], word[cut:]) for cut in range(first, len(word) + 1)]
