"""The network's training text, and its examples."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import sources

from likelier.spelling.kernel.symbols import Symbols

PHRASE = 8  # tokens; a line that shares so many with held-out text is dropped
REPEAT = 6  # tokens; a line is dropped if most of its runs of so many have come before
MARGIN = 16  # edges at each end, for the window to rest on
USUAL_TYPOS = 5e-4  # listed ones, for each word
SOURCE_WORDS, FILE_WORDS = 10_000, 2000  # what the prior of a rate of typos counts as
LEAST_CARELESSNESS = 0.3  # a project that runs a spelling checker still has wrong real words


def rated(texts: Iterable[Sequence[str]]) -> Iterator[tuple[str, float]]:
    """Each file of some sources, and how many times the usual rate of typos its writer has."""
    listed = {typed for typed, _ in sources.typo_pairs() if len(typed) > 4}
    for files in texts:
        typos = np.array([len(listed.intersection(file.split())) for file in files]) / USUAL_TYPOS
        words = np.array([file.count(" ") for file in files])
        prior = (typos.sum() + SOURCE_WORDS) / (words.sum() + SOURCE_WORDS)
        rates = (typos + FILE_WORDS * prior) / (words + FILE_WORDS)
        yield from zip(files, rates + LEAST_CARELESSNESS, strict=True)


def encode(symbols: Symbols, files: Iterable[tuple[str, float]]) -> np.ndarray:
    """Each token's entry, row and shape, and its file's rate in tenths. Entry 0 ends a line."""
    parts = []
    for text, rate in files:
        items = np.frombuffer(symbols.encode(text), np.uint16).reshape(-1, 3)
        parts.append(np.c_[items, np.full(len(items), min(10 * rate, 255), np.uint16)])
    return np.concatenate([np.zeros((0, 4), np.uint16), *parts])


def _runs(entries: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The hashes of all runs of tokens within a line, and where each starts."""
    count = len(entries) - length + 1
    hashes, whole = np.zeros(count, np.uint64), np.ones(count, bool)
    for i in range(length):
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes += entries[i : i + count]
        whole &= entries[i : i + count] > 0
    return hashes[whole], np.flatnonzero(whole)


def distinct(items: np.ndarray, held_out: np.ndarray) -> np.ndarray:
    """The lines that neither repeat earlier ones nor overlap the held-out items."""
    entries = items[:, 0]
    lines = np.cumsum(np.r_[0, entries[:-1] == 0], dtype=np.int32)
    count = lines[-1] + 1
    hashes, starts = _runs(entries, REPEAT)
    firsts = starts[np.unique(hashes, return_index=True)[1]]
    kept = 2 * np.bincount(lines[firsts], None, count) > np.bincount(lines[starts], None, count)
    if len(held_out) > PHRASE:
        hashes, starts = _runs(entries, PHRASE)
        known = np.unique(_runs(held_out[:, 0], PHRASE)[0])
        at = np.minimum(np.searchsorted(known, hashes), len(known) - 1)
        kept[lines[starts[known[at] == hashes]]] = False
    return items[kept[lines]]


def join(
    parts: Iterable[tuple[np.ndarray, int]], is_word: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """All the items, and the positions of the words. Each part counts some whole times."""
    margin = np.zeros((MARGIN, 4), np.uint16)
    items, examples, size = [margin], [], MARGIN
    for part, times in parts:
        examples += [np.flatnonzero(is_word[part[:, 1]]).astype(np.int32) + size] * times
        items.append(part)
        size += len(part)
    return np.concatenate([*items, margin]), np.concatenate(examples)
