"""Counts how often some words and phrases are used in any texts, the parts of names included.

A token is a run between spaces, and a line end is a token too. Markup and the syntax of strings
part tokens as well, since they would make a word of a sentence look like code.
"""

import cython
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.likelier.spelling.kernel.common import (
    ASCII,
    BLANK,
    LINE_FEED,
    Py_UNICODE_ISALNUM,
    Py_UNICODE_ISSPACE,
    Text,
    character,
    is_apostrophe,
    mixed,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.phrases import PhraseTable, Slot
from cython.cimports.likelier.spelling.kernel.uses import Notable, Py_UNICODE_ISDECIMAL, Span

from likelier.spelling.language import folded

LONGEST_TOKEN = 200  # a longer one is data
LONGEST = cython.declare(cython.Py_ssize_t, LONGEST_TOKEN)

MAY_PART = cython.declare(uint8_t[128])  # the characters of ASCII at which a gap may start
for code in range(128):
    MAY_PART[code] = chr(code).isspace() or chr(code) in "<>\\(=]"


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def peek(text: cython.pointer[Text], at: cython.Py_ssize_t) -> cython.Py_UCS4:
    return character(text, at)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_small(c: cython.Py_UCS4) -> cython.bint:
    """Whether it is any letter but A to Z."""
    return "a" <= c <= "z" or (c > "\x7f" and Py_UNICODE_ISALNUM(c) and not Py_UNICODE_ISDECIMAL(c))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_in_name(c: cython.Py_UCS4) -> cython.bint:
    return c == "_" or Py_UNICODE_ISALNUM(c)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def gap_at(text: cython.pointer[Text], at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The length of what parts two tokens here, or 0."""
    c: cython.Py_UCS4 = character(text, at)
    end: cython.Py_ssize_t = at + 1
    if c == "<":  # a plain tag
        end += peek(text, end) == "/"
        if not "a" <= peek(text, end) <= "z":
            return 0
        while is_in_name(peek(text, end)):
            end += 1
        return end + 1 - at if peek(text, end) == ">" else 0
    if c == ">":  # the end of a tag with attributes
        return peek(text, at - 1) in "\"'"
    if c == "\\":
        return 2 * (peek(text, end) in "nt")
    if c in "(=":  # before a string, which may have a prefix
        end += "a" <= peek(text, end) <= "z"
        return end - at if peek(text, end) in "\"'" else 0
    if c == "]":  # before a link's target
        return peek(text, end) == "("
    return c == "—" or Py_UNICODE_ISSPACE(c)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_token(text: cython.pointer[Text], at: cython.Py_ssize_t) -> Span:
    """The first from here on. Past the last, it starts at the end of the text."""
    c: uint32_t
    gap: cython.Py_ssize_t
    while True:
        while (c := character(text, at)) == BLANK:
            at += 1
        if c == LINE_FEED:
            return Span(at, at + 1)
        if (c < ASCII and not MAY_PART[c]) or not (gap := gap_at(text, at)):
            break
        at += gap
    start: cython.Py_ssize_t = at
    while True:
        at += 1
        while (c := character(text, at)) < ASCII and not MAY_PART[c]:
            at += 1
        if c in (BLANK, LINE_FEED) or gap_at(text, at):
            return Span(start, at)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def end_of_part(
    text: cython.pointer[Text], start: cython.Py_ssize_t, stop: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """Where the part of a token that starts here ends, as in HTTP|Server|'s. If none, `start`."""
    at: cython.Py_ssize_t = start
    while at < stop and "A" <= peek(text, at) <= "Z":
        at += 1
    if at > start + 1:
        return at - (at < stop and "a" <= peek(text, at) <= "z")
    if at == stop or not is_small(peek(text, at)):
        return at
    while at < stop and is_small(peek(text, at)):
        at += 1
    if at + 1 < stop and is_apostrophe(peek(text, at)) and "a" <= peek(text, at + 1) <= "z":
        if peek(text, at + 1) == "s" and (at + 2 == stop or not is_in_name(peek(text, at + 2))):
            return at
        at += 1
        while at < stop and "a" <= peek(text, at) <= "z":
            at += 1
    return at


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hashed(
    text: cython.pointer[Text], start: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> uint64_t:
    """The same in either case. Beyond ASCII it is 0, since only Python can fold that."""
    value: uint64_t = 0
    bits: uint32_t = 0
    at: cython.Py_ssize_t
    for at in range(start, end):
        c: uint32_t = character(text, at)
        value, bits = value * 1_000_003 + (c | 32), bits | c
    return mixed(value) | 1 if bits < ASCII else 0


@cython.cfunc
def key_of(word: str) -> uint64_t:
    text: Text = text_of(word)
    return hashed(cython.address(text), 0, text.length)


@cython.cfunc
@cython.exceptval(check=False)
def past_neighbour(
    text: cython.pointer[Text], start: cython.Py_ssize_t, step: cython.int
) -> cython.Py_ssize_t:
    """Past some blanks and a word, either way. It stays at `start` unless both are there."""
    word: cython.Py_ssize_t = start
    while peek(text, word) == " ":
        word += step
    end: cython.Py_ssize_t = word
    while "a" <= peek(text, end) <= "z" or peek(text, end) == "'":
        end += step
    return end if start != word != end else start


def neighbours(before: str, after: str) -> tuple:
    """The two words on each side of a place, in order, with the spaces toward it.

    They are in lower case. One is empty if punctuation or code comes first.
    """
    before, after = before.lower(), after.lower()
    text: Text = text_of(before)
    left: cython.Py_ssize_t = past_neighbour(cython.address(text), text.length - 1, -1) + 1
    first: cython.Py_ssize_t = past_neighbour(cython.address(text), left - 1, -1) + 1
    text = text_of(after)
    right: cython.Py_ssize_t = past_neighbour(cython.address(text), 0, 1)
    last: cython.Py_ssize_t = past_neighbour(cython.address(text), right, 1)
    return before[first:left], before[left:], after[:right], after[right:last]


@cython.final
@cython.cclass
class UseCounter:
    """Counts the tokens that hold each wanted word, and all the `tokens`.

    With `every`, all words are wanted. A phrase counts if its parts follow each other on a line.
    One thread at a time may use it.
    """

    tokens = cython.declare(cython.Py_ssize_t, visibility="readonly")
    every: cython.bint
    strange: set
    counts: dict  # of the tokens that only Python can read
    words: PhraseTable  # counts the others
    strange_words: PhraseTable
    table: PhraseTable
    chosen: list  # the phrases
    keys: list
    notable: cython.pointer[Notable]
    room: cython.Py_ssize_t

    def __init__(self, wanted: set, strange: set, every: bool = False, phrases=()) -> None:
        self.counts, self.strange, self.every = dict.fromkeys(wanted, 0), strange, every
        self.words, self.strange_words = PhraseTable(len(wanted)), PhraseTable(len(strange))
        key: uint64_t
        for word in wanted:
            if key := key_of(word):
                self.words.add(key)
                if word in strange:
                    self.strange_words.add(key)
        self.table, self.chosen, self.keys = PhraseTable(3 * len(phrases) // 2), [], []
        for phrase in phrases:
            self.choose(phrase)

    @cython.cfunc
    def choose(self, phrase: str):
        text: Text = text_of(phrase)
        at: cython.Py_ssize_t = 0
        self.table.length = 0
        while at < text.length:
            end: cython.Py_ssize_t = end_of_part(cython.address(text), at, text.length)
            if end > at:
                self.table.push(hashed(cython.address(text), at, end))
            at = max(end, at + 1)
        if self.table.length > 1:
            self.chosen.append(phrase)
            self.keys.append(self.table.enter())

    def __dealloc__(self) -> None:
        free(self.notable)

    @property
    def times(self) -> dict:
        """How many tokens hold each word."""
        times = self.counts.copy()
        key: uint64_t
        for word in () if self.every else times:
            if key := key_of(word):
                times[word] += self.words.find(key).count
        return times

    def phrases(self) -> dict:
        """The count of each phrase that has come."""
        counts = {}
        i: cython.Py_ssize_t
        for i in range(len(self.keys)):
            if count := self.table.find(self.keys[i]).count:
                counts[self.chosen[i]] = count
        return counts

    def count(self, string: str, settled: set) -> list:
        """Count a text. Returns its tokens that hold a strange word, unless they are `settled`.

        Each comes with its wanted words, and the tokens before and after it.
        """
        text: Text = text_of(string)
        size: cython.Py_ssize_t
        with cython.nogil:
            size = self.scan(cython.address(text))
        if size < 0:
            raise MemoryError
        found: list = []
        i: cython.Py_ssize_t
        for i in range(size):
            it: Notable = self.notable[i]
            token: str = string[it.token.start : it.token.end]
            if it.is_counted and token in settled:
                continue
            words: list = self.words_of(token)
            for word in () if it.is_counted else words:
                self.counts[word] = self.counts.get(word, 0) + 1
            if not (self.strange.isdisjoint(words) or token in settled):
                before = string[it.before.start : it.before.end]
                found.append((token, words, before, string[it.after.start : it.after.end]))
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scan(self, whole: cython.pointer[Text]) -> cython.Py_ssize_t:
        """Count a text but for its `notable` tokens. Their number, or -1 if memory ran out."""
        copy: Text = whole[0]  # which no store can change, so it stays in registers
        text = cython.address(copy)
        size: cython.Py_ssize_t = 0
        i: cython.int
        token: Span = Span(0, 0)
        slots = cython.declare(cython.pointer[Slot][200])  # LONGEST_TOKEN
        self.tokens += 2  # the text's start and end
        self.table.length = 0
        while True:
            before: Span = token
            token = next_token(text, token.end)
            if size and self.notable[size - 1].token.end == before.end:
                self.notable[size - 1].after = token
            if token.start >= text.length:
                return size
            self.tokens += 1
            if character(text, token.start) == LINE_FEED:
                self.table.length = 0
                continue
            at: cython.Py_ssize_t = token.start
            held: cython.int = 0
            is_plain: cython.bint = not self.every
            is_strange: cython.bint = False
            if token.end - at > LONGEST:
                continue
            while at < token.end:
                end: cython.Py_ssize_t = end_of_part(text, at, token.end)
                if end > at:
                    key: uint64_t = hashed(text, at, end)
                    self.table.push(key)
                    self.table.count()
                    is_plain &= key != 0
                    if key and (slot := self.words.find(key)):
                        slots[held], i = slot, 0
                        while slots[i] != slot:
                            i += 1
                        held += i == held
                        is_strange |= self.strange_words.find(key) != cython.NULL
                at = max(end, at + 1)
            for i in range(held if is_plain else 0):
                slots[i].count += 1
            if is_strange or not is_plain:
                if size == self.room:
                    grown = realloc(self.notable, (2 * size + 64) * cython.sizeof(Notable))
                    if not grown:
                        return -1
                    self.notable = cython.cast(cython.pointer[Notable], grown)
                    self.room = 2 * size + 64
                self.notable[size] = Notable(before, token, token, is_plain)
                size += 1

    @cython.cfunc
    def words_of(self, token: str) -> list:
        """Its different wanted words."""
        text: Text = text_of(token)
        words: list = []
        at: cython.Py_ssize_t = 0
        while at < text.length:
            end: cython.Py_ssize_t = end_of_part(cython.address(text), at, text.length)
            if end > at:
                word: str = token[at:end]
                word = word.lower() if hashed(cython.address(text), at, end) else folded(word)
                if (self.every or word in self.counts) and word not in words:
                    words.append(word)
            at = max(end, at + 1)
        return words
