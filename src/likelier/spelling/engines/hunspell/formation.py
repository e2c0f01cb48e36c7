"""How a string that a dictionary refuses may be a word all the same.

Technical prose borrows English words and names, and gives them its own affixes and compounds:
`gecachten`, `Defaultwertes`. A dictionary also denies some of its own stems an ending that people
give them, and lists only some of the verbs that take pronouns: `configúrelo`. The affixes are those
that the model's commonest words show, each at its rate there.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterator
from functools import cached_property
from math import inf, log
from typing import NamedTuple

from likelier.spelling.kernel.distance import shared_start
from likelier.spelling.language import unmarked
from likelier.spelling.lattice import Trait
from likelier.spelling.model import Model, bundled

COMMONEST = 8000  # words, from which affixes are learned
SHORTEST_STEM, LONGEST_AFFIX = 4, 5  # letters
FEWEST_FORMS, FEWEST_USES = 3, 4  # words that make a stem one, and that make an affix one
RARE_AFFIX = 7.0  # a cost: that of one stem in a thousand
ENCLITIC_WORDS, FEWEST_HOSTS = 100_000, 25  # from which enclitics are learned, and that make one
LONGEST_ENCLITIC, MOST_ENCLITICS = 3, 2  # letters, and how many one word takes
SMALL_WORD = 9.5  # the prior cost of the rarest word that may be an enclitic
TERM = 17.0  # the prior cost of a term or a name that the English model only recognises


class Affixes(NamedTuple):
    """Their costs."""

    prefixes: dict[str, float]
    endings: dict[str, float]


class Formation:
    """Everything here is in lower case."""

    def __init__(
        self, model: Model, personal: Container[str], accepts: Callable[[str], bool]
    ) -> None:
        self._model, self._english, self._personal = model, bundled(), personal
        self._accepts = accepts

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
                least = min(least, head + min(map(self._loan, stems)) + tail)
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

    def hosts(self, word: str, enclitics: int = MOST_ENCLITICS) -> Iterator[str]:
        """Each word, give or take an accent, to which enclitics were added to make this one."""
        for host, ending in self._before_small_words(word) if enclitics else ():
            if ending in self._enclitics:
                if any(map(self._accepts, (host, *_less_one_accent(host)))):
                    yield host
                yield from self.hosts(host, enclitics - 1)

    def _before_small_words(self, word: str) -> Iterator[tuple[str, str]]:
        for cut in range(max(len(word) - LONGEST_ENCLITIC, SHORTEST_STEM), len(word) - 1):
            if word[cut:] in self._small_words:
                yield word[:cut], word[cut:]

    @cached_property
    def _small_words(self) -> set[str]:
        """Less those that open with a vowel, which as endings are mostly inflections."""
        lexicon, priors = self._model.lexicon, self._model.arrays["priors"]
        numbers = range(1, min(lexicon.known, COMMONEST))
        words = (lexicon.text(number) for number in numbers if priors[number] < SMALL_WORD)
        return {word for word in words if word[0] not in self._model.language.vowels}

    @cached_property
    def _enclitics(self) -> set[str]:
        """The small words that give an accent to the word that they join: `dime`, `dímelo`."""
        lexicon = self._model.lexicon
        words = {lexicon.text(number) for number in range(1, min(lexicon.known, ENCLITIC_WORDS))}
        uses = Counter(
            ending
            for word in words
            if not word.isascii()
            for host, ending in self._before_small_words(word)
            if host not in words and not words.isdisjoint(_less_one_accent(host))
        )
        return {ending for ending, count in uses.items() if count >= FEWEST_HOSTS}

    def _native(self, word: str) -> float:
        entry, known = self._model.lexicon.number(word), self._model.lexicon.known
        return float(self._model.arrays["priors"][entry]) if 0 < entry < known else inf

    def _loan(self, stem: str) -> float:
        """Its cost in English, unless it is commoner here: `dejustice` only lacks a space."""
        cost = self.english(stem)
        return cost if cost < self._native(stem) else inf

    def _part(self, part: str, affixes: dict[str, float]) -> float:
        """The cost of what stands beside a stem: an affix, or a word of either language."""
        cost = affixes.get(part, inf)
        if len(part) >= SHORTEST_STEM - 1:
            cost = min(cost, self._native(part))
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


def _less_one_accent(host: str) -> Iterator[str]:
    """One that keeps the stress where it was, which is never on the last two letters."""
    for at, letter in enumerate(host[:-2]):
        if (plain := unmarked(letter)) != letter:
            yield host[:at] + plain + host[at + 1 :]


def _doubles(letters: str) -> bool:
    return letters[-1] == letters[-2]
