"""The cost of a choice that was typed whole, or only begun, whatever its separators."""

import math
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz.distance import OSA

from likelier.choices.scan import CandidateSource
from likelier.choices.typos import typo_cost, within

OTHER_SEPARATORS = 1.0
# A prefix; and for each letter and word left off.
PREFIX_COST, OMITTED_LETTER, OMITTED_WORD = 3.0, 0.15, 1.5
MAX_PREFIX_COST, MIN_PREFIX_WITH_TYPO = 6.5, 5  # nats; letters
# The null hypothesis is that none of the choices was meant. The less likely the typed letters are
# as a word of their own, the more their typos may cost: a long or a garbled word gets more.
BASE, PER_NAT = 4.5, 0.5
MAX_COST, MAX_EDITS = 18.5, 4  # long names share whole words by design, so the allowance stops
MAX_EXTRA_EDITS = 1  # edits more than the nearest choice has; one with more is never offered
SHORT_LIST = 150  # choices; a longer list has more chances to be near by accident
SAMPLE, SMOOTHING = 400, 8  # words that the bigrams are counted in; their pseudo-count


def whole_string_costs(typed: list[str], source: CandidateSource) -> Iterator[tuple[str, float]]:
    """Close choices, each with the cost of one way to have typed it."""
    letters = "".join(typed)
    entries = source.similar(letters)
    choices, goals = list(entries), list(map("".join, entries.values()))
    size = len(letters)
    size_penalty = math.log(max(source.size / SHORT_LIST, 1))
    near = within(min(max(size // 2, 1), MAX_EDITS), letters, goals)
    near = [row for row in near if size > 1 or letters in row[0]]  # some letter must be right
    for goal, edits, i in near:
        if not edits:
            yield choices[i], OTHER_SEPARATORS * (typed != entries[choices[i]])
        elif edits <= near[0][1] + MAX_EXTRA_EDITS:
            cost = typo_cost(letters, goal)
            if cost <= MAX_COST and _is_unlikely_word(
                (cost + size_penalty - BASE) / PER_NAT, typed, source
            ):
                yield choices[i], cost + OTHER_SEPARATORS * (len(typed) != len(entries[choices[i]]))
    if size < 2:
        return
    limit = max(min(MAX_PREFIX_COST, size - 1 - size_penalty), 0)
    max_edits = int(size >= MIN_PREFIX_WITH_TYPO)
    # A missing or extra letter also moves the end of the prefix, which is a second edit.
    for _, _, i in within(2 * max_edits, letters, [goal[:size] for goal in goals]):
        for end in range(size - max_edits, min(size + max_edits + 1, len(goals[i]))):
            start = goals[i][:end]
            if (
                OSA.distance(letters, start) <= max_edits
                and (cost := typo_cost(letters, start)) <= limit
            ):
                yield choices[i], cost + _prefix_cost(entries[choices[i]], end, len(typed))


def _is_unlikely_word(bound: float, typed: list[str], source: CandidateSource) -> bool:
    """Whether -log P(typed), by the choices' character bigrams, reaches the bound."""
    sample = f" {' '.join(source.vocabulary[:: len(source.vocabulary) // SAMPLE + 1])} "
    for a, b in pairwise(f" {' '.join(typed)} "):
        alone = (sample.count(b) + 0.5) / len(sample)
        bound += math.log((sample.count(a + b) + SMOOTHING * alone) / (sample.count(a) + SMOOTHING))
        if bound <= 0:
            return True
    return False


def _prefix_cost(meant: list[str], end: int, typed_words: int) -> float:
    """The cost of stopping after `end` letters, which were typed as so many words."""
    left, words = sum(map(len, meant)) - end, len(meant)
    for word in meant:
        if end > 0:
            end, words = end - len(word), words - 1
    restyled = len(meant) - words != typed_words
    return PREFIX_COST + OMITTED_LETTER * left + OMITTED_WORD * words + OTHER_SEPARATORS * restyled
