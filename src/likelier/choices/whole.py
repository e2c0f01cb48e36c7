"""The cost of a choice that was typed whole, or only begun, whatever its separators."""

import math
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz.distance import OSA

from likelier.choices.scan import Source
from likelier.choices.slips import slips, within

RESTYLED = 1.0  # other separators
CUT, CUT_LETTER, CUT_WORD = 3.0, 0.15, 1.5  # a prefix; and for each letter and word left off
PREFIX_SLIP, SHORTEST_SLIPPED = 6.5, 5  # the dearest slip in a prefix, and its fewest letters
# The rival hypothesis is that none of the choices was meant. The less likely the typed letters are
# as a word of their own, the more their slips may cost: a long or a garbled word gets more.
BASE, PER_NAT = 4.5, 0.5
MAX_COST, MOST_EDITS = 18.5, 4  # long names share whole words by design, so the allowance stops
FURTHER = 1  # edits more than the nearest choice has; one with more is never offered
SHORT_LIST = 150  # choices; a longer list has more chances to be near by accident
SAMPLE, SMOOTHING = 400, 8  # words that teach the pairs of letters; pairs that stand for the rest


def as_whole(typed: list[str], source: Source) -> Iterator[tuple[str, float]]:
    """Close choices, each with the cost of one way to have typed it."""
    letters = "".join(typed)
    entries = source.alike(letters)
    choices, goals = list(entries), list(map("".join, entries.values()))
    size = len(letters)
    crowding = math.log(max(source.size / SHORT_LIST, 1))
    near = within(min(max(size // 2, 1), MOST_EDITS), letters, goals)
    near = [row for row in near if size > 1 or letters in row[0]]  # some letter must be right
    for goal, edits, i in near:
        if not edits:
            yield choices[i], RESTYLED * (typed != entries[choices[i]])
        elif edits <= near[0][1] + FURTHER:
            cost = slips(letters, goal)
            if cost <= MAX_COST and _is_stranger((cost + crowding - BASE) / PER_NAT, typed, source):
                yield choices[i], cost + RESTYLED * (len(typed) != len(entries[choices[i]]))
    if size < 2:
        return
    limit = max(min(PREFIX_SLIP, size - 1 - crowding), 0)
    slipped = int(size >= SHORTEST_SLIPPED)
    # A missing or extra letter also moves the place of the cut, which is a second edit.
    for _, _, i in within(2 * slipped, letters, [goal[:size] for goal in goals]):
        for end in range(size - slipped, min(size + slipped + 1, len(goals[i]))):
            start = goals[i][:end]
            if OSA.distance(letters, start) <= slipped and (cost := slips(letters, start)) <= limit:
                yield choices[i], cost + _cut(entries[choices[i]], end, len(typed))


def _is_stranger(bound: float, typed: list[str], source: Source) -> bool:
    """Whether -log P(typed), by the choices' own pairs of letters, reaches the bound."""
    sample = f" {' '.join(source.vocabulary[:: len(source.vocabulary) // SAMPLE + 1])} "
    for a, b in pairwise(f" {' '.join(typed)} "):
        alone = (sample.count(b) + 0.5) / len(sample)
        bound += math.log((sample.count(a + b) + SMOOTHING * alone) / (sample.count(a) + SMOOTHING))
        if bound <= 0:
            return True
    return False


def _cut(meant: list[str], end: int, typed_words: int) -> float:
    """The cost of stopping after `end` letters, which were typed as so many words."""
    left, words = sum(map(len, meant)) - end, len(meant)
    for word in meant:
        if end > 0:
            end, words = end - len(word), words - 1
    restyled = len(meant) - words != typed_words
    return CUT + CUT_LETTER * left + CUT_WORD * words + RESTYLED * restyled
