"""For each common word, the words that people type it for: "then" for "than", "its" for "it's"."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from likelier.spelling.model import Model
from likelier.spelling.training.arrays import Floats, Pair
from likelier.spelling.training.context.ngrams import BITS, LAST_WORD, Level, NgramModel

COMMONEST_WORDS = 20_000  # a rarer word has too little context to overturn another
MOST_RIVALS = 7
MAX_SLIP_COST = 7.5  # the costliest slip that counts, in nats
# A rival's cost byte, in tenths of a nat: one of these, or a slip's own cost plus SLIP.
NO_APOSTROPHE, MIX_UP, HOMOPHONE, SLIP = 0, 10, 20, 10
MOST_CONFUSIONS = 2
CONFUSION_RATE = 0.06  # transcripts have "then" for one in thirty of "better than"


def confusions(
    words: Sequence[str],
    pronunciations: Mapping[str, Sequence[str]],
    mix_ups: Mapping[str, Collection[str]],
    variants: Collection[str],
) -> list[dict[int, int]]:
    """For each word, those that sound alike, are mixed up with it or differ by an apostrophe."""
    number = {word: i for i, word in enumerate(words)}
    alike: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    marked: defaultdict[str, list[int]] = defaultdict(list)
    for i, word in enumerate(words):
        if i < COMMONEST_WORDS:
            alike[_sound(word, pronunciations)].append(i)
        if i < COMMONEST_WORDS or "'" in word:
            marked[word.replace("'", "")].append(i)
    rows = []
    for i, word in enumerate(words):
        sounds = () if word in variants else alike.get(_sound(word, pronunciations), ())
        spellings = marked.get(word.replace("'", ""), ())
        row = dict.fromkeys(sounds, HOMOPHONE)
        row |= dict.fromkeys(spellings, HOMOPHONE if "'" in word else NO_APOSTROPHE)
        row |= {number[rival]: MIX_UP for rival in mix_ups.get(word, ()) if rival in number}
        rows.append({rival: cost for rival, cost in row.items() if rival != i})
    return rows


def find_rivals(
    model: Model,
    words: Sequence[str],
    confused: list[dict[int, int]],
    variants: Collection[str],
    synonyms: Collection[Pair],
) -> list[list[int]]:
    """The entries for each of the known `words`: its confusions and the likeliest slips."""
    search = model.search("learned", weights=model.weights.changed(mistaken=0, guess=0))
    priors = model.arrays["priors"]
    number = {word: i for i, word in enumerate(words[:COMMONEST_WORDS])}
    rows: list[list[int]] = [[]]
    for word, confusion in zip(words[1:], confused[1:], strict=True):
        near = (
            [] if word in variants else search.candidates(word, 3 * MOST_RIVALS, MAX_SLIP_COST + 3)
        )
        costs = {
            number[rival]: max(round(10 * cost) + SLIP, HOMOPHONE + 1)
            for rival, cost, _ in near
            if cost <= MAX_SLIP_COST and rival in number and rival != word
            if not _is_grammar(word, rival)
        } | confusion
        costs = {r: c for r, c in costs.items() if c <= MIX_UP or (word, words[r]) not in synonyms}
        ranked = sorted(costs, key=lambda rival: (costs[rival] / 10 + priors[rival] / 2, rival))
        rows.append([rival << 8 | costs[rival] for rival in ranked[:MOST_RIVALS]])
    return rows


def without_confusions(
    model: NgramModel, shares: Floats, confused: list[dict[int, int]]
) -> NgramModel:
    """The model less the n-grams that its corpus's own confusions of words explain."""
    partners = np.full((MOST_CONFUSIONS, len(confused)), -1)
    for word, row in enumerate(confused):
        for i, rival in enumerate(sorted(row)[:MOST_CONFUSIONS]):
            partners[i, word] = rival

    def explained(joint: Level, order: int) -> Any:
        found = np.zeros(len(joint.keys), bool)
        for shift in range(0, order * BITS, BITS):
            words = joint.keys >> shift & LAST_WORD
            for rivals in partners[:, words]:
                at = np.flatnonzero(rivals >= 0)
                meant = joint.at(joint.keys[at] + (rivals[at] - words[at] << shift))
                found[at] |= joint.values[at] < CONFUSION_RATE * meant
        return found

    bigrams, trigrams = model.bigrams, model.trigrams
    pairs = Level(bigrams.keys, shares[bigrams.keys >> BITS] * bigrams.values)
    triples = Level(trigrams.keys, pairs.at(trigrams.keys >> BITS) * trigrams.values)
    return model._replace(
        bigrams=bigrams.where(~explained(pairs, 2)), trigrams=trigrams.where(~explained(triples, 3))
    )


def _sound(word: str, pronunciations: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    return tuple(phone.rstrip("012") for phone in pronunciations.get(word, [word]))


def _is_grammar(word: str, rival: str) -> bool:
    """Whether two words differ only in their endings. Choosing between those is not spelling."""
    stem = max(len(word), len(rival)) - 1
    endings = word[-1] in "sd" or rival[-1] in "sd" or "'" in word + rival
    return stem > 1 and endings and word[:stem] == rival[:stem]
