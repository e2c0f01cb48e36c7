"""The seam between decoding and deciding: each doubtful place in a text, with its readings.

A rescorer is any function that adjusts the readings' scores in the light of what it knows.
"""

from dataclasses import dataclass
from math import exp, log1p
from operator import add
from typing import NamedTuple


class Trait:
    """What a model's sources say of a spelling. Each is a bit; a plain int is quick to test."""

    AMERICAN = 1
    BRITISH = 2
    TERM = 4  # of some field, in lower case
    NAME = 8  # of a person, a place or a brand
    LISTED = 16  # as a misspelling
    KNOWN = 32
    SEEN = 64  # in any source at all
    PLAIN_TYPO = 128  # as typed here, it is a typo beyond doubt
    MIX_UP = 256  # writers are known to confuse it with the word as typed
    APOSTROPHE = 512  # it is the word as typed, with one
    INFLECTED = 1024  # it is a known word or a term with a regular ending


class Error:
    """How one known word comes to be typed for another."""

    SLIP = 1  # of the finger
    HOMOPHONE = 2
    MIX_UP = 3  # that usage guides warn of
    APOSTROPHE = 4
    NUMBER = 5  # or agreement: "file" and "files", "is" and "are"
    TENSE = 6
    DERIVATION = 7  # "easy" and "easily"
    EXTRA = 8  # no word was meant


class Census(NamedTuple):
    """What a stretch of text shows of how it was written. The kernel counts it."""

    words: float = 0
    known: float = 0
    typos: float = 0  # those beyond doubt
    unknown: float = 0  # other words in lower case; a name is no surprise
    codes: float = 0  # numbers, paths and names in code
    capitals: float = 0  # words that have one
    lapses: float = 0  # words that need a capital and lack it
    rarity: float = 0  # the sum of the known words' prior costs
    fluency: float = 0  # the sum of their log lifts in context
    informality: float = 0  # the sum of their log odds of being from everyday text
    american: float = 0  # words that only one dialect spells so
    british: float = 0
    foreign: float = 0  # the expected number of words in other languages
    suspects: float = 0  # unknown words that are more likely wrong than right
    quoted: float = 0  # words in quotation marks
    quoted_suspects: float = 0

    def plus(self, other: "Census") -> "Census":
        return Census._make(map(add, self, other))


@dataclass(slots=True)
class Reading:
    """A word that may have been meant. The scores are logarithms, and add up to its weight."""

    word: str
    prior: float  # P(word)
    likelihood: float  # P(typed | word)
    context: float  # P(its neighbours | word) / P(its neighbours)
    traits: int = 0
    capitals: float = 0  # the share of its uses that have one
    twin: str = ""  # its spelling in the other dialect, if that differs
    stakes: float = 1  # writing it over a right word costs this power of the usual cost
    document: float = 0  # P(word | the document's evidence) / P(word)
    # The decoder has trigrams and may have a network. One gave `context`, and this is the other's.
    other_context: float = 0
    error: int = 0  # its kind, if the network proposed it

    def score(self) -> float:
        return self.prior + self.likelihood + self.context + self.document


@dataclass(slots=True)
class Place:
    """A span of text that may be wrong. The first reading is the word as typed."""

    start: int
    end: int
    readings: list[Reading]
    before: str = ""  # the nearest characters on its line
    after: str = ""
    passage: Census = Census()  # of its line, or of some sentences of a long one  # noqa: RUF009
    foreign: float = 0  # the odds that it is in another language
    respaced: float = 0  # the odds that a space beside it is wrong, and not its letters
    contest: float = 0  # the odds that a word near it is wrong instead, against its own
    is_quoted: bool = False

    @property
    def is_pair(self) -> bool:
        """Whether it is two words. The only other reading then has them spaced anew."""
        return " " in self.readings[0].word

    def merge(self) -> None:
        """Make one reading of the corrections that have come to be written alike."""
        merged: dict[str, Reading] = {}
        for reading in sorted(self.readings[1:], key=Reading.score, reverse=True):
            if (first := merged.setdefault(reading.word, reading)) is not reading:
                first.prior += log1p(exp(reading.score() - first.score()))
        self.readings[1:] = merged.values()

    def posteriors(self) -> list[float]:
        """Bayes' rule over the readings.

        >>> from math import log
        >>> typed, meant = Reading("teh", log(1e-6), 0, 0), Reading("the", log(0.03), log(1e-4), 0)
        >>> [round(share, 2) for share in Place(0, 3, [typed, meant]).posteriors()]
        [0.25, 0.75]
        """
        scores = [reading.score() for reading in self.readings]
        best = max(scores)
        weights = [exp(score - best) for score in scores]
        evidence = sum(weights)
        return [weight / evidence for weight in weights]


class Lattice(NamedTuple):
    """A text's doubtful places in order, and the census of all its words."""

    places: list[Place]
    census: Census


Decoded = tuple[dict[int, list[Place]], Census]
