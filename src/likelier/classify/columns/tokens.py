"""Words, word n-grams and character n-grams (pieces). Saved models depend on these rules."""

import re
from functools import cached_property
from typing import Any
from unicodedata import category, normalize

import numpy as np
import polars as pl

from likelier.runtime.arrays import FEW, Hashes, Ints, factorise, factorise_list, ranges, scramble

# In scripts written without spaces a character stands for a word, and n-grams do the rest.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# Words of two characters or more, as scikit-learn's CountVectorizer finds them.
PLAIN_WORD = rf"[{UNSPACED}&&[\p{{L}}\p{{N}}]]|[[\p{{L}}\p{{N}}_]--{UNSPACED}]{{2,}}"
# Any word, and any other character: "£" and "!" are evidence too.
WORD = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]+|\S"
NGRAMS = {"pairs": 2, "triples": 3}
LONGEST_WORD = 100  # characters that count; anything longer is data, and costly to cut up
PIECE_LENGTH = 4  # characters, counting a mark at each end of the word
# N-grams are hashed to this many bits, so that memory stops growing with the rows.
HASH_BITS = 20
_ODD, _KEY_SHIFT = (np.array(n, np.uint64) for n in (0x9E3779B97F4A7C15, 64 - HASH_BITS))
FEW_BYTES = 4_000  # of text, which Python splits in less time than Polars takes to start
_BLOCK = 512  # characters that are classified at once


class Tokens:
    """The words of some texts, in order: `keys` are indices into the sorted distinct `words`."""

    def __init__(self, texts: pl.Series, *, plain: bool) -> None:
        few = len(texts) <= FEW and texts.estimated_size() <= FEW_BYTES
        found = (few and _split_few(texts.to_list(), plain)) or _split_many(texts, plain)
        self.lengths, self.keys, self.words = found
        self.rows: Ints = np.arange(len(texts)).repeat(self.lengths)
        self._spelling = spelling(self.words)

    def ngrams(self, length: int) -> tuple[Ints, Ints]:
        """The row and hash of each `length`-word n-gram. A text's start and end count as words."""
        hashes, rows = self._padded_hashes
        return _windows_within(hashes, rows, length)

    def pieces(self) -> tuple[Ints, Ints]:
        """The word and hash of each piece of the distinct words. All digits are alike."""
        padded, lengths = self._spelling
        characters = _code_points(_DIGIT.sub("0", padded))
        word_ids = np.arange(len(lengths)).repeat(lengths)
        return _windows_within(scramble(characters), word_ids, PIECE_LENGTH)

    @cached_property
    def _padded_hashes(self) -> tuple[Hashes, Ints]:
        """The hash and row of each word, with a zero before and after each text that has any."""
        padding = 2 * np.sign(self.lengths)
        rows = np.arange(len(padding)).repeat(self.lengths + padding)
        hashes = np.zeros(len(rows), dtype=np.uint64)
        at = np.arange(-1, len(self.rows) - 1) + padding.cumsum().take(self.rows)
        hashes[at] = word_hashes(*self._spelling).take(self.keys)
        return hashes, rows


Split = tuple[Ints, Ints, list[str]]  # the words in each text, their keys, and the distinct words


def _split_many(texts: pl.Series, plain: bool) -> Split:
    # Splitting at spaces is cheap, and leaves only the distinct chunks to the regex.
    split = texts.fill_null("").str.split(" ")
    chunk_of, chunks = factorise(split.explode(), ordered=False)
    if not plain:
        chunks = chunks.str.normalize("NFKC").str.replace_all("’", "'", literal=True)
    found = chunks.str.to_lowercase().str.extract_all(PLAIN_WORD if plain else WORD)
    words = found.explode().drop_nulls()
    keys, distinct = factorise_list(words if plain else words.str.head(LONGEST_WORD))
    sizes, chunks_in_text = _lengths(found), _lengths(split)
    lengths = sizes.take(chunk_of)
    keys = keys.take(ranges((np.cumsum(sizes) - sizes).take(chunk_of), lengths))
    return np.add.reduceat(lengths, np.cumsum(chunks_in_text) - chunks_in_text), keys, distinct


def _split_few(texts: list[str | None], plain: bool) -> Split | None:
    """The same, unless a character is newer than Python's Unicode tables."""
    words, lengths, spacing = list[str](), [], _SPACING[plain]
    for text in texts:
        text = (text or "") if plain else normalize("NFKC", text or "").replace("’", "'")
        if "\0" in (spaced := text.lower().translate(spacing)):
            return None
        found = filter(None, spaced.split(" "))
        if plain:
            kept = [word for word in found if len(word) > 1 or spacing[ord(word)] != word]
        else:
            kept = [word[:LONGEST_WORD] for word in found]
        words += kept
        lengths.append(len(kept))
    return np.array(lengths, dtype=np.int64), *factorise_list(words)


class _Spacing(dict[int, str]):
    """For `str.translate`: puts spaces between words, by what the regex does to each character."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __missing__(self, code: int) -> str:
        start = code - code % _BLOCK
        block = [chr(each) for each in range(start, start + _BLOCK)]
        found = pl.Series([2 * c for c in block]).str.extract_all(self.pattern).list.len()
        for c, words in zip(block, found.to_list(), strict=True):
            self[ord(c)] = "\0" if category(c) == "Cn" else (" ", c, f" {c} ")[words]
        return self[code]


_SPACING = {False: _Spacing(WORD), True: _Spacing(PLAIN_WORD)}
_DIGIT = re.compile("[1-9]")


def spelling(words: list[str]) -> tuple[str, Ints]:
    """The words end to end, each between two spaces, and their lengths with those."""
    lengths = np.fromiter(map(len, words), np.int64, len(words)) + 2
    return f" {'  '.join(words)} " if words else "", lengths


def word_hashes(padded: str, lengths: Ints) -> Hashes:
    """The hash of each word of a `spelling`."""
    starts = lengths.cumsum() - lengths
    positions = np.arange(len(padded)) - starts.repeat(lengths)
    return np.add.reduceat(scramble(positions << 32 | _code_points(padded)), starts)


def window_hashes(hashes: Hashes, length: int) -> Ints:
    """The key of each run of `length` hashes."""
    count = max(len(hashes) - length + 1, 0)
    mixed = hashes[:count] * _ODD
    for start in range(1, length):
        mixed += hashes[start : start + count]
        mixed *= _ODD
    mixed >>= _KEY_SHIFT
    return mixed.view(np.int64)


def _windows_within(hashes: Hashes, groups: Ints, length: int) -> tuple[Ints, Ints]:
    """The group and key of each run that lies in one group."""
    last = groups[length - 1 :]
    inside = groups[: len(last)] == last
    return last[inside], window_hashes(hashes, length)[inside]


def _code_points(text: str) -> Any:
    return np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)


def _lengths(lists: pl.Series) -> Ints:
    return lists.list.len().to_numpy().astype(np.int64)
