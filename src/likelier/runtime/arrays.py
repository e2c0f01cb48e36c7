"""Small operations on arrays. Where there are classes, they run down the first axis."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]
FEW = 32  # strings, which Python handles in less time than Polars takes to start an operation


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


def factorise_list(strings: pl.Series) -> tuple[Ints, list[str]]:
    """`factorise`, with the distinct strings in a list and in no set order. Quick for a few."""
    if len(strings) > FEW:
        indices, found = factorise(strings, ordered=False)
        return indices, found.to_list()
    few = strings.to_list()
    distinct = [string for string in dict.fromkeys(few) if string is not None]
    index = {string: at for at, string in enumerate(distinct)}
    return np.array([index.get(string, -1) for string in few], dtype=np.int64), distinct


def detached(cells: pl.Series) -> pl.Series:
    """A copy. Strings picked out of a column would otherwise keep all of it in memory."""
    return cells + "" if cells.dtype == pl.String else cells


def log_softmax(scores: Floats) -> Floats:
    """Log posteriors from log joints. The law of total probability gives the evidence."""
    shifted: Floats = scores - scores.max(axis=0)
    shifted -= np.log(np.exp(shifted).sum(axis=0))
    return shifted
