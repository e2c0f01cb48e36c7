"""Counts how often some words and phrases are used in any texts, the parts of names included.

A token is a run between spaces, and a line end is a token too. Markup and the syntax of strings
part tokens as well, since they would make a word of a sentence look like code.
"""

import cython
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.likelier.spelling.kernel.common import (
    Py_UNICODE_ISALNUM,
    Py_UNICODE_ISSPACE,
    Text,
    character,
    is_apostrophe,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.phrases import PhraseTable

from likelier.spelling.language import folded

LONGEST_TOKEN = 200  # a longer one is data
SIEVE = cython.declare(uint32_t, 1 << 18)  # hashes, which spare most parts a look-up


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def peek(text: cython.pointer[Text], at: cython.Py_ssize_t) -> cython.Py_UCS4:
    return character(text, at) if 0 <= at < text.length else 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_small(c: cython.Py_UCS4) -> cython.bint:
    """Whether it is any letter but A to Z."""
    return "a" <= c <= "z" or (c > "\x7f" and Py_UNICODE_ISALNUM(c) and not c.isdecimal())


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_in_name(c: cython.Py_UCS4) -> cython.bint:
    return c == "_" or Py_UNICODE_ISALNUM(c)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def gap_at(text: cython.pointer[Text], at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The length of what parts two tokens here, or 0."""
    c: cython.Py_UCS4 = character(text, at)
    end: cython.Py_ssize_t = at + 1
    if "a" <= c <= "z":
        return 0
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
@cython.exceptval(check=False)
def hashed(
    text: cython.pointer[Text], start: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> uint32_t:
    """The same in either case. Beyond ASCII it is 0, since only Python can fold that."""
    value: uint32_t = 0
    at: cython.Py_ssize_t
    for at in range(start, end):
        c: uint32_t = character(text, at)
        if c > 127:
            return 0
        value = value * 1_000_003 + (c | 32)
    return value


@cython.cclass
class UseCounter:
    """`times` is the number of tokens that hold each wanted word, of all the `tokens`.

    With `every`, all words are wanted. A phrase counts if its parts follow each other on a line.
    """

    times = cython.declare(dict, visibility="readonly")
    tokens = cython.declare(cython.Py_ssize_t, visibility="readonly")
    strange: set
    sieve: bytearray
    unseen: object  # the count of a word that is not in `times`
    table: PhraseTable
    slots: dict  # where the table counts each phrase

    def __init__(self, wanted: set, strange: set, every: bool = False, phrases=()) -> None:
        self.times, self.strange = dict.fromkeys(wanted, 0), strange
        self.sieve, self.unseen = bytearray([every]) * SIEVE, 0 if every else None
        self.sieve[0] = 1
        for word in wanted:
            text: Text = text_of(word)
            self.sieve[hashed(cython.address(text), 0, text.length) % SIEVE] = 1
        self.table, self.slots = PhraseTable(len(phrases)), {}
        for phrase in phrases:
            text = text_of(phrase)
            at: cython.Py_ssize_t = 0
            self.table.length = 0
            while at < text.length:
                end: cython.Py_ssize_t = end_of_part(cython.address(text), at, text.length)
                if end > at:
                    self.table.push(hashed(cython.address(text), at, end))
                at = max(end, at + 1)
            if self.table.length > 1:
                self.slots[phrase] = self.table.enter() - self.table.slots

    def phrases(self) -> dict:
        """The count of each phrase that has come."""
        return {
            phrase: self.table.slots[at].count
            for phrase, at in self.slots.items()
            if self.table.slots[at].count
        }

    def count(self, string: str, settled: set) -> list:
        """Count a text. Returns its tokens that hold a strange word, unless they are `settled`.

        Each is a list: the token, its wanted words, and the tokens before and after it.
        """
        whole: Text = text_of(string)
        text = cython.address(whole)
        longest: cython.Py_ssize_t = LONGEST_TOKEN
        at: cython.Py_ssize_t = 0
        last_start: cython.Py_ssize_t = 0
        last_end: cython.Py_ssize_t = 0
        found: list = []
        words: list = []
        waiting: cython.bint = False  # for the token after the last one found
        self.tokens += 2  # the text's start and end
        self.table.length = 0
        while at < text.length:
            start: cython.Py_ssize_t = at
            gap: cython.Py_ssize_t = gap_at(text, at)
            if gap and peek(text, at) != "\n":
                at += gap
                continue
            at += 1
            if gap:
                self.table.length = 0
            while not gap and at < text.length and not gap_at(text, at):
                at += 1
            self.tokens += 1
            if waiting:
                found[-1][3], waiting = string[start:at], False
            if at - start <= longest and self.count_parts(string, text, start, at, words):
                token: str = string[start:at]
                if token not in settled:
                    found.append([token, words[:], string[last_start:last_end], ""])
                    waiting = True
            last_start, last_end = start, at
        return found

    @cython.cfunc
    def count_parts(
        self,
        string: str,
        text: cython.pointer[Text],
        at: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        words: list,
    ) -> cython.bint:
        """Count a token's wanted words, and leave them in `words`. Whether any is strange."""
        strange: cython.bint = False
        if words:
            del words[:]
        while at < stop:
            end: cython.Py_ssize_t = end_of_part(text, at, stop)
            if end == at:
                at += 1
                continue
            key: uint32_t = hashed(text, at, end)
            self.table.push(key)
            self.table.count()
            if self.sieve[key % SIEVE]:
                word = string[at:end]
                if not key or "A" <= peek(text, at) <= "Z":
                    word = word.lower() if key else folded(word)
                times = self.times.get(word, self.unseen)
                if times is not None and word not in words:
                    self.times[word] = times + 1
                    words.append(word)
                    strange = strange or word in self.strange
            at = end
        return strange
