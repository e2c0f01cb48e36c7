"""Finds each value's commoner neighbours, in time that is about linear in their number.

`Index` answers one query at a time, which would take minutes for a million. This joins the whole
column with itself by the same idea, SymSpell's: strings one edit apart share a delete.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from likelier.choices.index import Array
from likelier.choices.unify.groups import Group

LONGEST = 200  # letters; a longer value is a text, and no name
RIVALS = 3  # the commonest values that share a delete, or that are within two edits
MAX_EDITS, SHORTEST_FOR_TWO = 2, 5  # letters
# Two slips are sought only of the commonest values: so many, or as many as these pairs allow.
COMMONEST, PAIRS = 200, 10**8
CELLS = 1 << 22  # of the distances that are held at once


def close_pairs(groups: Sequence[Group], targets: int) -> list[tuple[int, int]]:
    """Sorted pairs of a group and an earlier one among the first `targets` that may be close."""
    numbers: dict[str, int] = {}
    kinds = np.array([numbers.setdefault(group.verbatim, len(numbers)) for group in groups])
    # A group whose numbers no target shares has no neighbour.
    shared = (np.bincount(kinds) > 1) & (np.bincount(kinds[:targets], minlength=len(numbers)) > 0)
    ids = [i for i in shared[kinds].nonzero()[0].tolist() if len(groups[i].letters) <= LONGEST]
    letters = {i: groups[i].letters for i in ids}
    found = [np.zeros(0, np.int64)]
    for later, earlier in (*_one_edit(letters, kinds), *_two_edits(letters, kinds, targets)):
        found.append((later << 32 | earlier)[(earlier < later) & (earlier < targets)])
    pairs = np.unique(np.concatenate(found))
    return list(zip((pairs >> 32).tolist(), (pairs & 0xFFFFFFFF).tolist(), strict=True))


def _one_edit(letters: dict[int, str], kinds: Array) -> Iterator[tuple[Array, Array]]:
    by_length = defaultdict(list)
    for number, text in letters.items():
        by_length[len(text)].append(number)
    factors = np.random.default_rng(0).integers(1 << 63, size=LONGEST + 1, dtype=np.int64) | 1
    bits, wholes = len(kinds).bit_length(), {}
    for length, numbers in sorted(by_length.items()):
        ids = np.array(numbers, np.int64)
        codes = np.array([letters[i] for i in numbers], f"U{length}").view(np.int32)
        codes = codes.reshape(-1, length)
        # A hash is a sum over positions. A delete moves the letters after it down by one.
        heads = np.column_stack([kinds[ids] * factors[-1], codes * factors[:length]]).cumsum(1)
        tails = (codes[:, :0:-1] * factors[: length - 1][::-1]).cumsum(1)[:, ::-1]
        heads[:, : length - 1] += tails
        keys = heads >> bits << bits | ids[:, None]
        wholes[length] = keys[:, -1].copy()
        keys = np.sort(np.concatenate([keys[:, :-1].ravel(), wholes.get(length - 1, ids[:0])]))
        keys = keys[np.diff(keys, prepend=~keys[0]) != 0]
        yield from _with_first(keys >> bits, keys & (1 << bits) - 1)


def _with_first(buckets: Array, members: Array) -> Iterator[tuple[Array, Array]]:
    """Each member of sorted buckets, with each of the first few in its bucket."""
    firsts = _firsts(buckets)
    for rank in range(RIVALS):
        later = (firsts + rank < np.arange(len(buckets))).nonzero()[0]
        yield members[later], members[firsts[later] + rank]


def _firsts(buckets: Array) -> Array:
    """Where each member's bucket starts."""
    starts = np.diff(buckets, prepend=~buckets[:1]) != 0
    return np.maximum.accumulate(starts * np.arange(len(buckets)))


def _two_edits(
    letters: dict[int, str], kinds: Array, targets: int
) -> Iterator[tuple[Array, Array]]:
    ids = np.array([i for i, text in letters.items() if len(text) >= SHORTEST_FOR_TWO], np.int64)
    texts = [letters[i] for i in ids.tolist()]
    common = ids[ids < targets][: max(COMMONEST, PAIRS // max(len(ids), 1))]
    step = CELLS // max(len(common), 1)
    for start in range(0, len(ids) if len(common) else 0, step):
        some = ids[start : start + step]
        distances = cdist(
            texts[start : start + step],
            texts[: min(len(common), start + step)],
            scorer=OSA.distance,
            score_cutoff=MAX_EDITS,
            dtype=np.uint8,
        )
        rows, columns = (distances <= MAX_EDITS).nonzero()
        later, earlier = some[rows], common[columns]
        alike = kinds[later] == kinds[earlier]
        later, earlier = later[alike], earlier[alike]
        first = np.arange(len(later)) - _firsts(later) < RIVALS
        yield later[first], earlier[first]
