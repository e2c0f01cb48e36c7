"""Characters to symbols, and spellings to word numbers."""

from array import array

import cython
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.libc.stdint import uint16_t, uint32_t, uint64_t
from cython.cimports.likelier.spelling.kernel.affixes import Affixes
from cython.cimports.likelier.spelling.kernel.common import (
    ASCII,
    CAPITAL,
    KNOWN,
    LISTED,
    LISTED_TYPO,
    LOWER,
    MAX_LENGTH,
    MIXED,
    OPENING,
    SEEN,
    UNKNOWN,
    UPPER,
    Bytes,
    Letters,
    Py_UNICODE_ISUPPER,
    Symbol,
    Text,
    address,
    character,
    clamped,
    is_apostrophe,
    mixed,
    prefetch,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Spelling, Typed

LONGEST_WORD = MAX_LENGTH
# The table is at most half full, where a run this long has a probability below 1e-20.
MAX_PROBES = cython.declare(cython.int, 256)
# A slot holds a word's number in its low 24 bits, and 8 bits of its hash above them.
WORD_BITS = cython.declare(uint32_t, 0xFFFFFF)
# Text that is copied from a PDF joins these letters. Their codes start at FIRST_LIGATURE.
FIRST_LIGATURE = cython.declare(uint32_t, 0xFB00)
LAST_LIGATURE = cython.declare(uint32_t, 0xFB06)
LIGATURES = cython.declare(cython.p_char[7], [b"ff", b"fi", b"fl", b"ffi", b"ffl", b"st", b"st"])


class Alphabet:
    """The model's letters, most frequent first. Symbol i is letters[i - 1], in either case.

    The first `native` belong to the language. Dense tables have `classes` columns: the edge of a
    word, the commonest letters, and one for all the rest.
    """

    def __init__(self, letters: str, native: int, classes: int, language: object) -> None:
        self.letters, self.native, self.classes = letters, native, classes
        self.language, self.clitics = language, Affixes(language.clitics, letters)
        self.capitals = str.maketrans(dict(language.capitals))
        symbols = {letter: symbol for symbol, letter in enumerate(letters, 1)}
        for letter, symbol in list(symbols.items()):
            if len(letter.upper()) == 1:
                symbols.setdefault(letter.upper(), symbol)
        symbols |= {big: symbols[small] for small, big in language.capitals if small in symbols}
        self.apostrophe = symbols["’"] = symbols.get("'", len(letters) + 1)
        self.characters = ord(max(symbols)) + 1
        table = array("H", [len(letters) + 1]) * self.characters
        for letter, symbol in symbols.items():
            table[ord(letter)] = symbol
        self.table = memoryview(table)
        self.symbols = cython.cast(Letters, address(self.table))

    def symbol(self, code: uint32_t) -> Symbol:
        """A character outside the alphabet gets the symbol after the last, as NUL does."""
        return self.symbols[code if code < self.characters else 0]

    def read(
        self,
        text: cython.pointer[cython.const[Text]],
        start: cython.Py_ssize_t,
        end: cython.Py_ssize_t,
        typed: cython.pointer[Typed],
    ) -> cython.bint:
        """Fill `typed` from a stretch of text. False if it is empty or too long for a word."""
        if not 0 < end - start <= MAX_LENGTH:
            return False
        typed.length = 0
        typed.foreign = False
        capitals: cython.int = 0
        typed.apostrophes = 0
        i: cython.int
        for i in range(end - start):
            code: uint32_t = character(text, start + i)
            if FIRST_LIGATURE <= code <= LAST_LIGATURE:
                joined: cython.p_char = LIGATURES[code - FIRST_LIGATURE]
                while joined[1] and typed.length + (end - start - i) < MAX_LENGTH:
                    typed.letters[typed.length] = self.symbol(joined[0])
                    typed.length, joined = typed.length + 1, joined + 1
                code = joined[0]
            symbol: Symbol = self.symbol(code)
            typed.letters[typed.length] = symbol
            typed.length += 1
            if is_apostrophe(code):
                typed.apostrophes += 1
            elif symbol > self.native:
                typed.foreign = True
            capitals += ord("A") <= code <= ord("Z") if code < ASCII else Py_UNICODE_ISUPPER(code)
        if capitals == 0:
            typed.case = LOWER
        elif capitals == 1 and Py_UNICODE_ISUPPER(character(text, start)):
            typed.case = CAPITAL
        else:
            typed.case = UPPER if capitals + typed.apostrophes == typed.length else MIXED
        return True

    def stem_length(self, typed: cython.pointer[cython.const[Typed]]) -> cython.int:
        """A word's length without an ending that any word can take, such as 's."""
        if not typed.apostrophes:
            return typed.length
        return self.clitics.stem_length(typed.letters, typed.length)

    def cased(self, word: str, case: cython.int) -> str:
        """A lower-case word, written in another case."""
        if case in (OPENING, CAPITAL):
            return word[:1].translate(self.capitals).title() + word[1:]
        return word.translate(self.capitals).upper() if case == UPPER else word


class Lexicon:
    """Words by number, likeliest first. Those below `known` are accepted and suggested; the rest
    have merely been seen, which counts towards leaving them alone."""

    def __init__(self, alphabet: Alphabet, arrays: dict, known: int) -> None:
        self.alphabet, self.arrays, self.known = alphabet, dict(arrays), known
        self.size = len(arrays["priors"])
        self.starts = cython.cast(cython.pointer[uint32_t], address(arrays["letter_starts"]))
        self.letters = cython.cast(Letters, address(arrays["letters"]))
        self.slots = cython.cast(cython.pointer[uint32_t], address(arrays["slots"]))
        self.unit_starts = cython.cast(cython.pointer[uint32_t], address(arrays["unit_starts"]))
        self.units = cython.cast(cython.pointer[uint16_t], address(arrays["units"]))
        self.priors = cython.cast(cython.p_float, address(arrays["priors"]))
        self.capitals = cython.cast(Bytes, address(arrays["capitals"]))
        self.traits = cython.cast(Bytes, address(arrays["traits"]))
        self.informality = cython.cast(cython.p_schar, address(arrays["informality"]))
        self.letter_count = len(arrays["letters"])
        self.slot_count = len(arrays["slots"])
        self.unit_count = len(arrays["units"])

    def spelling(self, word: cython.int) -> Spelling:
        row = clamped(self.starts, word, self.letter_count)
        return Spelling(self.letters + row.start, min(row.end - row.start, MAX_LENGTH))

    def pronunciation(self, word: cython.int) -> Spelling:
        """A known word's sound units."""
        row = clamped(self.unit_starts, word, self.unit_count)
        return Spelling(self.units + row.start, min(row.end - row.start, MAX_LENGTH))

    def slot(self, code: uint64_t) -> uint32_t:
        return ((code >> 32) * self.slot_count) >> 32

    def anticipate(self, letters: Letters, length: cython.int) -> cython.void:
        """Ask for the memory that `find` starts with."""
        prefetch(self.slots + self.slot(digest(letters, length)))

    def find(self, letters: Letters, length: cython.int) -> cython.int:
        code: uint64_t = digest(letters, length)
        slot: uint32_t = self.slot(code)
        for _ in range(MAX_PROBES):
            entry: uint32_t = self.slots[slot]
            word: cython.int = entry & WORD_BITS
            if word == 0 or word >= self.size:
                break
            if entry >> 24 == (code >> 24) & 0xFF:
                spelling: Spelling = self.spelling(word)
                if spelling.length == length:
                    i: cython.int = 0
                    while i < length and spelling.letters[i] == letters[i]:
                        i += 1
                    if i == length:
                        return word
            slot = slot + 1 if slot + 1 < self.slot_count else 0
        return UNKNOWN

    def traits_of(self, word: cython.int) -> cython.int:
        if not 0 <= word < self.size:
            return 0
        stored: cython.int = self.traits[word] & (LISTED - 1) | SEEN
        if word < self.known:
            return stored | KNOWN
        return stored | LISTED if self.priors[word] > LISTED_TYPO else stored

    def text(self, word: cython.int) -> str:
        """A word in lower case."""
        if not 0 <= word < self.size:
            raise IndexError(word)
        codes = cython.declare(uint32_t[MAX_LENGTH])
        letters: Text = text_of(self.alphabet.letters)
        spelling: Spelling = self.spelling(word)
        i: cython.int
        for i in range(spelling.length):
            codes[i] = character(cython.address(letters), spelling.letters[i] - 1)
        return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, codes, spelling.length)

    def number(self, word: str) -> cython.int:
        """A word's number, whatever its case, or -1."""
        text: Text = text_of(word)
        typed = cython.declare(Typed)
        if not self.alphabet.read(cython.address(text), 0, text.length, cython.address(typed)):
            return UNKNOWN
        return self.find(typed.letters, typed.length)


def digest(letters: Letters, length: cython.int) -> uint64_t:
    code: uint64_t = 0
    i: cython.int
    for i in range(length):
        code = code * 0x1003F + letters[i]
    return mixed(mixed(code))


def spell_out(alphabet: Alphabet, words: list) -> dict:
    """The arrays that hold and find `words`. The first is the empty word, a sentence boundary."""
    starts, letters = array("I", [0]), array("H")
    slots = array("I", [0]) * (2 * len(words))
    typed = cython.declare(Typed)
    for number, word in enumerate(words):
        text: Text = text_of(word)
        if alphabet.read(cython.address(text), 0, text.length, cython.address(typed)):
            letters.frombytes(cython.cast(cython.p_char, typed.letters)[: 2 * typed.length])
            code = digest(typed.letters, typed.length)
            slot = (int(code >> 32) * len(slots)) >> 32
            while slots[slot]:
                slot = (slot + 1) % len(slots)
            slots[slot] = int((code >> 24) & 0xFF) << 24 | number
        starts.append(len(letters))
    return {"letter_starts": starts, "letters": letters, "slots": slots}
