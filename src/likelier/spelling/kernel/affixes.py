"""A language's short list of endings or beginnings, in a model's symbols."""

import cython
from cython.cimports.libc.string import memcmp
from cython.cimports.likelier.spelling.kernel.affixes import MAX_AFFIX, MAX_AFFIXES
from cython.cimports.likelier.spelling.kernel.common import Letters, Symbol


class Affixes:
    def __init__(self, affixes: tuple, alphabet: str) -> None:
        """`alphabet` is the model's letters. An affix with any other is in none of its words."""
        spelled = [a for a in affixes if 0 < len(a) <= MAX_AFFIX and set(a) <= set(alphabet)]
        for affix in spelled[:MAX_AFFIXES]:
            for i, letter in enumerate(affix):
                self.letters[self.count][i] = alphabet.index(letter) + 1
            self.lengths[self.count] = len(affix)
            self.count += 1

    def opening(self, letters: Letters, length: cython.int) -> cython.int:
        """The length of the first of these that starts a word, or 0."""
        i: cython.int
        for i in range(self.count):
            if self.lengths[i] <= length and self.ends(i, letters, self.lengths[i]):
                return self.lengths[i]
        return 0

    def ends(self, affix: cython.int, letters: Letters, length: cython.int) -> cython.bint:
        size: cython.int = self.lengths[affix]
        if size > length:
            return False
        return (
            memcmp(letters + length - size, self.letters[affix], size * cython.sizeof(Symbol)) == 0
        )

    def stem_length(self, letters: Letters, length: cython.int) -> cython.int:
        """A word's length without the first of these that ends it."""
        i: cython.int
        for i in range(self.count):
            if self.lengths[i] < length and self.ends(i, letters, length):
                return length - self.lengths[i]
        return length
