"""Words, word n-grams and character n-grams (pieces). Saved models depend on these rules."""

import numpy as np
import polars as pl

from likelier.classify.kernel import loops
from likelier.runtime.arrays import Hashes, Ints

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
_FIRST_SLOTS = 2**18  # of the table of distinct words, which grows if it must
_BLOCK, _UNKNOWN = 512, 3  # characters are classified a block at a time, when first met
_KINDS = {plain: np.full(0x110000, _UNKNOWN, dtype=np.uint8) for plain in (False, True)}
_FOLDED = {
    True: pl.first().str.to_lowercase(),
    False: pl.first().str.normalize("NFKC").str.replace_all("’", "'").str.to_lowercase(),
}


class Tokens:
    """The words of some texts, in order: `keys` are indices into the distinct `words`."""

    def __init__(self, texts: pl.Series, *, plain: bool) -> None:
        folded = _folded(texts, plain)
        text = "".join(folded)
        self._text = memoryview(text.encode("utf-32-le")).cast("I")
        size, found = min(2 << len(text).bit_length(), _FIRST_SLOTS), None
        limits = (2, len(text)) if plain else (1, LONGEST_WORD)
        while not found:
            self.lengths: Ints = np.fromiter(map(len, folded), np.int64, len(folded))
            keys, spans = np.empty(len(text), np.int64), np.empty((size // 2, 2), np.int64)
            hashes, slots = np.empty(size // 2, np.uint64), np.zeros(size, np.int32)
            arrays = self.lengths.data, keys.data, spans.data, hashes.data, slots.data
            found = loops.split(self._text, _KINDS[plain].data, *limits, *arrays)
            size *= 8
        self.keys: Ints = keys[: found[0]]
        self.hashes: Hashes = hashes[: found[1]]  # of the distinct words
        self._spans = spans[: found[1]]
        self.words = [text[start:end] for start, end in zip(*self._spans.T.tolist(), strict=True)]
        self._slots = 2 << (max(self.lengths.tolist(), default=0) + 1).bit_length()

    def ngrams(self, length: int, *, once: bool = False) -> tuple[Ints, Ints]:
        """The row and key of each word or n-gram, or of each `once` a text."""
        events, count = ngrams(self.lengths, self.keys, self.hashes, length)
        if once:
            count = loops.drop_repeats(events.data, count, np.zeros(self._slots, np.int32).data)
        return events[0, :count], events[1, :count]

    def pieces(self) -> tuple[Ints, Ints]:
        """The word and hash of each piece of the distinct words. All digits are alike."""
        out = np.empty((2, sum(map(len, self.words))), np.int64)
        count = loops.pieces(self._text, self._spans.data, PIECE_LENGTH, HASH_BITS, out.data)
        return out[0, :count], out[1, :count]


def ngrams(lengths: Ints, keys: Ints, hashes: Hashes, length: int) -> tuple[Ints, int]:
    """The n-grams' rows over their hashes, and their number. A text's start and end are words."""
    out = np.empty((2, len(keys) + len(lengths)), np.int64)
    return out, loops.ngrams(lengths.data, keys.data, hashes.data, length, HASH_BITS, out.data)


def _folded(texts: pl.Series, plain: bool) -> list[str]:
    """The texts as the model reads them, with all their characters classified.

    Beyond ASCII, Polars decides: Python's tables of Unicode differ with its version.
    """
    strings = (texts.fill_null("") if texts.has_nulls() else texts).to_list()
    folded, kinds = [*map(str.lower, strings)], _KINDS[plain]
    blocks = {0} if kinds[127] == _UNKNOWN else set()
    if others := [at for at, text in enumerate(strings) if not text.isascii()]:
        frame = pl.Series("", [strings[at] for at in others], pl.String).to_frame()
        found = frame.select(_FOLDED[plain]).to_series().to_list()
        for at, text in zip(others, found, strict=True):
            folded[at] = text
        codes = np.frombuffer("".join(found).encode("utf-32-le"), np.uint32)
        blocks.update((codes[kinds[codes] == _UNKNOWN] // _BLOCK).tolist())
    for block in blocks:
        start = block * _BLOCK
        doubled = pl.Series([2 * chr(code) for code in range(start, start + _BLOCK)])
        words = doubled.str.extract_all(PLAIN_WORD if plain else WORD).list.len()
        kinds[start : start + _BLOCK] = words.to_numpy().astype(np.uint8)
    return folded
