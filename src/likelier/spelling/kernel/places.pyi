from dataclasses import dataclass
from typing import final

from likelier.spelling.census import Census

@final
@dataclass
class Reading:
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
    neural: float = 0  # what a masked language model adds
    features: tuple[float, ...] = ()  # of that, if one was asked

    def score(self) -> float: ...

@final
@dataclass
class Place:
    start: int
    end: int
    readings: list[Reading]
    before: str = ""  # the nearest characters on its line
    after: str = ""
    passage: Census = ...  # of its line, or of some sentences of a long one
    foreign: float = 0  # the odds that it is in another language
    respaced: float = 0  # the odds that a space beside it is wrong, and not its letters
    contest: float = 0  # the odds that a word near it is wrong instead, against its own
    is_quoted: bool = False
    is_final: bool = False  # its scores need no rescoring
    language: str = ""  # of several models, the one that is to judge it

    @property
    def is_pair(self) -> bool: ...
    def copy(self) -> Place: ...
    def merge(self) -> None: ...
    def posteriors(self) -> list[float]: ...
