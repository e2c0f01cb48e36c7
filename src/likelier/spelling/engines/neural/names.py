"""Tells people's names in Chinese text. They may have any characters, so none can be corrected.

There is no list. The network says which characters are surnames. One begins a name if other
surnames could replace it, or a pronoun could replace the whole name.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from heapq import nlargest
from itertools import islice
from math import exp
from typing import TYPE_CHECKING, NamedTuple

from likelier.spelling.engines.neural.characters import characters
from likelier.spelling.engines.neural.rows import Question, blank
from likelier.spelling.lattice import Place, Reading
from likelier.spelling.model.weights import SETS

if TYPE_CHECKING:
    from likelier.spelling.engines.neural.network import Network

PROMPTS = "这位先生姓_。", "记者_建华报道。", "這位小姐姓_。"  # a surname fills each blank
PRONOUNS = "他她我你"
SURNAMES, SUBSTITUTES = 400, 30  # the commonest
LENGTHS = 2, 3
REACH = 7  # characters


class NameWeights(NamedTuple):
    """The odds of a name, from the probability that a substitute fits instead."""

    usual_surname: float  # a share; a rarer surname is more often some other word
    even_odds: float  # the odds are the square of that probability over this
    pronoun: float  # a pronoun also stands for much else, so it counts for only this much


WEIGHTS = NameWeights(**SETS["chinese"]["names"])
LEAST_WEIGHT = WEIGHTS.even_odds / 2  # a lighter probe could give odds of a quarter at most


def odds_of_names(network: "Network", doubts: Sequence[tuple[str, Place]]) -> list[float]:
    """For a place in each line, the odds that it is part of a name."""
    probes = [[p for p in _probes(network, *doubt) if p[0] > LEAST_WEIGHT] for doubt in doubts]
    answers = iter(network.ask([question for row in probes for _, question in row]))
    odds = []
    for row in probes:
        fits = (sum(map(exp, answer[0])) for answer in islice(answers, len(row)))
        shares = [weight * fit for (weight, _), fit in zip(row, fits, strict=True)]
        odds.append((max(shares, default=0) / WEIGHTS.even_odds) ** 2)
    return odds


def may_be_name(network: "Network", word: str) -> bool:
    """Whether it is a usual surname and two more characters."""
    return len(word) == max(LENGTHS) and _surnames(network).get(word[0], 0) > WEIGHTS.usual_surname


def _probes(network: "Network", text: str, place: Place) -> Iterator[tuple[float, Question]]:
    """For each name that could hold the place, questions about it with their weights."""
    surnames, meant = _surnames(network), max(place.readings[1:], key=Reading.score).word
    for start in range(max(place.end - max(LENGTHS), 0), place.end):
        if text[start] not in surnames or not _are_chinese(text[start : place.end]):
            continue
        weight = min(surnames[text[start]] / WEIGHTS.usual_surname, 1)
        others = [
            name for name in islice(surnames, SUBSTITUTES) if name not in (text[start], meant)
        ]
        yield weight, blank(network, text, start, start + 1, others, REACH)
        for end in (start + length for length in LENGTHS):
            if place.end <= end <= len(text) and _are_chinese(text[start:end]):
                yield weight * WEIGHTS.pronoun, blank(network, text, start, end, PRONOUNS, REACH)


@cache
def _surnames(network: "Network") -> dict[str, float]:
    """Their shares, commonest first."""
    known = [character for character in characters() if network.token(character) is not None]
    blanks = [blank(network, text, at := text.index("_"), at + 1, known, REACH) for text in PROMPTS]
    columns = zip(*(answer[0] for answer in network.ask(blanks)), strict=True)
    shares = (sum(map(exp, column)) / len(PROMPTS) for column in columns)
    return dict(nlargest(SURNAMES, zip(known, shares, strict=True), key=lambda pair: pair[1]))


def _are_chinese(text: str) -> bool:
    return all(character in characters() for character in text)
