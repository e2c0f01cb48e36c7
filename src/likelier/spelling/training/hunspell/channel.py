"""The channel of a language for which nobody has listed typos.

Its dictionary gives a first guess: near keys, and letters that stand for each other. A frequency
list then shows what people really type, since a string that the dictionary refuses, beside a far
commoner word that it accepts, is most often a typo of that word.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from math import log

import numpy as np

from likelier.spelling.kernel.nearby import Nearby
from likelier.spelling.language import Language, unmarked
from likelier.spelling.model import Model
from likelier.spelling.training.arrays import Floats, Pair
from likelier.spelling.training.channel.edits import Hints, edit_rates
from likelier.spelling.training.channel.letters import Letters
from likelier.spelling.training.channel.sounds import Sounds
from likelier.spelling.training.hunspell.rules import Rules

VOWEL = 1  # as the index numbers sounds
SHORTEST_TYPO = 6  # letters; a shorter string is near some word by chance
RARER = 200.0  # a typo is at least this many times rarer than its word
MARGIN = 2.0  # nats, by which its word beats any other
MAX_COST = 30.0  # nats; the cost of any one edit and any prior is less
MOST_PAIRS = 12_000
ONE_EDIT = {"floor_two": 1e3, "floor_far": 1e3}  # two edits reach too many words by chance


def initial_hints(
    rules: Rules, language: Language, letters: Letters, words: Iterable[str]
) -> Hints:
    """What the dictionary and its words suggest of how they get misspelled."""
    own = letters.letters[: letters.classes - 2]
    rewrites = [rule.partition("/")[::2] for rule in language.rewrites]
    rows = language.folded(rules.value("KEY")).split("|")
    return Hints(
        keys=[a + b for row in rows for a, b in pairwise(row)],
        vowels=vowels(letters, words),
        # A Korean syllable is unmarked into several letters.
        marked=["".join(c for c in own if unmarked(c) == base) for base in {*map(unmarked, own)}],
        rewrites=[pair for pair in rewrites if "".join(pair).isalpha()],
    )


def vowels(letters: Letters, words: Iterable[str]) -> str:
    """Vowels and consonants tend to alternate, and there are fewer vowels.

    The two sides of a graph that is nearly bipartite have opposite signs in its last eigenvector.
    """
    k = letters.classes
    text = letters.windows(map(unmarked, words), gap=1)
    counts = np.bincount(text[:-1] * k + text[1:], minlength=k * k).reshape(k, k)[1:-1, 1:-1]
    beside = (counts + counts.T) * (1 - np.eye(k - 2))
    scale = 1 / np.sqrt(beside.sum(axis=0) + 1)
    signs = np.linalg.eigh(beside * scale * scale[:, None])[1][:, 0] * (beside.sum(axis=0) > 0)
    sides = [[letters.letters[i] for i in np.flatnonzero(side)] for side in (signs > 0, signs < 0)]
    fewer = min(sides, key=lambda side: (len(side), side))
    return "".join(letter for letter in letters.letters if unmarked(letter) in fewer)


def consonant_tables(letters: Letters, hints: Hints) -> Sounds:
    """Tables by which the search finds a word from its consonants, whatever else is wrong."""
    k = letters.classes
    sounds = np.arange(k) + VOWEL
    swapped = [a + b for a, b in hints.rewrites if len(a) == len(b) == 1]
    for group in (*hints.marked, *swapped):
        alike = sounds[letters.classify(group)]
        sounds[np.isin(sounds, alike)] = min(alike)
    sounds[letters.classify(hints.vowels)] = VOWEL
    sounds[[0, *letters.classify("'")]] = 0
    arrays = {
        "letter_sounds": np.repeat(sounds, k).astype(np.uint8),
        # No word has a pronunciation, so the rest is never read.
        "unit_sounds": np.zeros(1, np.uint8),
        "emissions": np.zeros(1, np.uint8),
        "strays": np.zeros(k * k, np.uint8),
        "extensions": np.zeros(k, np.uint16),
    }
    return Sounds(arrays, {}, {})


def observed_rates(
    draft: Model,
    letters: Letters,
    rates: Floats,
    rejected: Mapping[str, float],
    accepts: Callable[[str], bool],
) -> Floats:
    """The rates of edits, updated by the `rejected` strings that are typos of known words."""
    search = draft.search("learned", weights=draft.weights.changed(**ONE_EDIT))
    nearby, priors = Nearby(search, 0), draft.arrays["priors"]
    pairs: list[Pair] = []
    for typed, share in rejected.items():
        if len(typed) < SHORTEST_TYPO or len(near := nearby.words(typed, 2, MARGIN, MAX_COST)) != 1:
            continue
        is_rare = priors[draft.lexicon.number(near[0])] < -log(RARER * share)
        if (is_rare or unmarked(typed) == unmarked(near[0])) and not accepts(typed):
            pairs.append((typed, near[0]))
            if len(pairs) == MOST_PAIRS:
                break
    return edit_rates(letters, pairs, rates)
