"""Reads pocketsphinx's binary trigram model, on which Sphinx's own exporters crash.

The file is a trie keyed by an n-gram's last word first. After the header come three tables of
quantised logarithms, the unigrams, two bit-packed arrays of records, and the words. A record's
`next` is where its children start in the following array.
"""

import struct
from pathlib import Path

import numpy as np

from likelier.spelling.training.arrays import Ints
from likelier.spelling.training.context.ngrams import (
    BOUNDARY,
    Level,
    NgramModel,
    from_backoff,
    pack_keys,
)

MAGIC = b"Trie Language Model\x03"
QUANTUM_BITS = 16
LOG_BASE = 1.0001


def read_sphinx(path: Path) -> NgramModel:
    data = path.read_bytes()
    if not data.startswith(MAGIC):
        raise ValueError(f"{path} is not a Sphinx trigram model")
    size, pairs, triples, _ = struct.unpack_from("<4I", data, len(MAGIC))
    at = len(MAGIC) + 16
    quanta = np.frombuffer(data, "<f4", 3 << QUANTUM_BITS, at)
    pair_shares, pair_backoffs, triple_shares = LOG_BASE ** quanta.reshape(3, -1).astype(float)
    at += quanta.nbytes
    unigrams = np.frombuffer(
        data, [("p", "<f4"), ("backoff", "<f4"), ("next", "<u4")], size + 1, at
    )
    at += unigrams.nbytes
    word_bits = size.bit_length()
    (first, backoff, share, children), at = _records(
        data, at, pairs + 1, [word_bits, QUANTUM_BITS, QUANTUM_BITS, triples.bit_length()]
    )
    (earliest, triple_share), at = _records(data, at, triples + 1, [word_bits, QUANTUM_BITS])
    words = data[at + 4 :].decode().split("\0")[:-1]

    # The header's counts are upper bounds.
    second = np.repeat(np.arange(size), np.diff(unigrams["next"].astype(np.int64)))
    pairs = len(second)
    parent = np.repeat(np.arange(pairs), np.diff(children[: pairs + 1]))
    triples = len(parent)
    pair_keys = pack_keys(first[:pairs], second)
    triple_keys = pack_keys(earliest[:triples], first[parent], second[parent])
    return from_backoff(
        [BOUNDARY if word in ("<s>", "</s>") else word for word in words],
        LOG_BASE ** unigrams["p"][:size].astype(float),
        LOG_BASE ** unigrams["backoff"][:size].astype(float),
        Level.of(pair_keys, pair_shares[share[:pairs]]),
        Level.of(pair_keys, pair_backoffs[backoff[:pairs]]),
        Level.of(triple_keys, triple_shares[triple_share[:triples]]),
    )


def _records(data: bytes, at: int, count: int, widths: list[int]) -> tuple[list[Ints], int]:
    """Each field of `count` bit-packed records, and where the array's padding ends."""
    raw = np.frombuffer(data, np.uint8)
    bit = np.arange(count, dtype=np.int64) * sum(widths)
    fields = []
    for width in widths:
        window = sum(raw[at + (bit >> 3) + i].astype(np.int64) << 8 * i for i in range(4))
        fields.append(window >> (bit & 7) & (1 << width) - 1)
        bit = bit + width
    return fields, at + (count * sum(widths) + 7) // 8 + 8
