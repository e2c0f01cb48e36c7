"""For each common word, the words that people type it for: "then" for "than", "its" for "it's"."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from likelier.spelling.model import Model
from likelier.spelling.training.tables import ragged

CHALLENGED = 40_000  # the commonest words; the language model hardly knows the rest
MEANT = 12_000  # and only these are likely enough to overturn a word
MOST_RIVALS = 6
NEAR = 7.0  # the dearest slip that counts, in nats
# A rival's cost byte, in tenths of a nat: these, or a slip's own cost plus SLIP.
APOSTROPHE, HOMOPHONE, SLIP = 0, 20, 10
LONGEST_ENDING = 2


def find_rivals(
    model: Model,
    words: Sequence[str],
    pronunciations: Mapping[str, Sequence[str]],
    variants: Collection[frozenset[str]],
) -> dict[str, Any]:
    """The arrays of rivals for the known `words`. Variants, such as British ones, are no rivals."""
    search, priors = model.search("learned"), model.arrays["priors"]
    number = {word: i for i, word in enumerate(words[:MEANT])}
    alike: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for word in number:
        alike[_sound(word, pronunciations)].append(word)
    rows: list[list[int]] = [[] for _ in words]
    for i, word in enumerate(words[1:CHALLENGED], 1):
        costs = {
            rival: round(10 * cost) + SLIP
            for rival, cost, _ in search.candidates(word, 2 * MOST_RIVALS, NEAR)
            if cost <= NEAR
        }
        for rival in alike[_sound(word, pronunciations)]:
            costs[rival] = HOMOPHONE
        for rival in costs:
            if rival.replace("'", "") == word.replace("'", ""):
                costs[rival] = APOSTROPHE
        ranked = sorted(
            (cost / 10 + priors[number[rival]], number[rival] << 8 | cost)
            for rival, cost in costs.items()
            if rival in number
            and rival != word
            and frozenset((word, rival)) not in variants
            and not _is_grammar(word, rival, cost)
        )
        rows[i] = [entry for _, entry in ranked[:MOST_RIVALS]]
    return dict(zip(("rival_starts", "rivals"), ragged(rows, np.uint32), strict=True))


def _sound(word: str, pronunciations: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    return tuple(phone.rstrip("012") for phone in pronunciations.get(word, [word]))


def _is_grammar(word: str, rival: str, cost: int) -> bool:
    """Whether two words differ only in their endings. Choosing between those is not spelling."""
    if cost <= HOMOPHONE:
        return False
    stem = max(len(word), len(rival)) - LONGEST_ENDING
    endings = word[-1] in "sd" or rival[-1] in "sd" or "'" in word + rival
    return stem > 0 and endings and word[: stem + 1] == rival[: stem + 1]
