"""Small operations on arrays. Where there are classes, they run down the first axis."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]
FEW = 32  # strings, which Python handles in less time than Polars takes to start an operation
_GAMMA, *_MULTIPLIERS = map(np.array, np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64))
_SHIFTS = [np.array(bits, np.uint64) for bits in (30, 27, 31)]


def scramble(values: Ints | Hashes) -> Hashes:
    """SplitMix64 (Steele, Lea and Flood, 2014). Saved models depend on its exact output."""
    mixed: Hashes = values.astype(np.uint64)
    mixed += _GAMMA
    for shift, multiplier in zip(_SHIFTS, _MULTIPLIERS, strict=False):
        mixed ^= mixed >> shift
        mixed *= multiplier
    mixed ^= mixed >> _SHIFTS[-1]
    return mixed


def run_starts(ordered: Ints) -> Ints:
    """Where each run of equal values begins."""
    starts = np.empty(len(ordered), dtype=bool)
    starts[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts.nonzero()[0]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges from each start, end to end."""
    ends = np.cumsum(lengths)
    indices: Ints = np.repeat(starts - ends + lengths, lengths)
    indices += np.arange(len(indices))
    return indices


def factorise(strings: pl.Series, *, ordered: bool = True) -> tuple[Ints, pl.Series]:
    """Each string's index among the distinct strings, or -1 for a null; and those strings."""
    coded = strings.cast(pl.Categorical(pl.Categories.random())).to_physical()
    codes = coded.cast(pl.Int64).fill_null(-1).to_numpy()
    examples = np.full(codes.max(initial=0) + 2, -1)
    examples[codes] = np.arange(len(codes))
    used = np.flatnonzero(examples[:-1] >= 0)
    if ordered:
        used = used[strings.gather(examples[used]).arg_sort().to_numpy()]
    indices = np.full(len(examples), -1)
    indices[used] = np.arange(len(used))
    return indices.take(codes), detached(strings.gather(examples[used]))


def factorise_list(
    strings: pl.Series | list[str], *, ordered: bool = True
) -> tuple[Ints, list[str]]:
    """`factorise` with a list of the distinct strings, and quick for a few."""
    if isinstance(strings, pl.Series):
        if len(strings) > FEW:
            indices, found = factorise(strings, ordered=ordered)
            return indices, found.to_list()
        strings = strings.to_list()
    distinct = sorted({*strings} - {None})
    index = {string: at for at, string in enumerate(distinct)}
    return np.array([index.get(string, -1) for string in strings], dtype=np.int64), distinct


def detached(cells: pl.Series) -> pl.Series:
    """A copy. Strings picked out of a column would otherwise keep all of it in memory."""
    return cells + "" if cells.dtype == pl.String else cells


def log_softmax(scores: Floats) -> Floats:
    """Log posteriors from log joints. The law of total probability gives the evidence."""
    shifted: Floats = scores - scores.max(axis=0)
    shifted -= np.log(np.exp(shifted).sum(axis=0))
    return shifted
