# cython: wraparound=False, initializedcheck=False, show_performance_hints=False
"""Splitting and hashing text, and adding up evidence. Saved models depend on these hashes."""

import cython

U64 = cython.typedef(cython.ulonglong)
I64 = cython.typedef(cython.longlong)

ALL_BITS = cython.declare(U64, 0xFFFFFFFFFFFFFFFF)
GOLDEN = cython.declare(U64, 0x9E3779B97F4A7C15)
FIRST_MULTIPLIER = cython.declare(U64, 0xBF58476D1CE4E5B9)
SECOND_MULTIPLIER = cython.declare(U64, 0x94D049BB133111EB)
SPACE = cython.declare(U64, 32)
ZERO = cython.declare(U64, 48)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _scramble(value: U64) -> U64:
    """SplitMix64 (Steele, Lea and Flood, 2014)."""
    value = (value + GOLDEN) & ALL_BITS
    value = ((value ^ value >> 30) * FIRST_MULTIPLIER) & ALL_BITS
    value = ((value ^ value >> 27) * SECOND_MULTIPLIER) & ALL_BITS
    return value ^ value >> 31


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _extended(window: U64, hashed: U64) -> U64:
    """The hash of a run of words or characters, with one more."""
    return ((window + hashed) * GOLDEN) & ALL_BITS


def scramble(values: U64[::1]):
    """Hash each value in place."""
    at: I64
    for at in range(values.shape[0]):
        values[at] = _scramble(values[at])


def split(
    text: cython.const[cython.uint][::1],
    kinds: cython.uchar[::1],
    shortest: I64,
    longest: I64,
    lengths: I64[::1],
    keys: I64[::1],
    spans: I64[:, ::1],
    hashes: U64[::1],
    slots: cython.int[::1],
):
    """Number the words of texts that lie end to end. Return how many, and how many distinct.

    A character's kind is the number of words in two of it: 0 for a space, 1 for a letter, and 2 if
    it stands alone. `lengths` comes in characters and leaves in words. Each distinct word gets a
    span and a hash. `slots` is an empty hash table, whose size is a power of two. If that
    is too small, return None.
    """
    n_tokens: I64 = 0
    n_words: I64 = 0
    at: I64 = 0
    mask: U64 = slots.shape[0] - 1
    row: I64
    i: I64
    with cython.nogil:
        for row in range(lengths.shape[0]):
            end: I64 = at + lengths[row]
            first: I64 = n_tokens
            while at < end:
                start: I64 = at
                kind: cython.int = kinds[text[at]]
                at += 1
                while kind == 1 and at < end and kinds[text[at]] == 1:
                    at += 1
                size: I64 = min(at - start, longest)
                if kind == 0 or (kind == 1 and size < shortest):
                    continue
                # The word stands between two spaces, and each character is hashed with its place.
                hashed: U64 = _scramble(SPACE) + _scramble((size + 1) << 32 | SPACE)
                for i in range(size):
                    hashed += _scramble((i + 1) << 32 | text[start + i])
                hashed &= ALL_BITS
                slot: U64 = hashed & mask
                key: I64 = slots[slot] - 1
                while key >= 0:
                    if hashes[key] == hashed and spans[key, 1] - spans[key, 0] == size:
                        i = 0
                        while i < size and text[start + i] == text[spans[key, 0] + i]:
                            i += 1
                        if i == size:
                            break
                    slot = (slot + 1) & mask
                    key = slots[slot] - 1
                if key < 0:
                    if 2 * n_words >= slots.shape[0]:
                        with cython.gil:
                            return None
                    key = n_words
                    n_words += 1
                    slots[slot] = n_words
                    spans[key, 0] = start
                    spans[key, 1] = start + size
                    hashes[key] = hashed
                keys[n_tokens] = key
                n_tokens += 1
            lengths[row] = n_tokens - first
    return n_tokens, n_words


def ngrams(
    lengths: I64[::1], keys: I64[::1], hashes: U64[::1], n: I64, bits: cython.int, out: I64[:, ::1]
):
    """Write the row and the hash of each run of `n` words, and return how many there are.

    A text's start and end count as words whose hash is 0. With `n` = 1, write the keys themselves.
    """
    count: I64 = 0
    first: I64 = 0
    edge: I64 = min(n - 1, 1)
    row: I64
    start: I64
    i: I64
    with cython.nogil:
        for row in range(lengths.shape[0]):
            length: I64 = lengths[row]
            for start in range(-edge, length + edge - n + 1 if length else -edge):
                window: U64 = 0
                for i in range(start, start + n):
                    window = _extended(window, hashes[keys[first + i]] if 0 <= i < length else 0)
                out[0, count] = row
                out[1, count] = window >> (64 - bits)
                if n == 1:
                    out[1, count] = keys[first + start]
                count += 1
            first += length
    return count


def drop_repeats(events: I64[:, ::1], count: I64, slots: cython.int[::1]):
    """Keep each row's first use of each key, and return how many events are left.

    `slots` is an empty hash table, whose size is a power of two above any row's events.
    """
    kept: I64 = 0
    first: I64 = 0  # of the row's kept events; slots that point before it are free
    row: I64 = -1
    mask: U64 = slots.shape[0] - 1
    at: I64
    with cython.nogil:
        for at in range(count):
            if events[0, at] != row:
                row = events[0, at]
                first = kept
            key: I64 = events[1, at]
            slot: U64 = _extended(0, key) >> 32 & mask
            while slots[slot] > first and events[1, slots[slot] - 1] != key:
                slot = (slot + 1) & mask
            if slots[slot] <= first:
                events[0, kept] = row
                events[1, kept] = key
                kept += 1
                slots[slot] = kept
    return kept


def pieces(
    text: cython.const[cython.uint][::1],
    spans: I64[:, ::1],
    n: I64,
    bits: cython.int,
    out: I64[:, ::1],
):
    """Write the word and the hash of each run of `n` characters, and return how many there are.

    A word stands between two spaces, and all digits are alike.
    """
    count: I64 = 0
    word: I64
    start: I64
    i: I64
    with cython.nogil:
        for word in range(spans.shape[0]):
            for start in range(spans[word, 0] - 1, spans[word, 1] + 2 - n):
                window: U64 = 0
                for i in range(start, start + n):
                    code: U64 = text[i] if spans[word, 0] <= i < spans[word, 1] else SPACE
                    window = _extended(window, _scramble(ZERO if ZERO < code <= ZERO + 9 else code))
                out[0, count] = word
                out[1, count] = window >> (64 - bits)
                count += 1
    return count


def add_columns(
    table: cython.double[:, :],
    indices: cython.const[I64][:],
    groups: cython.const[I64][:],
    sums: cython.double[:, ::1],
):
    """Add column indices[i] of the table to column groups[i] of the sums."""
    row: I64
    at: I64
    with cython.nogil:
        for row in range(table.shape[0]):
            at = 0
            while at < indices.shape[0]:
                group: I64 = groups[at]
                total: cython.double = sums[row, group]
                while at < indices.shape[0] and groups[at] == group:
                    total += table[row, indices[at]]
                    at += 1
                sums[row, group] = total
