"""Finds the choices worth scoring in a large catalogue, without reading it.

A SymSpell index maps deletes to words, and an inverted index maps words to choices. Choices are
numbered best first, so a common word's postings are read only until enough of them fit.
"""

import math
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likelier.choices.scan import Entries, WordMatches, prefix_slice
from likelier.choices.typos import within
from likelier.choices.words import words_of

Array = NDArray[Any]

PREFIX = 7  # letters that a word is indexed by; typos after them cost the index nothing
SHORT = 5  # letters; two deletes would leave too little of a shorter word to tell it by
ENDS = 32  # bytes at each end of a choice that it is sorted by
NEIGHBOURS = 3  # on either side, in each of those two orders
COMPLETIONS = 16  # of a word that was only begun
SHORTLIST = 12  # choices that are scored in full, unless more are asked for
EDIT = 4.5  # the cost of an average edit, by which the shortlist is chosen
BEAM = 8.0  # a gap in cost that scoring in full will not make up for
FIRST_DEPTH, DEEPER = 128, 8  # how much of each word's list is read at first, and then
MAX_READ = 2000  # choices, when a word may be missing from them; common words would only mislead
# A choice is checked against the 16 rarest typed words at once, with four bits for each: the
# more of them are set, the closer its best match.
MAX_TYPED, BITS = 16, 4
# Words share 2**16 slots. The commonest half have their own; collisions of rare ones seldom matter.
OWN_SLOTS = 1 << 15


def _delete_hashes() -> Array:
    """The matrix that takes a prefix's letters to the hashes of it less 0, 1 and 2 of them."""
    factors = [pow(0x9E3779B1, i + 1, 1 << 32) for i in range(PREFIX)]
    kept = [c for k in range(3) for c in combinations(range(PREFIX), PREFIX - k)]
    matrix = np.zeros((PREFIX, len(kept)), np.uint32)
    for column, positions in enumerate(kept):
        matrix[positions, column] = factors[: len(positions)]
    return matrix


_HASHES = _delete_hashes()


class Rows:
    """Lists of numbers, as compressed sparse rows."""

    def __init__(self, sizes: Array, values: Array) -> None:
        self.starts = np.concatenate([[0], sizes.cumsum()])
        self.values = values

    @classmethod
    def grouped(cls, rows: Array, values: Array, size: int) -> "Rows":
        """Each value in its row, in order and once."""
        pairs = np.sort(rows.astype(np.int64) << 32 | values)
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        return cls(np.bincount(pairs >> 32, minlength=size), pairs.astype(np.int32))

    def take(self, rows: Array, depth: int | None = None) -> tuple[Array, Array, Array]:
        """The first `depth` values of some rows, where each row starts among them, and its size."""
        starts = self.starts.take(rows)
        sizes = self.starts[1:].take(rows) - starts
        if depth:
            sizes = np.minimum(sizes, depth)
        offsets = sizes.cumsum() - sizes
        positions = (starts - offsets).repeat(sizes)
        positions += np.arange(len(positions))
        return self.values.take(positions), offsets, sizes


class Index:
    """A source whose work grows with the matches, and not with the catalogue."""

    def __init__(self, prior: Mapping[str, float]) -> None:
        self.size = len(prior)
        self.choices = sorted(prior)
        numbers: dict[str, int] = defaultdict(count().__next__)
        flat, lengths, heads, tails = array("i"), array("i"), bytearray(), bytearray()
        for choice in self.choices:
            words = words_of(choice)
            flat.extend(map(numbers.__getitem__, words))
            lengths.append(len(words))
            head, tail = _ends("".join(words))
            heads += head
            tails += tail
        weights = np.array([math.log(prior[choice]) for choice in self.choices])
        order = np.argsort(np.log(np.maximum(lengths, 1)) - weights, kind="stable")
        self.choices = [self.choices[i] for i in order.tolist()]
        self.weights = weights[order]
        self.ends = [_sorted(np.frombuffer(end, f"S{ENDS}")[order]) for end in (heads, tails)]

        self.vocabulary = sorted(numbers)
        self.words = np.array(self.vocabulary, object)
        self.numbers = dict(zip(self.vocabulary, count()))
        used, _, sizes = Rows(np.asarray(lengths), np.asarray(flat)).take(order)
        used = np.array([self.numbers[word] for word in numbers], np.int32)[used]
        self.uses = np.bincount(used)
        self.counts: Mapping[str, int] = dict(zip(self.vocabulary, self.uses.tolist(), strict=True))
        self.postings = Rows.grouped(used, np.arange(self.size).repeat(sizes), len(numbers))
        ranks = np.argsort(-self.uses, kind="stable").argsort()
        self.slots = (np.minimum(ranks, OWN_SLOTS + ranks % OWN_SLOTS)).astype(np.uint16)
        self.contents = Rows(sizes, self.slots[used])
        self.log_factorials = np.log(np.arange(sizes.max() + 1).clip(1)).cumsum()

        self.outlines = np.array(list(map(_letter_signature, self.vocabulary)), np.uint64)
        bits = min(len(numbers).bit_length() + 4, 32)
        self.shift = 32 - bits
        keys = _hashes(self.vocabulary) >> self.shift
        is_short = np.array([len(word) < SHORT for word in self.vocabulary], bool)
        keys[is_short, PREFIX + 1 :] = keys[is_short, :1]
        owners = np.arange(len(numbers), dtype=np.int32).repeat(keys.shape[1])
        self.deletes = Rows.grouped(keys.ravel(), owners, 1 << bits)

    def near(self, word: str, edits: int) -> dict[str, int]:
        keys = _hashes([word])[0, : None if edits > 1 else PREFIX + 1] >> self.shift
        word_ids, _, _ = self.deletes.take(np.array(list(set(keys.tolist()))))
        # Most of them differ in too many letters, which is quicker to see than to fetch them.
        differences = np.bitwise_count(self.outlines.take(word_ids) ^ _letter_signature(word))
        words = self.words.take(word_ids[differences <= 2 * edits]).tolist()
        return {found: far for found, far, _ in within(edits, word, words)}

    def completions(self, word: str) -> list[str]:
        span = prefix_slice(word, self.vocabulary)
        if span.stop - span.start <= COMPLETIONS:
            return self.vocabulary[span]
        commonest = self.uses[span].argpartition(-COMPLETIONS)[-COMPLETIONS:]
        return list(self.words[span][commonest])

    def similar(self, letters: str) -> Entries:
        """Typos seldom spoil both ends, so the choice sorts near the letters by one of them."""
        found: list[int] = []
        for (keys, order), end in zip(self.ends, _ends(letters), strict=True):
            at = int(keys.searchsorted(end))
            span, start = slice(max(at - NEIGHBOURS, 0), at + NEIGHBOURS), end[: len(letters) // 4]
            pairs = zip(keys[span].tolist(), order[span].tolist(), strict=True)
            found += (number for key, number in pairs if key.startswith(start))
        return self._entries(found)

    def containing(self, typed: Sequence[WordMatches], max_unmatched: int, n: int) -> Entries:
        length, n = len(typed), min(max(n, SHORTLIST), self.size)
        posting_sizes = [sum(map(self.counts.__getitem__, matches)) for matches in typed]
        typed = [typed[i] for i in sorted(range(length), key=posting_sizes.__getitem__)[:MAX_TYPED]]
        numbers = np.array([self.numbers[word] for matches in typed for word in matches], int)
        closeness = [
            (1 << BITS - edits) - 1 << BITS * i
            for i, matches in enumerate(typed)
            for edits in matches.values()
        ]
        kind = np.min_scalar_type((1 << BITS * len(typed)) - 1)
        masks = np.zeros(min(len(self.words), 2 * OWN_SLOTS), kind)
        np.bitwise_or.at(masks, self.slots.take(numbers), np.array(closeness, kind))
        lowest = sum(1 << BITS * i for i in range(len(typed)))
        fewest = [min(matches.values(), default=BITS) for matches in typed]
        closest = BITS * len(typed) - sum(fewest)

        # The lists of the rarest words are read. Each has an upper bound on its choices' closeness.
        upper_bounds = np.array(
            [
                closest + least - edits
                for matches, least in zip(typed[: max_unmatched + 1], fewest, strict=False)
                for edits in matches.values()
            ]
        )
        anchors, depth = numbers[: len(upper_bounds)], max(n, FIRST_DEPTH * (length > 1))
        while True:
            found, _, read = self.postings.take(anchors, depth)
            slots, starts, sizes = self.contents.take(found)
            held = np.bitwise_or.reduceat(masks.take(slots), starts)
            fit = (np.bitwise_count(held & lowest) >= len(typed) - max_unmatched).nonzero()[0]
            found, sizes, held = found[fit], sizes[fit], np.bitwise_count(held[fit])
            if not len(unread := upper_bounds[read == depth]):
                break
            if (
                np.count_nonzero(held >= (upper_bound := unread.max())) >= n
                or (held > upper_bound).any()
            ):
                break
            if max_unmatched and np.minimum(self.uses[anchors], depth * DEEPER).sum() > MAX_READ:
                break
            depth *= DEEPER
        if not len(found):
            return {}
        dropped = np.maximum(sizes - length, 0)
        subsets = self.log_factorials[sizes] - self.log_factorials[dropped]
        costs = subsets - EDIT * held - self.weights[found]
        best = np.lexsort((found, costs))[: 2 * n]
        best = best[costs[best] < costs[best[0]] + BEAM]
        return self._entries(list(dict.fromkeys(found[best].tolist()))[:n])

    def _entries(self, numbers: list[int]) -> Entries:
        return {self.choices[i]: words_of(self.choices[i]) for i in numbers}


def _hashes(words: list[str]) -> Array:
    """A row of keys for each word. A short one is padded with zeros, which add nothing."""
    hashes: Array = np.array(words, f"U{PREFIX}").view(np.uint32).reshape(-1, PREFIX) @ _HASHES
    return hashes


def _letter_signature(word: str) -> int:
    """A bit for each letter, and another if it comes again. An edit changes two at most."""
    bits = 0
    for letter in word:
        bit = 1 << ord(letter) % 32
        bits |= bit | (bits & bit) << 32
    return bits


def _ends(letters: str) -> tuple[bytes, bytes]:
    data = letters.encode()
    return data[:ENDS].ljust(ENDS, b"\0"), data[: -ENDS - 1 : -1].ljust(ENDS, b"\0")


def _sorted(keys: Array) -> tuple[Array, Array]:
    order = keys.argsort(kind="stable")
    return keys[order], order.astype(np.int32)
