"""Words, word n-grams and character n-grams (pieces). Saved models depend on these rules."""

from functools import cached_property

import numpy as np
import polars as pl

from likelier.runtime.arrays import Hashes, Ints, factorise, ranges, scramble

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
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Tokens:
    """The words of some texts, in order: `keys` are indices into the sorted distinct `words`."""

    def __init__(self, texts: pl.Series, *, plain: bool) -> None:
        # Splitting at spaces is cheap, and leaves only the distinct chunks to the regex.
        split = texts.fill_null("").str.split(" ")
        chunk_of, chunks = factorise(split.explode(), ordered=False)
        if not plain:
            chunks = chunks.str.normalize("NFKC").str.replace_all("’", "'", literal=True)
        found = chunks.str.to_lowercase().str.extract_all(PLAIN_WORD if plain else WORD)
        words = found.explode().drop_nulls()
        keys, self.words = factorise(words if plain else words.str.head(LONGEST_WORD))
        sizes = _lengths(found)
        lengths = sizes.take(chunk_of)
        self.n_texts = len(texts)
        chunks_in_text = _lengths(split)
        self.lengths = np.add.reduceat(lengths, np.cumsum(chunks_in_text) - chunks_in_text)
        self.rows: Ints = np.repeat(np.arange(len(texts)), self.lengths)
        self.keys: Ints = keys.take(ranges((np.cumsum(sizes) - sizes).take(chunk_of), lengths))

    def ngrams(self, length: int) -> tuple[Ints, Ints]:
        """The row and hash of each `length`-word n-gram. A text's start and end count as words."""
        hashes, rows = self._padded_hashes
        inside = rows[: len(rows) - length + 1] == rows[length - 1 :]
        return rows[length - 1 :][inside], window_hashes(hashes, length)[inside]

    def pieces(self) -> tuple[Ints, Ints]:
        """The word and hash of each piece of the distinct words. All digits are alike."""
        characters, word_ids = _characters(self.words)
        digit = (characters >= ord("0")) & (characters <= ord("9"))
        inside = word_ids[: len(word_ids) - PIECE_LENGTH + 1] == word_ids[PIECE_LENGTH - 1 :]
        hashes = window_hashes(scramble(np.where(digit, ord("0"), characters)), PIECE_LENGTH)
        return word_ids[PIECE_LENGTH - 1 :][inside], hashes[inside]

    @cached_property
    def _padded_hashes(self) -> tuple[Hashes, Ints]:
        """The hash and row of each word, with a zero before and after each text that has any."""
        padding = 2 * (self.lengths > 0)
        rows = np.repeat(np.arange(self.n_texts), self.lengths + padding)
        hashes = np.zeros(len(rows), dtype=np.uint64)
        at = np.arange(len(self.rows)) + np.cumsum(padding)[self.rows] - 1
        hashes[at] = word_hashes(self.words)[self.keys]
        return hashes, rows


def word_hashes(words: pl.Series) -> Hashes:
    """The hash of each word."""
    characters, word_ids = _characters(words)
    starts = np.searchsorted(word_ids, np.arange(len(words)))
    positions = np.arange(len(word_ids)) - starts[word_ids]
    return np.add.reduceat(scramble(positions << 32 | characters), starts)


def _characters(words: pl.Series) -> tuple[Ints, Ints]:
    """The characters of the words, each between spaces, and whose they are."""
    padded = " " + words + " "
    codes = np.frombuffer(padded.str.join("").item().encode("utf-32-le"), dtype=np.uint32)
    lengths = padded.str.len_chars().to_numpy()
    return codes.astype(np.int64), np.repeat(np.arange(len(padded)), lengths)


def window_hashes(hashes: Hashes, length: int) -> Ints:
    """The key of each run of `length` hashes."""
    count = max(len(hashes) - length + 1, 0)
    mixed = np.zeros(count, dtype=np.uint64)
    for start in range(length):
        mixed += hashes[start : start + count]
        mixed *= _ODD
    return (mixed >> np.uint64(64 - HASH_BITS)).view(np.int64)


def _lengths(lists: pl.Series) -> Ints:
    return lists.list.len().to_numpy().astype(np.int64)
