"""The lattice of Chinese text: for each doubtful character, those that it may have been typed for.

The prior is the network's guess at a masked character, and the channel is how alike two are. As
for words, a pass with nothing masked picks the characters that are worth masking. A lexicon adds
idioms, and the slips of whole words.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, product
from math import exp, log, log1p
from operator import mul
from typing import TYPE_CHECKING, NamedTuple, Self

from likelier.spelling.engines.neural import slips
from likelier.spelling.engines.neural.characters import (
    Likeness,
    alike,
    characters,
    in_script,
    script_of,
    simplified,
)
from likelier.spelling.engines.neural.lexicon import MOST_GAIN, Division
from likelier.spelling.engines.neural.names import odds_of_names
from likelier.spelling.engines.neural.rows import Question, slots
from likelier.spelling.lattice import Census, Decoded, Place, Reading
from likelier.spelling.model import PERSONAL_PRIOR
from likelier.spelling.model.weights import SETS
from likelier.spelling.rescoring.sparing import TINY

if TYPE_CHECKING:
    from likelier.spelling.engines.neural.network import Network

REACH = 12  # tokens that the network sees on each side
APART = 5  # characters that are masked in one pass have at least this distance
NEIGHBOURS = 3  # characters; one error can make those this near look wrong, or hide their errors
ROUNDS = 3
SCREEN, BEAM = -2.3, 9.0  # log odds of a character being wrong, and of its worst reading after that
LISTED = 0.02  # the probability of being wrong at which a character enters the lattice
PRONOUNS = "他她它牠祂你妳"  # a sentence seldom shows which was meant
MISSING_SHARE, WHOLE_WORD = 0.3, 4.0  # of a place's log odds, and nats, where places overlap
PLAIN_ERROR = 3.0  # log odds
NO_NAME = 8.0  # log odds of an error, past which the characters make a word and not a name
NEARBY = 4  # characters on each side that a place carries
_KANA = re.compile("[ぁ-ヺ]")
_RUN = re.compile(r"[\w.:/\\@%~#?=&-]+")
_PATH = re.compile(r"[a-z:.~][/\\]|[/\\@][a-z]|\.[a-z]", re.IGNORECASE | re.ASCII)


class Channel(NamedTuple):
    """The log odds of a correction against the character as typed, before the sentence is read."""

    bias: float
    likeness: Likeness
    typed_uses: float  # on the logarithm of how often each character is used
    uses: float

    @classmethod
    def from_json(cls, group: dict[str, float]) -> Self:
        likeness = Likeness(*(group[name] for name in Likeness._fields))
        return cls(group["bias"], likeness, group["typed_uses"], group["uses"])

    def of(self, typed: str, meant: str, likeness: Likeness) -> float:
        counts = self.typed_uses * log_uses(typed) + self.uses * log_uses(meant)
        return self.bias + counts + sum(map(mul, self.likeness, likeness))


class Context(NamedTuple):
    """Powers on what the network says."""

    logit: float  # the correction's logit less that of the typed character, with nothing masked
    fit: float  # log P(the correction | the rest of the sentence)
    typed_fit: float


CHANNEL = Channel.from_json(SETS["chinese"]["channel"])
CONTEXT = Context(**SETS["chinese"]["context"])
# The same log odds, before any character is masked.
SCREENING = Channel.from_json(SETS["chinese"]["screen_channel"])
SCREENING_LOGIT = SETS["chinese"]["screen_context"]["logit"]
IDIOM = SETS["chinese"]["lexicon"]["idiom"]  # nats for a character that completes one
NO_WORD = SETS["chinese"]["lexicon"]["no_word"]  # for one that makes none, as in a name
GAIN = SETS["chinese"]["lexicon"]["gain"]  # for each nat that the lexicon says it gains
RATE = SETS["chinese"]["rate"]  # nats for any wrong character, by the rest of its line


@cache
def log_uses(character: str) -> float:
    return log(characters()[character].uses + 1)


@dataclass
class Line:
    """A line as the network reads it, with the corrections so far."""

    text: str
    script: str
    row: list[int]
    positions: dict[int, int]  # in the row, of the characters that may still change
    division: Division
    idioms: dict[int, str]  # the character that would complete one
    places: dict[int, Place] = field(default_factory=dict)


class Suspect(NamedTuple):
    """A character that passed the screen, and what the network says of each of its rivals."""

    line: Line
    at: int
    logits: dict[str, float]  # less its own, with nothing masked
    fits: dict[str, float]  # log probabilities once it is masked, its own among them


class _Rivals(NamedTuple):
    characters: list[str]
    tokens: list[int]  # the typed character's comes first
    odds: list[float]


class CharacterPrior:
    """Decodes lines of Chinese. The personal `words` are never doubted, and may have been meant."""

    def __init__(self, network: "Network", words: frozenset[str]) -> None:
        self._network, self._words, self._lengths = network, words, set(map(len, words))
        self._frames: dict[tuple[str, str], str] = {}  # the rest of a word, and what fills it
        for word in sorted(words):
            for at in range(len(word)) if len(word) > 1 else ():
                self._frames[word[:at], word[at + 1 :]] = word[at]

    def __call__(self, texts: tuple[str, ...]) -> Decoded:
        lines = [self.line(text) for text in texts]
        others = [self._personal_places(line) for line in lines]
        proposed = [
            (number, slip)
            for number, line in enumerate(lines)
            for slip in slips.propose(line.text, line.script, line.division, line.positions)
            if all(abs(at - slip.at) > NEIGHBOURS for at in line.idioms)
        ]
        whole = slips.places_of(self._network, [slip for _, slip in proposed])
        asked = [(line, list(line.positions)) for line in lines]
        for _ in range(ROUNDS):
            for suspect in self.suspects(asked):
                suspect.line.places[suspect.at] = place_of(suspect)
            asked = [(line, self._apply_corrections(line)) for line, spots in asked if spots]
        found = [list(line.places.values()) for line in lines]
        for (number, _), place in zip(proposed, whole, strict=True):
            found[number].append(place)
        doubts = [
            (text, place)
            for text, places in zip(texts, found, strict=True)
            for place in places
            if _error_probability(place) > 0.4 and _odds(place) < NO_NAME
        ]
        for (_, place), odds in zip(doubts, odds_of_names(self._network, doubts), strict=True):
            place.readings[0].context += log1p(odds / max(place.posteriors()[0], TINY))
        return {n: _apart(text, others[n] + found[n]) for n, text in enumerate(texts)}, Census()

    def line(self, text: str) -> Line:
        script, table, kept = script_of(text), characters(), set(self._kept(text))
        spots = [
            at
            for at, character in enumerate(text)
            if character in table and script in table[character].scripts and at not in kept
            if self._network.token(character) is not None
        ]
        # The network takes a line's last character for its full stop, unless it has one.
        closed = text + "。" * (text.rstrip()[-1:] in table)
        line_slots = slots(self._network.spell, closed, [(at, at + 1, text[at]) for at in spots])
        positions = {at: slot.start for at, slot in zip(spots, line_slots, strict=True)}
        row = list(line_slots[0].row) if line_slots else []
        division = Division(simplified(text) if spots else "")
        idioms = {at: in_script(character, script) for at, character in division.idioms()}
        return Line(text, script, row, positions, division, idioms)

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

    def _personal_places(self, line: Line) -> list[Place]:
        """One character from a personal word. The network knows none, so it has no say."""
        text, places = line.text, []
        for length, at in product(sorted(self._lengths), line.positions):
            for start in range(max(at - length + 1, 0), min(at, len(text) - length) + 1):
                end, typed = start + length, text[at]
                meant = self._frames.get((text[start:at].lower(), text[at + 1 : end].lower()))
                if meant and (likeness := alike(typed).get(meant)):
                    gain = CONTEXT.fit * (line.division.share(start, end) - PERSONAL_PRIOR)
                    reading = Reading(meant, 0, CHANNEL.of(typed, meant, likeness), gain)
                    places.append(Place(at, at + 1, [Reading(typed, 0, 0, 0), reading]))
        for place in places:
            for at in range(place.start - 2, place.end + 2) if _odds(place) > 0 else ():
                line.positions.pop(at, None)  # the rest of the word is right
        return places

    def suspects(self, asked: Sequence[tuple[Line, list[int]]]) -> list[Suspect]:
        """Screen some characters of each line, and mask those that pass, several at a time."""
        network = self._network
        spots = [
            [(at, _rivals(network, line.text[at], line.script)) for at in offsets]
            for line, offsets in asked
        ]
        questions = [
            Question(tuple(line.row), [(line.positions[at], rivals.tokens) for at, rivals in row])
            for (line, _), row in zip(asked, spots, strict=True)
        ]
        passes: list[list[Suspect]] = []
        answers = network.read(questions, REACH, normalised=False)
        for (line, _), row, answer in zip(asked, spots, answers, strict=True):
            own: list[list[Suspect]] = []
            for (at, rivals), logits in zip(row, answer, strict=True):
                if gaps := _screened(rivals, logits, line.idioms.get(at)):
                    free = next((group for group in own if at - group[-1].at >= APART), None)
                    if free is None:
                        own.append(free := [])
                    free.append(Suspect(line, at, gaps, {}))
            passes += own
        suspects = list(chain(*passes))
        answers = network.read([self._masked_question(group) for group in passes], REACH)
        for suspect, fits in zip(suspects, chain(*answers), strict=True):
            suspect.fits.update(zip(_readings(suspect), fits, strict=True))
        return suspects

    def _masked_question(self, suspects: list[Suspect]) -> Question:
        line, wanted = suspects[0].line, []
        row = list(line.row)
        for suspect in suspects:
            row[line.positions[suspect.at]] = self._network.mask
            tokens = [self._network.spell(character)[0] for character in _readings(suspect)]
            wanted.append((line.positions[suspect.at], tokens))
        return Question(tuple(row), wanted)

    def _apply_corrections(self, line: Line) -> list[int]:
        """Take each correction that is the likeliest near it. Gives the offsets to ask again."""
        odds = {at: _odds(place) for at, place in line.places.items() if at in line.positions}
        again: set[int] = set()
        for at in sorted(odds, key=odds.__getitem__, reverse=True):
            if odds[at] > 0 and at not in again:
                meant = max(line.places[at].readings[1:], key=Reading.score)
                line.row[line.positions.pop(at)] = self._network.spell(meant.word)[0]
                again.update(range(at - NEIGHBOURS, at + NEIGHBOURS + 1))
        spots = sorted(again.intersection(line.positions))
        for at in spots:
            line.places.pop(at, None)
        return spots


def place_of(suspect: Suspect) -> Place:
    """The readings of a character, of which the one as typed has no error to explain."""
    line, at, logits, fits = suspect
    typed, likeness = line.text[at], alike(line.text[at])
    readings = [Reading(typed, 0, 0, -CONTEXT.typed_fit * fits[typed])]
    for meant, logit in logits.items():
        context = CONTEXT.fit * fits[meant] + CONTEXT.logit * logit
        context += IDIOM * (meant == line.idioms.get(at))
        gain = line.division.gain(at, simplified(meant))
        context += NO_WORD if gain is None else GAIN * min(max(gain, 0), MOST_GAIN)
        readings.append(Reading(meant, 0, CHANNEL.of(typed, meant, likeness[meant]), context))
    return Place(at, at + 1, readings)


def _readings(suspect: Suspect) -> list[str]:
    return [suspect.line.text[suspect.at], *suspect.logits]


def _apart(text: str, places: list[Place]) -> list[Place]:
    """The places that are worth listing, in order. Of two that overlap, the likelier is kept."""
    kept, taken = [], set[int]()
    for place in sorted(places, key=_precedence, reverse=True):
        span = range(place.start, place.end)
        if _error_probability(place) >= LISTED and taken.isdisjoint(span):
            # One slip makes its neighbours look wrong too.
            taken.update(range(span.start - 1, span.stop + 1) if len(span) > 1 else span)
            place.before = text[max(place.start - NEARBY, 0) : place.start]
            place.after = text[place.end : place.end + NEARBY]
            kept.append(place)
    _set_error_rate(kept)
    return sorted(kept, key=lambda place: place.start)


def _set_error_rate(places: list[Place]) -> None:
    """A line that has one plain error is likely to have more."""
    plain = [_odds(place) > PLAIN_ERROR for place in places]
    for place, is_plain in zip(places, plain, strict=True):
        shift = RATE["among_errors" if sum(plain) > is_plain else "alone"]
        for reading in place.readings[1:]:
            reading.likelihood += shift * (len(reading.word) == place.end - place.start)


def _precedence(place: Place) -> float:
    """A wrong character looks like a missing one, and half of a wrong word like a wrong one."""
    typed, meant = (len(reading.word) for reading in place.readings[:2])
    if (odds := _odds(place)) < 0:
        return odds
    return odds * (MISSING_SHARE if meant > typed else 1) + WHOLE_WORD * (meant == typed > 1)


def _error_probability(place: Place) -> float:
    return 1 - place.posteriors()[0]


def _odds(place: Place) -> float:
    return max(map(Reading.score, place.readings[1:])) - place.readings[0].score()


@cache
def _rivals(network: "Network", typed: str, script: str) -> _Rivals:
    rivals = _Rivals([], [network.spell(typed)[0]], [])
    for meant, likeness in alike(typed).items():
        allowed = script in characters()[meant].scripts and meant not in PRONOUNS
        if allowed and (token := network.token(meant)) is not None:
            rivals.characters.append(meant)
            rivals.tokens.append(token)
            rivals.odds.append(SCREENING.of(typed, meant, likeness))
    return rivals


def _screened(rivals: _Rivals, logits: list[float], idiom: str | None) -> dict[str, float]:
    """The logit gap of each rival that is worth a pass, if together they are."""
    gaps = [logit - logits[0] for logit in logits[1:]]
    odds = [a + SCREENING_LOGIT * b for a, b in zip(rivals.odds, gaps, strict=True)]
    if idiom and idiom in rivals.characters:
        odds[rivals.characters.index(idiom)] = 0  # unmasked, the network mostly copies its input
    if sum(map(exp, odds)) < exp(SCREEN):
        return {}
    least = max(odds) - BEAM
    return {c: g for c, g, x in zip(rivals.characters, gaps, odds, strict=True) if x > least}
