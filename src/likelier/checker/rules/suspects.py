"""Which parts of a project's names may be typos. Each is judged once, wherever it stands."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from math import log, log1p
from typing import NamedTuple

from likelier.checker.rules import english
from likelier.checker.rules.weights import PART, SLIP, PartWeights, SlipWeights, weigh
from likelier.runtime.regex import lazy_regex
from likelier.spelling.kernel.distance import shared_start
from likelier.spelling.kernel.name_parts import SURE_LISTED, PartIndex, novelty, readings
from likelier.spelling.lattice import Trait

SHORTEST = 3  # letters, and then only if it is listed: nearly all of those are abbreviations
FEW_PARTS = 20  # unknown ones, which any text may have
MOST_USES = 60  # of a part that no list has; one with more is meant
OFTEN = 3  # times a part's uses, which make a word that only the project has a rival
REACH, DEAREST = 3.0, 24.0  # nats past a part's own cost, and in all, that a reading may cost
OWN_CHANNEL, OWN_PRIOR = 6.0, 13.0  # the costs of a reading that the model did not offer
HOPELESS = -3.0  # log odds that no use makes up for
BEST_SLIP = 0.5  # the most that any word adds to them
SMALL_PROJECT = 10_000  # parts; that a smaller one lacks a word says little
# A project's rate of listed typos starts from the usual one, which counts as so many words. The
# most is that of the worst projects that were fitted on.
USUAL_RATE, RATE_WORDS, MOST_RATE = 0.005, 400, 0.03
SEARCHES_KEPT = 2**16

_VOWELS = "aeiouy"
_PREFIX = lazy_regex("un|re|de|pre|non|sub|mis|dis|multi|auto|co|in")
_SUFFIX = lazy_regex("(?:e?s|e?d|ings?|[eo]rs?|able|ly|ness|i[sz]e[drs]?|i[sz]ation|ify|less|ful)$")

Offers = dict[str, tuple[float, float]]  # words, each with the cost of the slip and its own


class Slip(NamedTuple):
    """A word that a part may stand for, with the log odds of that and their features."""

    word: str
    odds: float
    features: tuple[float, ...]


class Parts(NamedTuple):
    """The different parts of one text."""

    unknown: list[str]
    known: int

    @property
    def are_english(self) -> bool:
        """Data and other languages are not, and say nothing of how a project spells."""
        return len(self.unknown) <= self.known + FEW_PARTS


def parts_of(text: str) -> Parts:
    """Those of a text that no project counts, such as a file's name."""
    return Parts(*PartIndex(english.search()).add(text))


def has_unknown_parts(text: str) -> bool:
    """Whether any part of a text could be a typo, in some project."""
    return any(len(part) >= SHORTEST for part in parts_of(text).unknown)


class ProjectParts:
    """How some texts use each part. One thread at a time may use it."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.index, self.texts = PartIndex(english.search()), dict[str, Parts]()
        self._slips, self._offers = dict[str, list[Slip]](), dict[str, Offers | None]()
        self.update(texts)

    def update(self, texts: Iterable[str]) -> None:
        """Hold these texts, each once, and no others. Only those that changed are counted."""
        wanted = dict.fromkeys(texts)
        for text in [text for text in self.texts if text not in wanted]:
            self._remove(text)
        for text in wanted:
            if text not in self.texts:
                self._add(text)

    @contextmanager
    def holding(self, text: str) -> Iterator[Parts]:
        """The parts of a text. One that is no evidence for other files counts for itself."""
        if text in self.texts:
            yield self.texts[text]
            return
        judged = self._slips
        self._add(text)
        try:
            yield self.texts[text]
        finally:
            self._remove(text)
            self._slips = judged

    def suspects(self, parts: Collection[str]) -> list[str]:
        """Those of some different unknown parts that have `slips`."""
        if new := [part for part in parts if part not in self._slips]:
            self._judge(new)
        return [part for part in parts if self._slips[part]]

    def slips(self, part: str) -> list[Slip]:
        """What one of the `suspects` may stand for."""
        return self._slips[part]

    def _add(self, text: str) -> None:
        self.texts[text] = parts = Parts(*self.index.add(text))
        if not parts.are_english:
            self.index.add(text, -1)
        self._slips = {}

    def _remove(self, text: str) -> None:
        if self.texts.pop(text).are_english:
            self.index.add(text, -1)
        self._slips = {}

    def _judge(self, parts: list[str]) -> None:
        # The search is the slow step, and the features that need it can only count against a typo.
        doubtful = {
            part: (own, odds)
            for part in parts
            if len(part) >= SHORTEST
            and (own := self._features(part))
            and (odds := weigh(PART, own)) + BEST_SLIP >= HOPELESS
        }
        if len(self._offers) > SEARCHES_KEPT:
            self._offers = {}
        self._offers |= _offers([part for part in doubtful if part not in self._offers])
        self._slips |= {part: [] for part in parts}
        for part, (own, odds) in doubtful.items():
            if (offered := self._offers[part]) is not None:
                self._slips[part] = self._weighed(part, own, odds, offered)

    def _weighed(self, part: str, own: PartWeights, base: float, offered: Offers) -> list[Slip]:
        """What a part may stand for, unless it is surely meant. So far its log odds are `base`."""
        near, times = self.index.near(part), max(self.index.use(part)[0], 1)
        rivals = [word for word, uses in near.items() if uses >= OFTEN * times - 1]
        if not (costs := dict.fromkeys(rivals, (OWN_CHANNEL, OWN_PRIOR)) | offered):
            return []
        slips = {word: self._slip(part, word, *costs[word], own, word in offered) for word in costs}
        odds = {word: weigh(SLIP, slip) for word, slip in slips.items()}
        if base + max(odds.values()) < HOPELESS:
            return []
        own = own._replace(
            compound=0 if own.listed else self._compound(part),
            derived=not own.listed and self._is_derived(part),
            kin=log(max(sum(not english.is_word(word) for word in near), 1)),
        )
        if (base := weigh(PART, own)) + max(odds.values()) < HOPELESS:
            return []
        return [Slip(word, base + odds[word], (*own, *slip)) for word, slip in slips.items()]

    def _features(self, part: str) -> PartWeights | None:
        """Those that are quick to get."""
        index = self.index
        cost, traits = novelty(english.search(), part)
        (times, files, joined), listed = index.use(part), bool(traits & Trait.LISTED)
        if not listed and (times > MOST_USES or len(part) == SHORTEST):
            return None
        others = index.slips - (listed and len(part) >= SURE_LISTED and times > 0)
        rate = (others + USUAL_RATE * RATE_WORDS) / (index.words + RATE_WORDS)
        return PartWeights(
            bias=1,
            novelty=min(cost, 40),
            letters=log(len(part)),
            short=max(5 - len(part), 0),
            listed=listed,
            listed_short=listed * max(7 - len(part), 0),
            seen=bool(traits & Trait.SEEN) and not listed,
            term=bool(traits & Trait.TERM),
            proper=bool(traits & Trait.NAME),
            foreign=not listed and english.is_foreign(part),
            times=log(max(times, 1)),
            files=log(max(files, 1)),
            joined=joined / times if times > 1 else 0,
            listed_uses=listed * log(max(times * files, 1)),
            compound=0,
            derived=0,
            kin=0,
            typo_rate=log(min(rate, MOST_RATE) / USUAL_RATE),
        )

    def _slip(
        self, part: str, word: str, channel: float, prior: float, own: PartWeights, offered: bool
    ) -> SlipWeights:
        uses, at = self.index.use(word)[0], shared_start(part, word)
        typed, meant = part[at:], word[at:]
        swap = typed[2:] == meant[2:] and typed[:2] == meant[1::-1] and len(typed) > 1
        dropped, added, replaced = typed == meant[1:], typed[1:] == meant, typed[1:] == meant[1:]
        letter, resized = meant[:1] if dropped else typed[:1], dropped or added
        doubling = resized and at > 0 and part[at - 1] == letter
        far = not (swap or resized or replaced)
        first, last = part[0] != word[0] and not swap, part[-1] != word[-1] and not swap
        clipped = word.startswith(part) and not doubling
        return SlipWeights(
            channel=channel,
            prior=prior,
            own=not offered,
            uses=log1p(uses),
            own_uses=0 if offered else log1p(uses),
            missed=0 if uses else log1p(self.index.tokens / SMALL_PROJECT),
            far=far,
            swap=swap,
            doubling=doubling,
            no_vowel=dropped and not doubling and letter in _VOWELS,
            no_consonant=dropped and not doubling and letter not in _VOWELS,
            extra=added and not doubling,
            vowels=replaced and not resized and typed[0] in _VOWELS and meant[0] in _VOWELS,
            first=first,
            last=last,
            clipped=clipped,
            prefixed=part[1:] == word,
            suffixed=part[:-1] == word and not doubling,
            inflected=resized and len(typed + meant) == 1 and letter in "sdr" and not doubling,
            listed_odd=own.listed * (far + first + last + clipped),
        )

    def _commonness(self, piece: str) -> float:
        """From 0 to about 1: by English, or by the project if that is more."""
        by_project = log1p(self.index.use(piece)[0]) / 6
        return min(max((14 - english.cost(piece)) / 6, by_project, 0), 1)

    def _compound(self, part: str) -> float:
        """A short piece turns up by chance, so it counts for less."""
        return max(
            min(self._commonness(part[:at]), self._commonness(part[at:]))
            * min(at - 1, len(part) - at - 1, 3)
            for at in range(2, len(part) - 1)
        )

    def _is_derived(self, part: str) -> bool:
        stems = [part[prefix.end() :]] if (prefix := _PREFIX.match(part)) else []
        if suffix := _SUFFIX.search(part):
            stem = part[: suffix.start()]
            stems += [stem, stem + "e"] if suffix[0][0] in _VOWELS else [stem]
        return any(len(stem) > 2 and self._commonness(stem) > 0.2 for stem in stems)


def _offers(parts: list[str]) -> dict[str, Offers | None]:
    """What the model offers for each part.

    Names drop apostrophes and spaces on purpose, so such a part has None.
    """
    found = dict[str, Offers | None].fromkeys(parts)
    for part, words in zip(parts, readings(english.search(), parts, REACH, DEAREST), strict=True):
        if not words or words[0][0].isalpha() or re.sub(r"\W", "", words[0][0]) != part:
            found[part] = {word: (cost, prior) for word, cost, prior in words if word.isalpha()}
    return found
