"""Counts how often some words and phrases are used in any texts, the parts of names included.

A token is a run between spaces, and a line end is a token too. Markup and the syntax of strings
part tokens as well, since they would make a word of a sentence look like code.
"""

import cython
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.likelier.spelling.kernel.common import (
    APOSTROPHE,
    ASCII,
    BLANK,
    LINE_FEED,
    Py_UNICODE_ISALNUM,
    Py_UNICODE_ISALPHA,
    Py_UNICODE_ISSPACE,
    Text,
    character,
    is_apostrophe,
    mixed,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.keys import KeyTable, Slot, find
from cython.cimports.likelier.spelling.kernel.strings import fold
from cython.cimports.likelier.spelling.kernel.uses import (
    LONGEST_PHRASE,
    LONGEST_TOKEN,
    MOST_CONTEXTS,
    MOST_PARTS,
    MULTIPLIER,
    RING,
    Part,
    Parts,
    Py_UNICODE_ISDECIMAL,
    Py_UNICODE_TOLOWER,
    Recent,
    Span,
)

ENOUGH = MOST_CONTEXTS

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
def is_letter(c: cython.Py_UCS4) -> cython.bint:
    return "A" <= c <= "Z" or is_small(c)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_in_name(c: cython.Py_UCS4) -> cython.bint:
    return c == "_" or "0" <= c <= "9" or is_letter(c) or (c > "\x7f" and Py_UNICODE_ISALNUM(c))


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
def small(c: uint32_t) -> uint32_t:
    """A letter or an apostrophe as it is folded. Both small sigmas are one."""
    if c < ASCII:
        return c | 32
    return APOSTROPHE if is_apostrophe(c) else 0x3C3 if c == 0x3C2 else Py_UNICODE_TOLOWER(c)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_part(text: cython.pointer[Text], start: cython.Py_ssize_t) -> Part:
    """The part that starts at a letter, as in HTTP|Server. Its key is the same in either case."""
    at: cython.Py_ssize_t = start
    value: uint64_t = 0
    c: cython.Py_UCS4
    while "A" <= (c := peek(text, at)) <= "Z":
        if at > start and "a" <= peek(text, at + 1) <= "z":
            break
        value, at = value * MULTIPLIER + small(c), at + 1
    if at > start + 1 or not is_small(c):
        return Part(Span(start, at), mixed(value) | 1)
    while is_small(c := peek(text, at)):
        value, at = value * MULTIPLIER + small(c), at + 1
    if is_apostrophe(c) and "a" <= peek(text, at + 1) <= "z":  # noqa: SIM102
        if peek(text, at + 1) != "s" or is_in_name(peek(text, at + 2)):
            value, at = value * MULTIPLIER + APOSTROPHE, at + 1
            while "a" <= (c := peek(text, at)) <= "z":
                value, at = value * MULTIPLIER + small(c), at + 1
    return Part(Span(start, at), mixed(value) | 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_token(
    text: cython.pointer[Text], at: cython.Py_ssize_t, parts: cython.pointer[Parts]
) -> Span:
    """The first from here on, with its `parts`. Past the last, it starts at the end of the text."""
    c: uint32_t
    gap: cython.Py_ssize_t
    parts.count = 0
    while True:
        while (c := character(text, at)) == BLANK:
            at += 1
        if c == LINE_FEED:
            return Span(at, at + 1)
        if (c < ASCII and not MAY_PART[c]) or not (gap := gap_at(text, at)):
            break
        at += gap
    start: cython.Py_ssize_t = at
    count: cython.size_t = 0
    while True:
        if is_letter(c):
            part: Part = read_part(text, at)
            parts.each[count % MOST_PARTS], count, at = part, count + 1, part.span.end
        else:
            at += 1
        c = character(text, at)
        if c in (BLANK, LINE_FEED) or ((c >= ASCII or MAY_PART[c]) and gap_at(text, at)):
            parts.count = count * (at - start <= LONGEST_TOKEN)
            return Span(start, at)


@cython.cfunc
def key_of(word: str) -> uint64_t:
    value: uint64_t = 0
    c: cython.Py_UCS4
    for c in word:
        value = value * MULTIPLIER + small(c)
    return mixed(value) | 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def letters_hash(text: cython.pointer[Text], token: Span) -> uint64_t:
    value: uint64_t = 0
    at: cython.Py_ssize_t
    for at in range(token.start, min(token.end, token.start + LONGEST_TOKEN, text.length)):
        c: uint32_t = character(text, at)
        if Py_UNICODE_ISALPHA(c):
            value = value * MULTIPLIER + small(c)
    return mixed(value)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_address(text: cython.pointer[Text], token: Span) -> cython.bint:
    at: cython.Py_ssize_t
    for at in range(token.start, token.end):
        c: cython.Py_UCS4 = peek(text, at)
        if c == "#" and at > token.start:
            return True
        if c == ":" and peek(text, at + 1) == "/" and peek(text, at + 2) == "/":
            return True
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_in_sentence(text: cython.pointer[Text], token: Span) -> cython.bint:
    """Whether a token is a word or a compound, with only punctuation and emphasis round it."""
    at: cython.Py_ssize_t = token.start
    end: cython.Py_ssize_t = token.end
    while at < end and peek(text, at) in "[(\"'“‘*_#/":
        at += 1
    if at == end or not is_letter(peek(text, at)):
        return False
    at += 1
    while at < end and is_small(peek(text, at)):
        at += 1
    while at + 1 < end and peek(text, at) in "'’/-" and is_letter(peek(text, at + 1)):
        at += 1
        while at < end and is_letter(peek(text, at)):
            at += 1
    while at < end and not (is_in_name(peek(text, at)) or peek(text, at) in "(=`"):
        at += 1
    while at < end and peek(text, at) == "_":
        at += 1
    return at == end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def name_hash(text: cython.pointer[Text], part: Span, token: Span) -> uint64_t:
    """Of the name that holds a part, or 0 if an apostrophe divides it."""
    start: cython.Py_ssize_t = part.start
    end: cython.Py_ssize_t = start
    while start > token.start and is_in_name(peek(text, start - 1)):
        start -= 1
    value: uint64_t = 0
    for end in range(start, token.end + 1):
        if end == token.end or not is_in_name(peek(text, end)):
            break
        value = value * MULTIPLIER + character(text, end)
    return mixed(value) | 1 if end >= part.end else 0


def count_words(string: str) -> tuple:
    """The number of a text's tokens, and of those that hold each word."""
    whole: Text = text_of(string)
    text, times = cython.address(whole), {}
    tokens: cython.Py_ssize_t = 0
    parts = cython.declare(Parts)
    token: Span = Span(0, 0)
    i: cython.size_t
    while (token := read_token(text, token.end, cython.address(parts))).start < text.length:
        tokens += 1
        words: set = set()
        for i in range(parts.count):
            words.add(fold(string[parts.each[i].span.start : parts.each[i].span.end]))
        for word in words:
            times[word] = times.get(word, 0) + 1
    return tokens, times


@cython.final
@cython.cclass
class UseCounter:
    """Counts the tokens that hold each wanted word, and all the `tokens`.

    Of the `unknown` words among those it also counts the different contexts. A phrase counts if
    its parts follow each other on a line. One thread at a time may use it.
    """

    tokens = cython.declare(cython.Py_ssize_t, visibility="readonly")
    wanted: list
    chosen: list  # the phrases
    keys: cython.pointer[uint64_t]  # of those
    words: KeyTable
    table: KeyTable  # holds every ending of a phrase too, so most words take one look-up
    met: KeyTable  # each unknown word with a context. The key's second bit is set for a name

    def __init__(self, wanted=(), unknown=(), phrases=()) -> None:
        self.wanted, self.chosen = list(wanted), list(phrases)
        self.words, self.met = KeyTable(len(self.wanted)), KeyTable(4 * len(unknown))
        self.table = KeyTable(3 * len(self.chosen) // 2)
        size: cython.size_t = cython.sizeof(uint64_t)
        self.keys = cython.cast(cython.pointer[uint64_t], calloc(len(self.chosen) + 1, size))
        if not self.keys:
            raise MemoryError
        for word in self.wanted:
            slot = self.words.claim(key_of(word))
            slot.is_unknown |= word in unknown
        i: cython.Py_ssize_t
        for i in range(len(self.chosen)):
            self.keys[i] = self.choose(self.chosen[i])

    def __dealloc__(self) -> None:
        free(self.keys)

    @cython.cfunc
    def choose(self, phrase: str) -> uint64_t:
        """Returns its key, or 0 if it has under two parts."""
        text: Text = text_of(phrase)
        recent = cython.declare(Recent)
        at: cython.Py_ssize_t = 0
        recent.length = 0
        while at < text.length:
            if is_letter(peek(cython.address(text), at)):
                part: Part = read_part(cython.address(text), at)
                push(cython.address(recent), part.key)
                at = part.span.end
            else:
                at += 1
        key: uint64_t = 0
        i: cython.size_t
        for i in range(1, min(recent.length, LONGEST_PHRASE)):
            self.table.claim(key := longer(cython.address(recent), i, key))
        return key

    def uses(self) -> dict:
        """For each wanted word, the numbers of tokens, sentences and names that hold it."""
        found = {}
        for word in self.wanted:
            slot = find(self.words, key_of(word))
            found[word] = slot.count, slot.contexts[0], slot.contexts[1]
        return found

    def phrases(self) -> dict:
        """The count of each phrase that has come."""
        counts = {}
        i: cython.Py_ssize_t
        for i in range(len(self.chosen)):
            if self.keys[i] and (count := find(self.table, self.keys[i]).count):
                counts[self.chosen[i]] = count
        return counts

    def contexts(self) -> tuple:
        """The hashes of the sentences and of the names that were counted."""
        found = set(), set()
        i: cython.size_t
        for i in range(self.met.size):
            if key := self.met.slots[i].key:
                found[key >> 1 & 1].add(key)
        return found

    def count(self, texts) -> None:
        """Count some texts, with the GIL released once for all."""
        held: tuple = tuple(texts)
        count: cython.Py_ssize_t = len(held)
        views = cython.cast(cython.pointer[Text], calloc(count + 1, cython.sizeof(Text)))
        fits: cython.bint = views != cython.NULL
        i: cython.Py_ssize_t
        try:
            for i in range(count if fits else 0):
                views[i] = text_of(held[i])
            with cython.nogil:
                for i in range(count):
                    fits = fits and self.scan(views[i])
            if not fits:
                raise MemoryError
        finally:
            free(views)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scan(self, copy: Text) -> cython.bint:
        """False if memory ran out."""
        text = cython.address(copy)  # which no store can change, so it stays in registers
        recent = cython.declare(Recent)
        slots = cython.declare(cython.pointer[Slot][LONGEST_TOKEN])
        slot: cython.pointer[Slot]
        i: cython.size_t
        before: Span = Span(0, 0)
        parts = cython.declare(Parts)
        token: Span = read_token(text, 0, cython.address(parts))
        recent.length = 0
        self.tokens += 2  # the text's start and end
        while token.start < text.length:
            self.tokens += 1
            recent.length *= character(text, token.start) != LINE_FEED
            held: cython.size_t = 0
            n: cython.size_t
            for n in range(parts.count):
                key: uint64_t = parts.each[n].key
                push(cython.address(recent), key)
                if slot := find(self.words, key):
                    slots[held], i = slot, 0
                    while slots[i] != slot:
                        i += 1
                    slot.count += i == held
                    held += i == held
                    if slot.is_unknown and not self.meet(
                        text, slot, parts.each[n].span, token, before
                    ):
                        return False
                for i in range(1, min(recent.length, LONGEST_PHRASE)):
                    if not (
                        slot := find(self.table, key := longer(cython.address(recent), i, key))
                    ):
                        break
                    slot.count += 1
            before, token = token, read_token(text, token.end, cython.address(parts))
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def meet(
        self,
        text: cython.pointer[Text],
        word: cython.pointer[Slot],
        part: Span,
        token: Span,
        before: Span,
    ) -> cython.bint:
        """Count an unknown word's context, if that is new: its neighbours, or its name."""
        is_name: cython.int = not is_in_sentence(text, token)
        if word.contexts[is_name] == MOST_CONTEXTS or is_address(text, token):
            return True
        key: uint64_t
        parts = cython.declare(Parts)
        if not is_name:
            key = mixed(letters_hash(text, before) + 1)
            key += letters_hash(text, read_token(text, token.end, cython.address(parts)))
        elif not (key := name_hash(text, part, token)):
            return True
        slot = self.met.add(mixed(mixed(key) + word.key) >> 2 << 2 | 2 * is_name | 1)
        if slot and not slot.count:
            slot.count = 1
            word.contexts[is_name] += 1
        return slot != cython.NULL


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def push(recent: cython.pointer[Recent], word: uint64_t) -> cython.void:
    recent.length += 1
    recent.words[recent.length % RING] = word


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def longer(recent: cython.pointer[Recent], back: cython.size_t, key: uint64_t) -> uint64_t:
    """The key of the phrase that starts so many words back, from that of one word less."""
    key = mixed(recent.words[recent.length % RING]) if back == 1 else key
    return mixed(key + recent.words[(recent.length - back) % RING]) | 1
