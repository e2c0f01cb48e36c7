"""The tables of the channel by sounds. models/phonetics.py learns them, and says how they work."""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np

from likelier.spelling.training.arrays import ragged

LONGEST_GRAPHEME = 4  # letters that spell one sound, as in "eigh"


class Sounds(NamedTuple):
    """The sound channel's tables, and the units of the words whose sounds are known."""

    arrays: dict[str, Any]
    spoken: dict[str, list[int]]
    readings: dict[str, tuple[float, int]]  # each grapheme's likeliest unit, after its cost

    def units(self, words: Sequence[str]) -> dict[str, Any]:
        """The arrays that hold these words' units."""
        rows = [self.spoken.get(word) or self._sounded_out(word) for word in words]
        return dict(zip(("unit_starts", "units"), ragged(rows, np.uint16), strict=True))

    def _sounded_out(self, word: str) -> list[int]:
        best: list[tuple[float, list[int]]] = [(0, [])]
        for end in range(1, len(word) + 1 if self.readings else 0):
            ways = [
                (best[start][0] + reading[0], [*best[start][1], reading[1]])
                for start in range(max(end - LONGEST_GRAPHEME, 0), end)
                if (reading := self.readings.get(word[start:end]))
            ]
            best.append(min(ways, default=(inf, [])))
        return best[-1][1] if best[-1][0] < inf else []


def no_sounds() -> Sounds:
    """The tables of a model that has no pronunciations."""
    bytes_ = ("unit_sounds", "letter_sounds", "strays", "emissions")
    arrays: dict[str, Any] = {name: np.zeros(0, np.uint8) for name in bytes_}
    return Sounds(arrays | {"extensions": np.zeros(0, np.uint16)}, {}, {})
