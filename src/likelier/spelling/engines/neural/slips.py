"""Slips of a whole Chinese word: a character typed twice, one missing, or a word of like sound.

The lexicon proposes these. The network then says how well the two characters at the slip fit, as
typed and as corrected: 看看 and 学生生活 are right, and it expects them.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import chain, islice
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from likelier.spelling.engines.neural.characters import in_script
from likelier.spelling.engines.neural.lexicon import MOST_GAIN, Division
from likelier.spelling.engines.neural.rows import Question, blank
from likelier.spelling.lattice import Place, Reading
from likelier.spelling.model.weights import SETS

if TYPE_CHECKING:
    from likelier.spelling.engines.neural.network import Network

REACH = 8  # characters
WORST_FIT = -10.0  # a log probability; a name's characters get no more than this either


class SlipWeights(NamedTuple):
    """The log odds of a correction."""

    bias: float
    gain: float
    least_gain: float  # for the network to be asked
    typed_fit: float  # the mean log probability of the two characters at the slip
    fit: float  # that of the characters that are kept or written


DOUBLED, MISSING, HOMOPHONE = (
    SlipWeights(**SETS["chinese"][name]) for name in ("doubled", "missing", "homophone")
)


class Slip(NamedTuple):
    """A span, with what may have been meant and its gain. The first that changes is at `at`."""

    weights: SlipWeights
    text: str
    start: int
    end: int
    at: int
    gains: dict[str, float]


def propose(text: str, script: str, division: Division, free: Container[int]) -> Iterator[Slip]:
    """Those among the offsets that are `free` to change."""
    for at, character in enumerate(text):
        if at not in free or at + 1 not in free:
            continue
        if text[at + 1] != character:
            words = division.homophones(at, HOMOPHONE.least_gain).items()
            if gains := {"".join(in_script(c, script) for c in w): gain for w, gain in words}:
                yield Slip(HOMOPHONE, text, at, at + 2, at, gains)
        elif character in text[at - 1 : at] + text[at + 2 : at + 3]:
            continue  # three in a row are a sound or a feeling
        elif (gain := division.without_double(at)) > DOUBLED.least_gain:
            yield Slip(DOUBLED, text, at, at + 2, at, {character: gain})
    for start, end, at, character, gain in division.completions():
        if gain > MISSING.least_gain and all(offset in free for offset in range(start, end)):
            meant = text[start:at] + in_script(character, script) + text[at:end]
            yield Slip(MISSING, text, start, end, at, {meant: gain})


def places_of(network: "Network", slips: Sequence[Slip]) -> list[Place]:
    questions = [_questions(network, slip) for slip in slips]
    answers, places = iter(network.ask(list(chain(*questions)))), []
    for slip, asked in zip(slips, questions, strict=True):
        rows = [[max(fit, WORST_FIT) for fit in row] for row in chain(*islice(answers, len(asked)))]
        if slip.weights is HOMOPHONE:
            typed_fit, *fits = map(fmean, zip(*rows, strict=True))
        else:
            typed_fit, fits = fmean([rows[0][0], rows[1][0]]), rows[2]
        w = slip.weights
        readings = [Reading(slip.text[slip.start : slip.end], 0, 0, -w.typed_fit * typed_fit)]
        for (meant, gain), fit in zip(slip.gains.items(), fits, strict=True):
            readings.append(Reading(meant, 0, w.bias, w.gain * min(gain, MOST_GAIN) + w.fit * fit))
        places.append(Place(slip.start, slip.end, readings))
    return places


def _questions(network: "Network", slip: Slip) -> list[Question]:
    text, at = slip.text, slip.at
    if slip.weights is HOMOPHONE:
        firsts, seconds = zip(text[at : at + 2], *slip.gains, strict=True)
        row, ((mask, tokens),) = blank(network, text, at, at + 2, firsts, REACH)
        wanted = [(mask, tokens), (mask + 1, [network.spell(second)[0] for second in seconds])]
        return [Question((*row[:mask], network.mask, *row[mask:]), wanted)]
    # At the edge of a word, the two characters are those inside it.
    first = min(max(at - 1, slip.start), slip.end - 2)
    corrected = text[: slip.start] + "".join(slip.gains) + text[slip.end :]
    spots = (text, first), (text, first + 1), (corrected, at)
    return [blank(network, line, spot, spot + 1, line[spot], REACH) for line, spot in spots]
