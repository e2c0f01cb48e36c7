"""What the letters of a pair of values say: is one a slip of the other, or a name of its own?"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from math import log, log1p
from typing import NamedTuple

from rapidfuzz.distance import OSA, Prefix

from likelier.choices.typos import SWAP, typo_cost
from likelier.choices.unify.groups import Group
from likelier.choices.unify.neighbours import MAX_EDITS

RAREST = 21.0  # the cost of a word that the language's model has never seen
COMMON = 15.0  # a known word that costs less is met in most fields
RARER, SHORT = 3.0, 5  # nats; letters, up to which a slip often spells a rare name by chance
SAMPLE, SMOOTHING = 30_000, 3  # words that the letters' trigrams are counted in; a pseudo-count
LETTERS, FRAGMENT = 27, 2  # in an alphabet, with the space; in what a slip leaves of a short word
_TICKER = re.compile(r"(?:\S*[-_./])?[A-Z]{,6}")  # a value that is a code in capitals
# Sizes, Roman numerals, initials and part numbers; and scripts in which a character is a word.
_CODE = re.compile(r"x*[sml]|[ivx]+|[ivx]*l[ivx]*|.?.?")
_EXACT = re.compile(
    r"[\d!-/:-@¢-¿\u20a0-\u2bff\U0001f000-\U0001faff\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff]"
)


class Word(NamedTuple):
    """What a model of the language knows of a word."""

    cost: float = RAREST  # -log of its frequency
    is_known: bool = False
    is_attested: bool = False  # as a name or a term, however rare
    is_name: bool = False  # or an acronym
    is_typo: bool = False  # it is listed as one


Lexicon = Callable[[str], Word]


class Features(NamedTuple):
    """Of the log odds that a value is a slip. "Its words" are those that differ."""

    base: float
    channel: float  # the cost of the slips
    two_edits: float
    first_letter: float
    ending: float  # they differ in a word's last letter, as its forms do
    whole: float  # they share no word
    shared: float  # the log of the letters in the words that they share
    short: float  # 1 / the letters in the other's words
    oddity: float  # the cost of its words' letters, by the column's trigrams
    rarity: float  # the cost of its words in the language
    attested: float
    listed: float
    used: float  # the log of the other values that have its words
    other_used: float


class Evidence:
    """`settled` are the groups that are slips of none, which show what real values look like."""

    def __init__(self, settled: Sequence[Group], lexicon: Lexicon) -> None:
        self._uses = Counter(chain.from_iterable(group.words for group in settled))
        words = list(self._uses)
        text = f"  {'  '.join(words[:: len(words) // SAMPLE + 1])} "
        self._grams = Counter(text[i : i + n] for n in range(4) for i in range(len(text) - n + 1))
        self._word, self._oddity = (
            lru_cache(1 << 16)(lexicon),
            lru_cache(1 << 16)(self._letter_cost),
        )

    def features(self, rare: Group, common: Group) -> Features | None:
        """None if the two must never be merged."""
        edits = OSA.distance(rare.letters, common.letters, score_cutoff=MAX_EDITS)
        if not 0 < edits <= MAX_EDITS or rare.verbatim != common.verbatim:
            return None
        typed, meant = _only(rare.words, common.words), _only(common.words, rare.words)
        old, new = "".join(typed), "".join(meant)
        if not (old and new) or _are_codes(typed, meant):
            return None
        words, others = list(map(self._word, typed)), list(map(self._word, meant))
        channel, shared = typo_cost(rare.letters, common.letters), len(common.letters) - len(new)
        is_swap = edits == 1 and channel <= SWAP and len(old) == len(new)
        rarity = max(word.cost for word in words)
        if all(word.is_known for word in words):
            # Shared words can show that a known word is a slip, as in "Untied States" and "Acme
            # Ld", but never that a name is.
            is_fragment = len(old) <= FRAGMENT and not any(word.is_name for word in others)
            is_plausible = any(word.is_name for word in words) or (rarity < COMMON and not is_swap)
            if not shared or (is_plausible and not is_fragment):
                return None
        elif not any(word.is_known for word in others) and _TICKER.fullmatch(common.spellings[0]):
            return None
        is_attested = all(word.is_attested for word in words)
        # Two slips seldom make a real word, or a prefix such as "un".
        if edits > 1 and (is_attested or new == old[2:] or old == new[2:]):
            return None
        # A slip that the language has seen is far rarer there than the word that it is a slip of.
        if is_attested and len(old) > SHORT and rarity < max(word.cost for word in others) + RARER:
            return None
        same = Prefix.similarity(old, new)
        return Features(
            base=1,
            channel=channel,
            two_edits=edits > 1,
            first_letter=not same,
            ending=same >= max(len(old), len(new)) - 1,
            whole=not shared,
            shared=log1p(shared),
            short=1 / len(new),
            oddity=log(sum(map(self._oddity, typed))),
            rarity=rarity - RAREST,
            attested=is_attested,
            listed=any(word.is_typo for word in words),
            used=log1p(min(self._uses[word] for word in typed)),
            other_used=log1p(min(self._uses[word] for word in meant)),
        )

    def _letter_cost(self, word: str) -> float:
        text, grams, cost = f"  {word} ", self._grams, 0.0
        for end in range(2, len(text)):
            share = 1 / LETTERS
            for start in end, end - 1, end - 2:
                share = (grams.get(text[start : end + 1], 0) + SMOOTHING * share) / (
                    grams.get(text[start:end], 0) + SMOOTHING
                )
            cost -= log(share)
        return cost


def _are_codes(typed: list[str], meant: list[str]) -> bool:
    """Whether these words differ where every character counts."""
    return bool(_EXACT.search("".join(typed + meant))) or any(
        _CODE.fullmatch(a) and _CODE.fullmatch(b) for a, b in zip(typed, meant, strict=False)
    )


def _only(words: Iterable[str], others: Iterable[str]) -> list[str]:
    """The words that are left when each of the others has taken one like it away."""
    left = list(words)
    for word in others:
        if word in left:
            left.remove(word)
    return left
