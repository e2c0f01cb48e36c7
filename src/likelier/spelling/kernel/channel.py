"""P(typed | meant), told in two ways. Costs here are in tenths of a nat.

By letters: each edit has a cost that depends on the letters around it.
By sound: each sound of the word, with the letters that rightly spell it, yields some letters.
"""

import cython
from cython.cimports.libc.stdint import uint16_t
from cython.cimports.likelier.spelling.kernel.channel import MAX_GRAPHEME, Observation
from cython.cimports.likelier.spelling.kernel.common import (
    IMPOSSIBLE,
    Bytes,
    Grid,
    Letters,
    Text,
    address,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Lexicon, Spelling, Typed


class Channel:
    def __init__(self, arrays: dict, classes: int) -> None:
        self.arrays, self.classes = dict(arrays), classes
        self.edits = cython.cast(Bytes, address(arrays["edits"]))
        self.emissions = cython.cast(Bytes, address(arrays["emissions"]))
        self.strays = cython.cast(Bytes, address(arrays["strays"]))
        self.extensions = cython.cast(cython.pointer[uint16_t], address(arrays["extensions"]))
        self.units = len(arrays["unit_sounds"])
        self.graphemes = len(arrays["extensions"]) // classes

    def observe(
        self, typed: cython.pointer[cython.const[Typed]], seen: cython.pointer[Observation]
    ) -> cython.void:
        seen.letters, seen.length = typed.letters, typed.length
        j: cython.int
        k: cython.int
        for j in range(typed.length):
            seen.classes[j] = min(typed.letters[j], self.classes - 1)
        for j in range(typed.length if self.units else 0):
            before: cython.int = seen.classes[j - 1] if j else 0
            seen.strays[j] = self.strays[before * self.classes + seen.classes[j]]
            grapheme: cython.int = 0
            for k in range(MAX_GRAPHEME):
                if j + k < typed.length and (grapheme or k == 0):
                    grapheme = self.extensions[grapheme * self.classes + seen.classes[j + k]]
                    grapheme = min(grapheme, self.graphemes - 1)
                else:
                    grapheme = 0
                seen.graphemes[j][k] = grapheme

    def edit_cost(
        self, seen: cython.pointer[cython.const[Observation]], meant: Spelling
    ) -> cython.int:
        """The cheapest edits that turn the differing middle of `meant` into that of the typed."""
        x: Letters = meant.letters
        y: Letters = seen.letters
        m: cython.int = meant.length
        n: cython.int = seen.length
        first: cython.int = 0
        while first < min(m, n) and x[first] == y[first]:
            first += 1
        while first < min(m, n) and x[m - 1] == y[n - 1]:
            m, n = m - 1, n - 1

        d = cython.declare(Grid)
        k: cython.int = self.classes
        left: cython.int = min(x[first - 1], k - 1) if first else 0
        letter: cython.int = min(x[first], k - 1) if first < meant.length else 0
        # A row holds k substitutions for a letter, k insertions before it, its deletion, and
        # its swap with the next.
        row: Bytes = cython.NULL
        above: Bytes = cython.NULL
        i: cython.int
        j: cython.int
        for i in range(first, m + 1):
            right: cython.int = min(x[i + 1], k - 1) if i + 1 < meant.length else 0
            two_above: Bytes = above
            above = row
            row = self.edits + ((left * k + letter) * k + right) * (2 * k + 2)
            left, letter = letter, right
            cost: cython.int = d[i - 1][first] + above[2 * k] if i > first else 0
            d[i][first] = cost
            for j in range(first, n):
                cost += row[k + seen.classes[j]]
                if i > first:
                    cost = min(cost, d[i - 1][j + 1] + above[2 * k])
                    change: cython.int = above[seen.classes[j]]
                    cost = min(cost, d[i - 1][j] + (0 if x[i - 1] == y[j] else change))
                    if i > first + 1 and j > first and (x[i - 2] == y[j]) & (x[i - 1] == y[j - 1]):
                        cost = min(cost, d[i - 2][j - 1] + two_above[2 * k + 1])
                d[i][j + 1] = cost
        return d[m][n]

    def sound_cost(
        self, seen: cython.pointer[cython.const[Observation]], units: Spelling, limit: cython.int
    ) -> cython.int:
        """The cheapest way to spell the units as typed, or IMPOSSIBLE once it is past `limit`."""
        if units.length == 0 or self.units == 0:
            return IMPOSSIBLE
        rows = cython.declare(Grid)
        n: cython.int = seen.length
        here: cython.p_int = rows[0]
        ahead: cython.p_int = rows[1]
        i: cython.int
        j: cython.int
        k: cython.int
        here[0] = 0
        for j in range(n):
            here[j + 1] = here[j] + seen.strays[j]
        for i in range(units.length):
            row: Bytes = self.emissions + min(units.letters[i], self.units - 1) * self.graphemes
            for j in range(n + 1):
                ahead[j] = here[j] + row[0]
            for j in range(n):
                if here[j] <= limit:
                    for k in range(MAX_GRAPHEME):
                        if seen.graphemes[j][k] == 0:
                            break
                        cost: cython.int = here[j] + row[seen.graphemes[j][k]]
                        ahead[j + k + 1] = min(ahead[j + k + 1], cost)
            least: cython.int = ahead[0]
            for j in range(n):
                ahead[j + 1] = min(ahead[j + 1], ahead[j] + seen.strays[j])
                least = min(least, ahead[j + 1])
            if least > limit:
                return IMPOSSIBLE
            here, ahead = ahead, here
        return here[n] if here[n] <= limit else IMPOSSIBLE

    def costs(self, typed: str, lexicon: Lexicon, word: int) -> tuple:
        """Both costs for one known word."""
        text: Text = text_of(typed)
        read = cython.declare(Typed)
        seen = cython.declare(Observation)
        if not 0 <= word < lexicon.known:
            raise IndexError(word)
        if not lexicon.alphabet.read(cython.address(text), 0, text.length, cython.address(read)):
            return IMPOSSIBLE, IMPOSSIBLE
        self.observe(cython.address(read), cython.address(seen))
        return (
            self.edit_cost(cython.address(seen), lexicon.spelling(word)),
            self.sound_cost(cython.address(seen), lexicon.pronunciation(word), IMPOSSIBLE),
        )
