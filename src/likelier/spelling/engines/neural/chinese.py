"""The lattice of Chinese text: for each doubtful span, what it may have been typed for.

A lexicon with bigrams proposes slips, and clears most of a line. Slips that explain the same
oddity make one doubt. The network is asked only about a doubt that the lexicon leaves open.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import exp, inf, log, log1p
from operator import mul
from typing import TYPE_CHECKING, NamedTuple, Self

from likelier.prose.masks import HAN
from likelier.spelling.decision import NEW_MEANING, NEW_NAME
from likelier.spelling.engines.neural.characters import (
    Likeness,
    characters,
    keys,
    script_of,
    simplified,
)
from likelier.spelling.engines.neural.fits import Fits, fits_of
from likelier.spelling.engines.neural.lexicon import lexicon
from likelier.spelling.engines.neural.names import may_be_name, odds_of_names
from likelier.spelling.engines.neural.slips import Gain, Kind, Proposer, Slip
from likelier.spelling.lattice import TINY, Census, Decoded, Place, Reading
from likelier.spelling.model import PERSONAL_PRIOR
from likelier.spelling.model.weights import SETS

if TYPE_CHECKING:
    from likelier.spelling.engines.neural.network import Network

NEIGHBOURS = 3  # characters; one error can make those this near look wrong, or hide their errors
ROUNDS = 3
SCREEN, SURE = -2.5, 5.0  # log odds by the lexicon: the network is asked between these
FINE_SCREEN = -4.0  # for the rest of a line that is dense in plain errors
SPAN_BEAM, BEAM = 1.0, 8.0  # nats behind a doubt's best slip: of another span's best, and of any
LISTED = 0.02  # the probability at which a doubt, or another span of it, enters the lattice
PLAIN_ERROR = 2.0  # log odds
SENTENCE = 60  # characters; one plain error in so many makes others as likely as they get
NO_NAME = 8.0  # log odds of an error, past which the characters make a word and not a name
USUAL_DOUBLE = 13.0  # the cost of the rarest word of one character twice that raises the stakes
NEARBY = 4  # characters on each side that a place carries
_WRAP = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")  # stands for the end of a wrapped line
_KANA = re.compile("[ぁ-ヺ]")
_RUN = re.compile(r"[\w.:/\\@%~#?=&-]+")
_PATH = re.compile(r"[a-z:.~][/\\]|[/\\@][a-z]|\.[a-z]", re.IGNORECASE | re.ASCII)

Doubt = list[Slip]  # the likeliest first


class SlipWeights(NamedTuple):
    """Those of a slip's log odds against the line as typed."""

    kind: Kind
    likeness: Likeness
    gain: Gain
    fits: Fits

    @classmethod
    def from_json(cls, group: dict[str, float]) -> Self:
        kind, likeness, gain = ([group[n] for n in part._fields] for part in (Kind, Likeness, Gain))
        fits = (group.get(f"fit_{name}", 0) for name in Fits._fields)
        return cls(Kind(*kind), Likeness(*likeness), Gain(*gain), Fits(*fits))

    def weigh(self, slip: Slip) -> Slip:
        slip.channel = _dot(self.kind, slip.kind) + _dot(self.likeness, slip.likeness)
        slip.odds = slip.channel + _dot(self.gain, slip.gain)
        return slip


SCREENING, JUDGING = (SlipWeights.from_json(SETS["chinese"][name]) for name in ("screen", "slip"))
RATE = SETS["chinese"]["rate"]  # nats for any slip, by the rest of its line


@dataclass
class Line:
    """A line with its corrections so far, and the doubts that are settled."""

    text: str
    script: str
    free: set[int]  # the offsets that may still change
    doubts: list[Doubt] = field(default_factory=list)
    screen: float = SCREEN

    def settle(self, doubts: list[Doubt]) -> set[int]:
        """Take each doubt that is the likeliest near it. Gives the offsets to read again."""
        again: set[int] = set()
        for doubt in sorted(doubts, key=lambda doubt: -doubt[0].odds):
            best = doubt[0]
            span = range(best.start, best.end)
            if not (again.isdisjoint(span) and self.free.issuperset(span)):
                continue
            self.doubts.append(doubt)
            self.free.difference_update(span)
            if best.odds < 0:
                continue
            if len(best.meant) == len(span):
                self.text = self.text[: best.start] + best.meant + self.text[best.end :]
                self.free.difference_update(range(best.first, best.last))
                again.update(range(best.start - NEIGHBOURS, best.end + NEIGHBOURS))
            else:
                self.free.difference_update(range(best.first - 1, best.last + 1))
        plain = sum(doubt[0].odds > PLAIN_ERROR for doubt in self.doubts)
        if self.screen > FINE_SCREEN and _rate(plain, len(self.text)) > 0:
            self.screen = FINE_SCREEN
            return set(self.free)
        return again & self.free


class CharacterPrior:
    """Decodes lines of Chinese. The personal `words` are never doubted, and may have been meant."""

    def __init__(self, network: "Network", words: frozenset[str]) -> None:
        self.network, self._words, self._lengths = network, words, sorted(set(map(len, words)))
        self._frames: dict[tuple[str, str], str] = {}  # the rest of a word, and what fills it
        for word in sorted(words):
            for at in range(len(word)) if len(word) > 1 else ():
                self._frames[word[:at], word[at + 1 :]] = word[at]

    def __call__(self, texts: tuple[str, ...]) -> Decoded:
        found = self._decode([_WRAP.sub("", text) for text in texts])
        return dict(enumerate(map(_unwrapped, texts, found))), Census()

    def _decode(self, texts: list[str]) -> list[list[Place]]:
        lines = [self.line(text) for text in texts]
        for line in lines if self._frames else ():
            line.settle([[slip] for slip in self._personal(line) if slip.odds > SCREEN])
        asked = [(line, set(line.free)) for line in lines if line.free]
        for _ in range(ROUNDS):
            found = [
                (line, doubts_of(slips_in(line, spots), SCREENING, line.screen))
                for line, spots in asked
            ]
            self._ask([(line.text, [*filter(is_open, doubts)]) for line, doubts in found])
            asked = [(line, spots) for line, doubts in found if (spots := line.settle(doubts))]
        places = [self._places(text, line.doubts) for text, line in zip(texts, lines, strict=True)]
        self._spare_names(texts, places)
        return places

    def line(self, text: str) -> Line:
        script, table = script_of(text), characters()
        spots = {at for at, c in enumerate(text) if c in table and script in table[c].scripts}
        return Line(text, script, spots.difference(self._kept(text)))

    def _kept(self, text: str) -> Iterator[int]:
        """The offsets in Japanese, in addresses and paths, and in personal words."""
        if _KANA.search(text):
            yield from range(len(text))
        for run in _RUN.finditer(text):
            if _PATH.search(run[0]):
                yield from range(*run.span())
        for length in self._lengths:
            for at in range(len(text) - length + 1):
                if text[at : at + length].lower() in self._words:
                    yield from range(at, at + length)

    def _personal(self, line: Line) -> Iterator[Slip]:
        """One character from a personal word. The network knows none, so it has no say."""
        text, proposer = line.text, None
        for length, at in product(self._lengths, sorted(line.free)):
            for first in range(max(at - length + 1, 0), min(at, len(text) - length) + 1):
                last = first + length
                meant = self._frames.get((text[first:at].lower(), text[at + 1 : last].lower()), "")
                if meant in characters() and keys(meant) & keys(text[at]):
                    proposer = proposer or Proposer(text, line.script, line.free)
                    slip = proposer.character(at, meant, first, last, PERSONAL_PRIOR)
                    yield SCREENING.weigh(slip)

    def _ask(self, lines: Sequence[tuple[str, list[Doubt]]]) -> None:
        asked = [(text, [g for doubt in doubts for g in by_span(doubt)]) for text, doubts in lines]
        for slip, fits in fits_of(self.network, asked).items():
            JUDGING.weigh(slip).odds += _dot(JUDGING.fits, fits)
        for doubt in (doubt for _, doubts in lines for doubt in doubts):
            doubt.sort(key=lambda slip: -slip.odds)

    def _places(self, text: str, doubts: list[Doubt]) -> list[Place]:
        """In order."""
        plain, places = sum(doubt[0].odds > PLAIN_ERROR for doubt in doubts), []
        taken = {at: doubt for doubt in doubts for at in range(doubt[0].start, doubt[0].end)}
        for doubt in doubts:
            best = doubt[0]
            shift = _rate(plain - (best.odds > PLAIN_ERROR), len(text))
            if best.kind.doubled or best.kind.missing:
                shift = RATE["doubled" if best.kind.doubled else "missing"]
            if best.odds + shift < log(LISTED):
                continue
            start, end = best.start, best.end
            for slip in (slip for slip in doubt if slip.odds - best.odds > log(LISTED)):
                span = range(min(start, slip.start), max(end, slip.end))
                if all(taken.get(at, doubt) is doubt for at in span):
                    start, end = span.start, span.stop
                    taken |= dict.fromkeys(span, doubt)
            # Only the differences between contexts count, and each is shown as a probability.
            most = max(0, *(slip.odds - slip.channel for slip in doubt))
            place = Place(start, end, [Reading(text[start:end], 0, 0, -most)])
            for slip in doubt:
                if start <= slip.start and slip.end <= end:
                    word = text[start : slip.start] + slip.meant + text[slip.end : end]
                    context = slip.odds - slip.channel - most
                    stakes = self._stakes(text, slip)
                    place.readings.append(
                        Reading(word, 0, slip.channel + shift, context, stakes=stakes)
                    )
            place.merge()
            place.before, place.after = (
                text[max(start - NEARBY, 0) : start],
                text[end : end + NEARBY],
            )
            places.append(place)
        return sorted(places, key=lambda place: place.start)

    def _stakes(self, text: str, slip: Slip) -> float:
        """The lexicon has famous people, who have near namesakes. And some words double: 好好."""
        if slip.start > slip.first and may_be_name(self.network, text[slip.first : slip.last]):
            return NEW_NAME
        cost = lexicon().costs.get(simplified(text[slip.start : slip.end]), inf)
        return NEW_MEANING if slip.kind.doubled and cost < USUAL_DOUBLE else 1

    def _spare_names(self, texts: Sequence[str], places: list[list[Place]]) -> None:
        doubts = [
            (text, place)
            for text, row in zip(texts, places, strict=True)
            for place in row
            if exp(-NO_NAME) < place.posteriors()[0] < 0.6
        ]
        for (_, place), odds in zip(doubts, odds_of_names(self.network, doubts), strict=True):
            place.readings[0].context += log1p(odds / max(place.posteriors()[0], TINY))


def slips_in(line: Line, spots: Iterable[int]) -> list[Slip]:
    proposer = Proposer(line.text, line.script, line.free)
    return [slip for at in sorted(spots) for slip in proposer.at(at)]


def doubts_of(slips: list[Slip], weights: SlipWeights, screen: float) -> list[Doubt]:
    """Those that pass the screen. A slip joins a likelier one whose word overlaps its own."""
    doubts: list[Doubt] = []
    owners: dict[int, Doubt] = {}
    for slip in sorted(map(weights.weigh, slips), key=lambda slip: -slip.odds):
        word = range(slip.first, slip.last)
        if doubt := next((owners[at] for at in word if at in owners), None):
            is_asked = any(_span(other) == _span(slip) for other in doubt)
            if doubt[0].odds - slip.odds < (BEAM if is_asked else SPAN_BEAM):
                doubt.append(slip)
        elif slip.odds > screen:
            doubts.append([slip])
            owners |= dict.fromkeys(word, doubts[-1])
    return doubts


def is_open(doubt: Doubt) -> bool:
    """Whether the lexicon is unsure that there is a slip, or of which."""
    return doubt[0].odds - max([0, *(slip.odds for slip in doubt[1:2])]) < SURE


def by_span(doubt: Doubt) -> list[list[Slip]]:
    groups = defaultdict(list)
    for slip in doubt:
        groups[_span(slip)].append(slip)
    return list(groups.values())


def _span(slip: Slip) -> tuple[int, int, int]:
    return slip.start, slip.end, len(slip.meant)


def _rate(plain: int, length: int) -> float:
    """Nats for an error in a line that has so many plain ones besides. They come together."""
    density = min(max(plain * SENTENCE / length, TINY), 1)
    return max(RATE["alone"], RATE["among_errors"] + log(density))


def _unwrapped(text: str, places: list[Place]) -> list[Place]:
    """The places of a text without its wraps, in the text itself. None may lie across a wrap."""
    wraps = [match.start() - number for number, match in enumerate(_WRAP.finditer(text))]
    kept = []
    for place in places:
        if (shift := bisect_right(wraps, place.start)) == bisect_left(wraps, place.end):
            place.start, place.end = place.start + shift, place.end + shift
            kept.append(place)
    return kept


def _dot(weights: Iterable[float], features: Iterable[float]) -> float:
    return float(sum(map(mul, weights, features)))
