"""Counts how often some words and phrases are used in any texts, the parts of names included."""

import cython
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.likelier.spelling.kernel.common import (
    ASCII,
    LINE_FEED,
    Bytes,
    Py_UNICODE_ISALPHA,
    Span,
    Text,
    character,
    mixed,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.flags import (
    BIG,
    LETTER,
    LOWER_CASE,
    SMALL,
    Block,
    kind_of,
    release,
    rewind,
    token_at,
)
from cython.cimports.likelier.spelling.kernel.keys import KeyTable, Slot, find, may_have
from cython.cimports.likelier.spelling.kernel.occurrences import (
    LONGEST_TOKEN,
    MULTIPLIER,
    is_in_name,
    key_of,
    next_parts,
    small,
)
from cython.cimports.likelier.spelling.kernel.strings import fold
from cython.cimports.likelier.spelling.kernel.uses import LONGEST_PHRASE, MOST_CONTEXTS

ENOUGH = MOST_CONTEXTS


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def neighbour_hash(
    block: cython.pointer[cython.const[Block]], at: cython.Py_ssize_t, step: cython.int
) -> uint64_t:
    """Of the letters of the first token from an offset on, either way, as far as the line's end."""
    length: cython.Py_ssize_t = block.end - block.start
    while 0 <= at < length and not block.kinds[at] and block.codes[at] != LINE_FEED:
        at += step
    token: Span = token_at(block, at)
    value: uint64_t = 0
    for at in range(token.start, min(token.end, token.start + LONGEST_TOKEN)):
        c: uint32_t = character(block.text, block.start + at)
        if kind_of(block.codes[at]) & (SMALL | BIG) or (c >= ASCII and Py_UNICODE_ISALPHA(c)):
            value = value * MULTIPLIER + small(c)
    return mixed(value)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_address(codes: Bytes, token: Span) -> cython.bint:
    at: cython.Py_ssize_t
    for at in range(token.start, token.end):
        if codes[at] == ord("#") and at > token.start:
            return True
        if codes[at] == ord(":") and codes[at + 1] == ord("/") and codes[at + 2] == ord("/"):
            return True
    return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def peek(block: cython.pointer[cython.const[Block]], at: cython.Py_ssize_t) -> cython.Py_UCS4:
    return character(block.text, block.start + at)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_in_sentence(block: cython.pointer[cython.const[Block]], token: Span) -> cython.bint:
    """Whether a token is a word or a compound, with only punctuation and emphasis round it."""
    codes: Bytes = block.codes
    at: cython.Py_ssize_t = token.start
    end: cython.Py_ssize_t = token.end
    while at < end and peek(block, at) in "[(\"'“‘*_#/":
        at += 1
    if at == end or not kind_of(codes[at]) & LETTER:
        return False
    at += 1
    while at < end and kind_of(codes[at]) & LOWER_CASE:
        at += 1
    while at + 1 < end and peek(block, at) in "'’/-" and kind_of(codes[at + 1]) & LETTER:
        at += 1
        while at < end and kind_of(codes[at]) & LETTER:
            at += 1
    while at < end and not (is_in_name(codes[at]) or peek(block, at) in "(=`"):
        at += 1
    while at < end and codes[at] == ord("_"):
        at += 1
    return at == end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def name_hash(block: cython.pointer[cython.const[Block]], part: Span, token: Span) -> uint64_t:
    """Of the name that holds a part, or 0 if an apostrophe divides it."""
    at: cython.Py_ssize_t = part.start
    while at > token.start and is_in_name(block.codes[at - 1]):
        at -= 1
    value: uint64_t = 0
    while at < token.end and is_in_name(block.codes[at]):
        value, at = value * MULTIPLIER + character(block.text, block.start + at), at + 1
    return mixed(value) | 1 if at >= part.end else 0


def count_words(string: str) -> tuple:
    """The number of a text's tokens, and of those that hold each word."""
    text: Text = text_of(string)
    block = cython.declare(Block)
    rewind(cython.address(block), cython.address(text))
    tokens: cython.Py_ssize_t = 0
    times: dict = {}
    i: cython.Py_ssize_t
    try:
        while (count := next_parts(cython.address(block), cython.address(tokens))) >= 0:
            for i in range(count):
                if is_first_in_token(cython.address(block), i):
                    start, end = block.start + block.starts[i], block.start + block.ends[i]
                    times[word] = times.get(word := fold(string[start:end]), 0) + 1
    finally:
        release(cython.address(block))
    if block.failed:
        raise MemoryError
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
        self.choose("\n".join([phrase.replace("\n", " ") for phrase in self.chosen]))

    def __dealloc__(self) -> None:
        free(self.keys)

    @cython.cfunc
    def choose(self, phrases: str):
        """Set the key of each line. One that has under two parts keeps 0."""
        text: Text = text_of(phrases)
        block = cython.declare(Block)
        rewind(cython.address(block), cython.address(text))
        keys: cython.pointer[uint64_t] = self.keys
        tokens: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        first: cython.Py_ssize_t
        try:
            while (count := next_parts(cython.address(block), cython.address(tokens))) >= 0:
                for i in range(count):
                    if i + 1 == count or block.lines[i + 1] != block.lines[i]:
                        key: uint64_t = block.keys[i]
                        first = i - 1
                        while is_phrase(cython.address(block), first, i):
                            key, first = longer(key, block.keys[first]), first - 1
                            keys[block.lines[i]] = self.table.claim(key).key
                keys += block.lines[count]
        finally:
            release(cython.address(block))
        if block.failed:
            raise MemoryError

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
                    fits = fits and self.scan(views + i)
            if not fits:
                raise MemoryError
        finally:
            free(views)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scan(self, text: cython.pointer[Text]) -> cython.bint:
        """False if memory ran out."""
        block = cython.declare(Block)
        rewind(cython.address(block), text)
        self.tokens += 2  # the text's start and end
        count: cython.Py_ssize_t = 0
        while (count := next_parts(cython.address(block), cython.address(self.tokens))) >= 0:
            if not self.count_block(cython.address(block), count):
                break
        release(cython.address(block))
        return count < 0 and not block.failed

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count_block(self, block: cython.pointer[Block], count: cython.Py_ssize_t) -> cython.bint:
        """Few parts pass a table's sieve. Those are chosen first, which takes no branch."""
        keys, chosen = block.keys, block.chosen
        slot: cython.pointer[Slot]
        passed: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        n: cython.Py_ssize_t
        for i in range(1, count):
            chosen[passed] = i
            passed += may_have(self.table, longer(keys[i], keys[i - 1]))
        for n in range(passed):
            key: uint64_t = keys[chosen[n]]
            i = cython.cast(cython.Py_ssize_t, chosen[n]) - 1
            while is_phrase(block, i, chosen[n]):
                key, i = longer(key, keys[i]), i - 1
                if not (slot := find(self.table, key)):
                    break
                slot.count += 1
        passed = 0
        for i in range(count):
            chosen[passed] = i
            passed += may_have(self.words, keys[i])
        for n in range(passed):
            i = chosen[n]
            if slot := find(self.words, keys[i]):
                slot.count += is_first_in_token(block, i)
                if slot.is_unknown and not self.meet(
                    block, slot, Span(block.starts[i], block.ends[i])
                ):
                    return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def meet(
        self, block: cython.pointer[Block], word: cython.pointer[Slot], part: Span
    ) -> cython.bint:
        """Count an unknown word's context, if that is new: its neighbours, or its name."""
        token: Span = token_at(block, part.start)
        is_name: cython.int = not is_in_sentence(block, token)
        if word.contexts[is_name] == MOST_CONTEXTS or is_address(block.codes, token):
            return True
        key: uint64_t
        if not is_name:
            key = mixed(neighbour_hash(block, token.start - 1, -1) + 1)
            key += neighbour_hash(block, token.end, 1)
        elif not (key := name_hash(block, part, token)):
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
def is_first_in_token(block: cython.pointer[Block], part: cython.Py_ssize_t) -> cython.bint:
    """Whether no earlier part of its token is the same."""
    twin: cython.Py_ssize_t = part - 1
    while twin >= 0 and block.tokens[twin] == block.tokens[part]:
        if block.keys[twin] == block.keys[part]:
            return False
        twin -= 1
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_phrase(
    block: cython.pointer[Block], first: cython.Py_ssize_t, last: cython.Py_ssize_t
) -> cython.bint:
    """Whether the parts from one to another are few enough, and on one line."""
    return 0 <= first > last - LONGEST_PHRASE and block.lines[first] == block.lines[last]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def longer(phrase: uint64_t, word: uint64_t) -> uint64_t:
    """The key of a phrase with one more word before it."""
    return mixed(mixed(phrase) + word) | 1
