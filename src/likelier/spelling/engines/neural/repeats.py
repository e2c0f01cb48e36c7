"""Spares what a collection of Chinese repeats. A name looks like a slip, but comes back the same.

No spaces show where a name ends, so each run of two or three characters is counted.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from math import log, prod

from likelier.prose.masks import HAN
from likelier.spelling.engines.neural.characters import characters
from likelier.spelling.evidence import Evidence, Use
from likelier.spelling.lattice import Place, Reading
from likelier.spelling.model.weights import SETS

LENGTHS = 2, 3
SIZE = ""  # the key under which the number of characters is kept
TABLE_USES = 1.8e6  # the characters that the table's uses are of
POWER = SETS["chinese"]["repeats"]["sentences"]
_SENTENCE = re.compile(rf"[{HAN}][^。！？!?\r\n]*")
_RUN = re.compile(rf"[{HAN}]+")


def count_repeats(texts: Iterable[str], places: Iterable[Place] | None = None) -> Evidence:
    """How many different sentences have each run, or only those that bear on some places."""
    sentences = {sentence for text in texts for sentence in _SENTENCE.findall(text)}
    size, counts = sum(map(len, sentences)), Counter[str]()
    wanted = {run for p in places or () for r in p.readings for run in _around(p, r)}
    for sentence in sentences:
        runs = {run for part in _RUN.findall(sentence) for run in _runs(part)}
        counts.update(runs if places is None else runs & wanted)
    uses = {run: Use(n, n) for run, n in counts.items() if n > 1}
    return Evidence(uses=uses | {SIZE: Use(size)})


def spare_repeats(place: Place, evidence: Evidence) -> None:
    """By how much commoner the characters as typed are than their correction, or chance."""
    if not (size := evidence.uses.get(SIZE)):
        return
    typed, *others = place.readings
    table, ratios = characters(), [1.0]
    meant = max(others, key=Reading.score)
    for before, after in _frames(place):
        run = before + typed.word + after
        by_chance = size.times * prod(table[c].uses / TABLE_USES for c in run if c in table)
        rivals = evidence.use(before + meant.word + after).sentences
        ratios.append((evidence.use(run).sentences - 1) / (1 + rivals + by_chance))
    typed.document += POWER * log(max(ratios))


def _runs(text: str) -> Iterator[str]:
    return (text[at : at + n] for n in LENGTHS for at in range(len(text) - n + 1))


def _frames(place: Place) -> Iterator[tuple[str, str]]:
    """The characters before and after a place, for each run that holds it."""
    for room in (length - (place.end - place.start) for length in LENGTHS):
        for n in range(max(room - len(place.after), 0), min(room, len(place.before)) + 1):
            yield place.before[len(place.before) - n :], place.after[: room - n]


def _around(place: Place, reading: Reading) -> Iterator[str]:
    return (before + reading.word + after for before, after in _frames(place))
