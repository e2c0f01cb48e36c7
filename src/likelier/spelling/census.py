"""The counts by which a text shows its style."""

from operator import add
from typing import NamedTuple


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
