"""Writes the words of Chinese and their bigrams, from open-gram's model and wordfreq's list.

python models/chinese_words.py src/likelier/spelling/engines/neural/bigrams.likelier.xz
"""

import lzma
import sys
from math import exp, log
from pathlib import Path

import numpy as np
import wordfreq
from sources import debian

from likelier.io import storage
from likelier.spelling.engines.neural.characters import characters
from likelier.spelling.engines.neural.lexicon import KIND, LONGEST, MARKS, STEP

BIGRAMS = 800_000  # of 2.5 million: those that lower the model's entropy most
RAREST, RAREST_ADDED = (
    19.0,
    16.0,
)  # costs: of open-gram's words, and of those that only wordfreq has
# The tables that SunPinyin's nodes index, and the bits of a word's number.
PROBABILITIES, BACKOFFS, WORD_BITS = 1 << 16, 1 << 14, 18


def open_gram() -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The words, each one's probability, and each bigram's two words and conditional one."""
    (folder,) = debian("sunpinyin-data").glob("usr/lib/*/sunpinyin/data")
    names, data = ((folder / name).read_bytes() for name in ("pydict_sc.bin", "lm_sc.t3g"))
    words = names[np.frombuffer(names, "<u4", 3)[2] :].decode("utf-32-le").split("\0")
    _, _, *sizes, _ = header = np.frombuffer(data, "<u4", 6)
    table = np.frombuffer(data, "<f4", PROBABILITIES, header.nbytes)
    start = header.nbytes + 4 * (PROBABILITIES + BACKOFFS)
    nodes = np.frombuffer(data, "<u4", 3 * sum(sizes), start).reshape(-1, 3).astype(np.int64)
    _, singles, pairs = np.split(nodes, np.cumsum(sizes[:2]))  # each ends in a sentinel
    children = (singles[:, 2] >> 25 << 16) + (singles[:, 1] >> 16)
    firsts, seconds = (level[:-1, 0] % (1 << WORD_BITS) for level in (singles, pairs))
    shares = np.zeros(len(words))
    shares[firsts] = table[singles[:-1, 1] % PROBABILITIES]
    parents = np.repeat(firsts, np.diff(children))
    return words, shares, parents, seconds, table[pairs[:-1, 1] % PROBABILITIES].astype(float)


def is_kept(word: str) -> bool:
    return word in set(MARKS) or (0 < len(word) <= LONGEST and characters().keys() >= set(word))


def build() -> bytes:
    names, shares, firsts, seconds, given = open_gram()
    costs = {w: -log(p) for w, p in zip(names, shares, strict=True) if p and is_kept(w)}
    costs = {word: cost for word, cost in costs.items() if cost < RAREST}
    for word, share in wordfreq.get_frequency_dict("zh", "large").items():
        if word in costs:
            costs[word] = -log((exp(-costs[word]) + share) / 2)  # open-gram has little formal text
        elif is_kept(word) and -log(share) < RAREST_ADDED:
            costs[word] = -log(share)
    words = sorted(costs, key=lambda word: (round(costs[word] / STEP), word))
    numbers = {word: number for number, word in enumerate(words)}
    renumbered = np.array([numbers.get(name, -1) for name in names])

    lifts = np.log(given / shares[seconds])
    worth = shares[firsts] * (given * lifts - given + shares[seconds])
    usable = np.flatnonzero((renumbered[firsts] >= 0) & (renumbered[seconds] >= 0))
    kept = usable[np.argsort(-worth[usable], kind="stable")[:BIGRAMS]]
    kept = kept[np.lexsort((renumbered[seconds[kept]], renumbered[firsts[kept]]))]
    rows, columns = renumbered[firsts[kept]], renumbered[seconds[kept]]
    # What a word's bigrams leave of its probability goes to the other words, by their own.
    left, others = (
        1 - np.bincount(rows, mass[kept], len(words)) for mass in (given, shares[seconds])
    )
    gaps = np.where(np.diff(rows, prepend=-1), columns, np.diff(columns, prepend=0))
    arrays = {
        "words": "\n".join(words).encode(),
        "costs": np.rint([costs[word] / STEP for word in words]).astype(np.uint8),
        "backoffs": np.rint(np.log(others / left.clip(0.01)) / STEP).astype(np.int8),
        "sizes": np.bincount(rows, minlength=len(words)).astype(np.uint32),
        # Each byte of the gaps between a row's words is stored apart, which compresses better.
        "gaps": gaps.astype("<u4").view(np.uint8).reshape(-1, 4).T.copy(),
        "links": np.rint(-lifts[kept] / STEP).astype(np.int8),
    }
    return lzma.compress(storage.dumps(KIND, {}, arrays), preset=9 | lzma.PRESET_EXTREME)


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(build())
