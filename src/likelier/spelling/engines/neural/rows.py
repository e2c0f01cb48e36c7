"""A line as a row of tokens, in which some spans can be masked and predicted."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from likelier.prose.masks import OBJECT

Tokens = tuple[int, ...]
Answer = list[list[float]]  # to a question
Span = tuple[int, int, str]  # its start, its end, and what its neighbours are to see in it

WINDOW = 96  # tokens from the first wanted position of a pass to the last
FAR = 400  # characters beside a span, past which nothing is within its reach
_BLANKS, _OBJECTS = re.compile(r"\s+"), re.compile(f"{OBJECT}+")


class Question(NamedTuple):
    """A query of the network: a row of tokens, and for some positions the tokens to score."""

    row: Tokens
    wanted: Sequence[tuple[int, Sequence[int]]]


class Slot(NamedTuple):
    """A span's position in its row."""

    row: Tokens
    start: int
    end: int
    space: str  # most tokenizers make this part of the word

    def around(self, reach: int) -> tuple[Tokens, Tokens]:
        """The nearest tokens on each side."""
        before = self.row[max(self.start - reach, 0) : self.start]
        return before, self.row[self.end : self.end + reach]


def slots(spell: Callable[[str], Tokens], line: str, spans: Iterable[Span]) -> list[Slot]:
    """The slots of spans that are in order."""
    tokens: list[int] = []
    bounds, done = [], 0
    for start, end, shown in spans:
        gap = _seen(" " * (not tokens) + line[max(done, start - 2 * FAR) : start])
        tokens += spell(gap.rstrip())
        space, first = " " * gap.endswith(" "), len(tokens)
        tokens += spell(space + shown)
        bounds.append((first, len(tokens), space))
        done = end
    row = (*tokens, *spell(_seen(line[done : done + FAR]).rstrip()))
    return [Slot(row, *bound) for bound in bounds]


class Tokenizer(Protocol):
    @property
    def mask(self) -> int: ...
    @property
    def spell(self) -> Callable[[str], Tokens]: ...


def blank(
    tokenizer: Tokenizer, text: str, start: int, end: int, fills: Iterable[str], reach: int
) -> Question:
    """Which of some single tokens fills a span, given so many characters on each side."""
    before = tokenizer.spell(_seen(text[max(start - reach, 0) : start]))
    row = (*before, tokenizer.mask, *tokenizer.spell(_seen(text[end : end + reach])))
    return Question(row, [(len(before), [tokenizer.spell(fill)[0] for fill in fills])])


def windows(line: Question, reach: int) -> Iterator[Question]:
    """The stretches of a row that are within reach of its wanted positions, which are in order."""
    row, wanted = line
    first = 0
    for number, (at, _) in enumerate(wanted, 1):
        following = wanted[number][0] if number < len(wanted) else None
        if following is None or following > min(at + 2 * reach, wanted[first][0] + WINDOW):
            start = max(wanted[first][0] - reach, 0)
            inside = [(position - start, tokens) for position, tokens in wanted[first:number]]
            yield Question(row[start : at + reach + 1], inside)
            first = number


def _seen(gap: str) -> str:
    return _OBJECTS.sub("X", _BLANKS.sub(" ", gap))
