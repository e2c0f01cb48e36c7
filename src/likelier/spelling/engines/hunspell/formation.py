"""How a string that a dictionary refuses may be a word all the same.

Technical prose borrows English words and names, and gives them its own affixes and compounds:
`gecachten`, `Defaultwertes`. A dictionary also denies some of its own stems an ending that people
give them. The affixes are those that the model's commonest words show, each at its rate there.
"""

from collections import Counter
from collections.abc import Container
from functools import cached_property
from math import inf, log
from typing import NamedTuple

from likelier.spelling.language import shared_start
from likelier.spelling.lattice import Trait
from likelier.spelling.model import Model, bundled

COMMONEST = 8000  # words, from which affixes are learned
SHORTEST_STEM, LONGEST_AFFIX = 4, 5  # letters
FEWEST_FORMS, FEWEST_USES = 3, 4  # words that make a stem one, and that make an affix one
RARE_AFFIX = 7.0  # a cost: that of one stem in a thousand
TERM = 17.0  # the prior cost of a term or a name that the English model only recognises


class Affixes(NamedTuple):
    """Their costs."""

    prefixes: dict[str, float]
    endings: dict[str, float]


class Formation:
    """Everything here is in lower case."""

    def __init__(self, model: Model, personal: Container[str]) -> None:
        self._model, self._english, self._personal = model, bundled(), personal

    def english(self, word: str) -> float:
        """The prior cost of a word, a term or a name in English."""
        model = self._english
        if (entry := model.lexicon.number(word)) <= 0:
            return inf
        if entry < model.lexicon.known:
            return min(float(model.arrays["priors"][entry]), TERM)
        traits = model.arrays["traits"][entry]
        return TERM if traits & (Trait.TERM | Trait.NAME) and not traits & Trait.LISTED else inf

    def borrowed(self, word: str) -> tuple[float, bool]:
        """The least cost of a word as an English stem and more, and whether a stem is personal."""
        prefixes, endings = self._affixes
        cuts = range(len(word) + 1)
        heads = [(i, cost) for i in cuts if (cost := self._part(word[:i], prefixes)) < inf]
        tails = [(j, cost) for j in cuts if (cost := self._part(word[j:], endings)) < inf]
        least, is_personal = inf, False
        for i, head in heads:
            for j, tail in tails:
                if not SHORTEST_STEM <= j - i < len(word):
                    continue
                stem = word[i:j]
                # An ending may take the place of a silent e, or double the letter before it.
                stems = [stem, stem + "e", stem[:-1]][: 1 + (j < len(word)) * (1 + _doubles(stem))]
                least = min(least, head + min(map(self.english, stems)) + tail)
                is_personal |= stem in self._personal and not _doubles(word[: j + 1])
        return least, is_personal

    def inflection(self, typed: str, meant: str) -> float:
        """How usual the rarer of two endings is, if two words are one stem with those. Else 0."""
        endings, same = self._affixes.endings, shared_start(typed, meant)
        cuts = range(max(same - 2, SHORTEST_STEM), same + 1)
        costs = (
            max(endings.get(typed[cut:], inf) if typed[cut:] else 2, endings.get(meant[cut:], inf))
            for cut in cuts
        )
        return max(RARE_AFFIX - min(costs, default=inf), 0)

    def _part(self, part: str, affixes: dict[str, float]) -> float:
        """The cost of what stands beside a stem: an affix, or a word of either language."""
        cost, lexicon = affixes.get(part, inf), self._model.lexicon
        if len(part) >= SHORTEST_STEM - 1 and 0 < (entry := lexicon.number(part)) < lexicon.known:
            cost = min(cost, self._model.arrays["priors"][entry])
        return min(cost, self.english(part)) if len(part) >= SHORTEST_STEM else cost

    @cached_property
    def _affixes(self) -> Affixes:
        lexicon = self._model.lexicon
        words = {lexicon.text(number) for number in range(1, min(lexicon.known, COMMONEST))}
        splits = [
            (word[:cut], word[cut:])
            for word in words
            for cut in range(max(len(word) - LONGEST_AFFIX, SHORTEST_STEM), len(word) + 1)
        ]
        forms = Counter(stem for stem, ending in splits if len(ending) < FEWEST_FORMS)
        stems = {stem for stem, count in forms.items() if count >= FEWEST_FORMS}
        endings = Counter(ending for stem, ending in splits if stem in stems)
        prefixes = Counter(
            word[:cut]
            for word in words
            for cut in range(2, min(LONGEST_AFFIX, len(word) - SHORTEST_STEM) + 1)
            if word[cut:] in words
        )
        return Affixes(_costs(prefixes, len(stems)), _costs(endings, len(stems)))


def _costs(uses: Counter[str], stems: int) -> dict[str, float]:
    costs = {affix: max(log((stems + 1) / n), 0) for affix, n in uses.items() if n >= FEWEST_USES}
    return costs | {"": 0.0}


def _doubles(letters: str) -> bool:
    return letters[-1] == letters[-2]
