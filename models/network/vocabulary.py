"""The network's words, and each one's rivals."""

from typing import NamedTuple

import numpy as np

ROWS, ENTRIES = 26_000, 64_000  # words with vectors of their own, and all words


class Vocabulary(NamedTuple):
    spellings: list[str]
    classes: np.ndarray  # of each entry: the row that stands for it where it has none
    usual: np.ndarray  # each entry's share of everyday text
    rival_starts: np.ndarray
    rivals: np.ndarray  # an entry in 16 bits, then the kind of error, then its cost in tenths
