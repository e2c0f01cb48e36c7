"""The context network's vocabulary, and a line of text as a sequence of its entries.

An entry is a word, a punctuation mark or a class of rare words, such as "-ing". The commonest
have rows of their own in the network's tables. Training reads its text through this module too.
"""

from array import array

import cython
from cython.cimports.libc.stdint import uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.likelier.spelling.kernel.common import (
    APOSTROPHE,
    COMMA,
    CURLY_APOSTROPHE,
    CURLY_QUOTE,
    HYPHEN,
    OPENING_QUOTE,
    QUOTE,
    SEMICOLON,
    SLASH,
    Py_UNICODE_ISALPHA,
    Text,
    address,
    character,
    mixed,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.symbols import (
    CODE,
    EDGE,
    INITIALS,
    LINE_ROOM,
    MARK,
    NUMBER,
    PROPER_NAME,
    RARE,
    REACH,
    UNSPELLED,
    Item,
    Line,
)
from cython.cimports.likelier.spelling.kernel.tokens import (
    END,
    LINE,
    OPAQUE,
    WORD,
    Kind,
    Scanner,
    advance,
)

SPECIALS = UNSPELLED
LONGEST_ENDING = cython.declare(cython.int, 4)
MAX_PROBES = cython.declare(cython.int, 64)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def extended(code: uint64_t, c: uint32_t) -> uint64_t:
    """A hash with one more character. Case and the curl of quotation marks do not count."""
    if ord("A") <= c <= ord("Z"):
        c |= 32
    elif OPENING_QUOTE <= c <= CURLY_QUOTE:
        c = APOSTROPHE if c <= CURLY_APOSTROPHE else QUOTE
    return code * 0x1003F + c


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hashed(
    text: cython.pointer[cython.const[Text]], start: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> uint64_t:
    """From the last character to the first, so that an ending's hash needs only its hyphen."""
    code: uint64_t = 0
    at: cython.Py_ssize_t
    for at in range(end - 1, start - 1, -1):
        code = extended(code, character(text, at))
    return code


def begin(line: cython.pointer[Line]) -> cython.void:
    memset(line.items, 0, REACH * cython.sizeof(Item))
    line.end = REACH


def finish(line: cython.pointer[Line]) -> cython.void:
    memset(line.items + line.end, 0, REACH * cython.sizeof(Item))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def append(line: cython.pointer[Line], item: Item) -> cython.int:
    if line.end == REACH + LINE_ROOM:
        return 0
    line.items[line.end] = item
    line.end += 1
    return line.end - 1


class Symbols:
    def __init__(self, arrays: dict, rows: int) -> None:
        self.arrays, self.rows = dict(arrays), rows
        self.slots = cython.cast(cython.pointer[uint16_t], address(arrays["slots"]))
        self.keys = cython.cast(cython.pointer[uint32_t], address(arrays["keys"]))
        self.classes = cython.cast(cython.pointer[uint16_t], address(arrays["classes"]))
        self.slot_count, self.size = len(arrays["slots"]), len(arrays["keys"])
        one: Text = text_of("one")
        self.one = self.find(hashed(cython.address(one), 0, one.length))

    def find(self, code: uint64_t) -> cython.int:
        """The entry that has a hash, or 0."""
        code = mixed(mixed(code))
        slot: uint32_t = ((code >> 32) * self.slot_count) >> 32
        for _ in range(MAX_PROBES):
            entry: cython.int = self.slots[slot]
            if not 0 < entry < self.size:
                break
            if self.keys[entry] == cython.cast(uint32_t, code >> 8):
                return entry
            slot = slot + 1 if slot + 1 < self.slot_count else 0
        return 0

    def word(
        self,
        text: cython.pointer[cython.const[Text]],
        start: cython.Py_ssize_t,
        end: cython.Py_ssize_t,
    ) -> Item:
        first: uint32_t = character(text, start)
        case: cython.int = ord("A") <= first <= ord("Z")
        case += 2 * (end > start + 1 and ord("A") <= character(text, start + 1) <= ord("Z"))
        entry: cython.int = self.find(hashed(text, start, end))
        if 0 < entry < self.rows:
            return Item(entry, entry, case * INITIALS)
        row: cython.int = PROPER_NAME if case else self.classes[entry] if entry else 0
        length: cython.int = min(LONGEST_ENDING, end - start - 2)
        while not row and length > 0:
            row = self.find(extended(hashed(text, end - length, end), HYPHEN))
            length -= 1
        row = row if 0 < row < self.rows else RARE
        initial: uint32_t = (first | 32) - ord("a")
        return Item(entry or row, row, case * INITIALS + (initial + 1 if initial < 26 else 0))

    def add_mark(self, line: cython.pointer[Line], mark: uint32_t) -> cython.void:
        entry: cython.int = self.find(extended(0, mark))
        entry = entry if 0 < entry < self.rows else MARK
        if line.items[line.end - 1].entry != entry:
            append(line, Item(entry, entry, 0))

    def add(
        self, line: cython.pointer[Line], scanner: cython.pointer[cython.const[Scanner]], kind: Kind
    ) -> cython.int:
        """Add the scanner's last token. Returns its index if it is a word that found room, or 0."""
        text = scanner.text
        c: uint32_t
        if kind == WORD:
            # The scanner passes over these inside a compound.
            c = character(text, scanner.start - 1)
            if c in (HYPHEN, SLASH):
                self.add_mark(line, c)
            return append(line, self.word(text, scanner.start, scanner.at))
        c = character(text, scanner.start)
        if kind == OPAQUE:
            entry: cython.int = NUMBER if ord("0") <= c <= ord("9") else CODE
            if c == ord("1") and scanner.at == scanner.start + 1 and self.one:
                entry = self.one  # unlike other numbers, it takes a singular
            append(line, Item(entry, entry, 0))
            c = character(text, scanner.at - 1)
            if c in (COMMA, SEMICOLON):
                self.add_mark(line, c)
        elif not Py_UNICODE_ISALPHA(c):
            self.add_mark(line, c)
        return 0

    def encode(self, text: str) -> bytearray:
        """The items of a text, with an edge after each line."""
        view: Text = text_of(text)
        scanner: Scanner = Scanner(cython.address(view), 0, 0, 0)
        line = cython.declare(Line)
        begin(cython.address(line))
        encoded = bytearray()
        kind: Kind = LINE
        while kind != END:
            kind = advance(cython.address(scanner))
            if kind < LINE:
                self.add(cython.address(line), cython.address(scanner), kind)
            if kind >= LINE or line.end > LINE_ROOM:
                line.items[line.end] = Item(EDGE, EDGE, 0)
                size = (line.end - REACH + (kind >= LINE)) * cython.sizeof(Item)
                encoded += cython.cast(cython.p_char, line.items + REACH)[:size]
                line.end = REACH
        return encoded


def file_entries(spellings: list) -> dict:
    """The arrays that find entries by their spellings."""
    keys, slots = array("I", [0]) * len(spellings), array("H", [0]) * (2 * len(spellings))
    for entry in range(UNSPELLED, len(spellings)):
        text: Text = text_of(spellings[entry])
        code: uint64_t = mixed(mixed(hashed(cython.address(text), 0, text.length)))
        slot = (int(code >> 32) * len(slots)) >> 32
        while slots[slot]:
            slot = (slot + 1) % len(slots)
        slots[slot], keys[entry] = entry, cython.cast(uint32_t, code >> 8)
    return {"keys": keys, "slots": slots}
