"""Counts how often some words and phrases are used in any texts, the parts of names included.

A token is a run between spaces, and a line end is a token too. Markup and the syntax of strings
part tokens as well, since they would make a word of a sentence look like code.
"""

import cython
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memchr, memset
from cython.cimports.likelier.spelling.kernel.common import (
    APOSTROPHE,
    ASCII,
    BLANK,
    DASH,
    LINE_FEED,
    QUOTE,
    Bytes,
    Py_UNICODE_ISALNUM,
    Py_UNICODE_ISALPHA,
    Py_UNICODE_ISSPACE,
    Span,
    Text,
    Vectorised,
    character,
    is_apostrophe,
    mixed,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.flags import (
    BIG,
    FOREIGN,
    FOREIGN_LETTER,
    GAP,
    KEY_LENGTH,
    LETTER,
    LOWER_CASE,
    MARK,
    SMALL,
    Block,
    Key,
    flagged,
    hashed,
    is_ascii,
    key_at,
    kind_of,
    kind_unless,
    next_block,
    release,
    rewind,
    within,
)
from cython.cimports.likelier.spelling.kernel.keys import KeyTable, Slot, find, may_have
from cython.cimports.likelier.spelling.kernel.strings import fold
from cython.cimports.likelier.spelling.kernel.uses import (
    END,
    EVENT,
    LINE,
    LONGEST_PHRASE,
    LONGEST_TOKEN,
    MOST_CONTEXTS,
    MULTIPLIER,
    NOTABLE,
    OTHER_APOSTROPHE,
    OTHER_DIGIT,
    OTHER_MARK,
    START,
    TOKEN,
    Py_UNICODE_ISDECIMAL,
    Py_UNICODE_TOLOWER,
)

ENOUGH = MOST_CONTEXTS


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def narrow(c: uint32_t) -> uint8_t:
    if c == DASH or Py_UNICODE_ISSPACE(c):
        return BLANK
    if Py_UNICODE_ISALNUM(c):
        return OTHER_DIGIT if Py_UNICODE_ISDECIMAL(c) else FOREIGN_LETTER
    return OTHER_APOSTROPHE if is_apostrophe(c) else OTHER_MARK


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_in_name(code: uint8_t) -> cython.bint:
    return kind_of(code) or code in (ord("_"), OTHER_DIGIT)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_quote(code: uint8_t) -> uint8_t:
    return (code == QUOTE) | (code == APOSTROPHE)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def set_kinds(
    codes: Bytes,
    kinds: cython.pointer[uint8_t],
    flags: cython.pointer[uint8_t],
    n: cython.Py_ssize_t,
) -> Vectorised:
    """All but those of tags and of a word's apostrophes, whose first characters are flagged."""
    i: cython.Py_ssize_t
    c: uint8_t
    after: uint8_t
    for i in range(n):  # the gaps of two characters: an escape, and what leads to a string's prefix
        c, after = codes[i], codes[i + 1]
        escape: uint8_t = (c == ord("\\")) & ((after == ord("n")) | (after == ord("t")))
        leads: uint8_t = (c == ord("(")) | (c == ord("="))
        flags[i] = escape | leads & within(after, ord("a"), ord("z")) & is_quote(codes[i + 2])
    for i in range(n):
        c, after = codes[i], codes[i + 1]
        gap: uint8_t = flags[i] | flags[i - 1] | within(c, 9, 13) | within(c, 28, BLANK)
        gap |= ((c == ord("(")) | (c == ord("="))) & is_quote(after)
        gap |= (c == ord(">")) & is_quote(codes[i - 1])  # the end of a tag with attributes
        gap |= (c == ord("]")) & (after == ord("("))  # before a link's target
        kinds[i] = kind_unless(gap, c)
    for i in range(n):
        c = codes[i]
        follows: uint8_t = kinds[i + 1] == SMALL
        inner: uint8_t = ((c == APOSTROPHE) | (c == OTHER_APOSTROPHE)) & follows
        inner &= kinds[i - 1] & LOWER_CASE != 0
        flags[i] = inner | (c == ord("<")) & (follows | (codes[i + 1] == ord("/")))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def finish_kinds(block: cython.pointer[Block]) -> cython.void:
    """A plain tag is a gap, an apostrophe is a letter unless it is in 's, and data has none."""
    codes, kinds = block.codes, block.kinds
    i: cython.Py_ssize_t
    at: cython.Py_ssize_t
    end: cython.Py_ssize_t
    for i in range(flagged(block, NOTABLE, block.starts)):
        at = block.starts[i]
        end = at + 1 + (codes[at + 1] == ord("/"))
        if codes[at] != ord("<"):
            if codes[at + 1] != ord("s") or is_in_name(codes[at + 2]):
                kinds[at] = SMALL
        elif kind_of(codes[end]) == SMALL:
            while is_in_name(codes[end]):
                end += 1
            if codes[end] == ord(">"):
                memset(kinds + at, GAP, end + 1 - at)
    at = 0
    while at + LONGEST_TOKEN // 2 <= block.end - block.start:
        if memchr(kinds + at, GAP, LONGEST_TOKEN // 2):
            at += LONGEST_TOKEN // 2
            continue
        token: Span = token_at(block, at)
        if token.end - token.start > LONGEST_TOKEN:
            memset(kinds + token.start, MARK, token.end - token.start)
        at = token.end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def flag_parts(
    codes: Bytes, kinds: Bytes, flags: cython.pointer[uint8_t], n: cython.Py_ssize_t
) -> Vectorised:
    """Parts are as in HTTP|Server. Tokens and line feeds are flagged too."""
    i: cython.Py_ssize_t
    for i in range(n + 1):
        last: uint8_t = kinds[i - 1]
        kind: uint8_t = kinds[i]
        was: uint8_t = last & LETTER != 0
        now: uint8_t = kind & LETTER != 0
        anew: uint8_t = (kind == BIG) & ((last != BIG) | (kinds[i + 1] == SMALL))
        anew |= (kind == FOREIGN) & (last == BIG) & (kinds[i - 2] == BIG)
        flags[i] = (
            (START | EVENT if now & (anew | was ^ 1) else 0)
            | (END if was & (anew | now ^ 1) else 0)
            | (TOKEN | EVENT if (kind != GAP) & (last == GAP) else 0)
            | (TOKEN | LINE | EVENT if codes[i] == LINE_FEED else 0)
        )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def next_parts(
    block: cython.pointer[Block], tokens: cython.pointer[cython.Py_ssize_t]
) -> cython.Py_ssize_t:
    """Move to the next block, list its parts, and add to the number of `tokens`.

    Returns the number of parts, or -1 at the end. Lines are counted from the block's start, and
    the last is listed after the parts'.
    """
    if not next_block(block, narrow):
        return -1
    length: cython.Py_ssize_t = block.end - block.start
    set_kinds(block.codes, block.kinds, block.flags, length)
    finish_kinds(block)
    flag_parts(block.codes, block.kinds, block.flags, length)
    flagged(block, END, block.ends)
    flags, starts, tokens_of, lines = block.flags, block.starts, block.tokens, block.lines
    count: cython.Py_ssize_t = 0
    token: uint32_t = 0
    line: uint32_t = 0
    i: cython.Py_ssize_t
    for i in range(flagged(block, EVENT, starts)):
        at: uint32_t = starts[i]
        flag: uint8_t = flags[at]
        token += flag & TOKEN != 0
        line += flag & LINE != 0
        starts[count], tokens_of[count], lines[count] = at, token, line
        count += flag & START
    tokens[0] += token
    lines[count] = line
    for i in range(count):
        block.keys[i] = part_key(block, i)
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def token_at(block: cython.pointer[cython.const[Block]], at: cython.Py_ssize_t) -> Span:
    """That around an offset in a block, which is empty at a gap."""
    token: Span = Span(at, at)
    while block.kinds[token.end]:
        token.end += 1
    while token.end > at and block.kinds[token.start - 1]:
        token.start -= 1
    return token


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
@cython.nogil
@cython.exceptval(check=False)
def span_key(text: cython.pointer[cython.const[Text]], span: Span) -> uint64_t:
    """It is the same in either case."""
    codes = cython.declare(uint8_t[KEY_LENGTH])
    memset(codes, 0, KEY_LENGTH)
    length: cython.Py_ssize_t = span.end - span.start
    value: uint64_t = 0
    seen: uint32_t = 0
    i: cython.Py_ssize_t
    for i in range(length):
        c: uint32_t = small(character(text, span.start + i))
        value, seen, codes[i % KEY_LENGTH] = value * MULTIPLIER + c, seen | c, c
    return (
        hashed(key_at(codes, length)) if seen < ASCII and length <= KEY_LENGTH else mixed(value)
    ) | 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def part_key(block: cython.pointer[cython.const[Block]], part: cython.Py_ssize_t) -> uint64_t:
    """The `span_key` of one of a block's parts, for which its codes are mostly enough."""
    start: cython.Py_ssize_t = block.starts[part]
    length: cython.Py_ssize_t = block.ends[part] - start
    key: Key = key_at(block.codes + start, length)
    if is_ascii(key) and length <= KEY_LENGTH:
        return hashed(key) | 1
    return span_key(block.text, Span(block.start + start, block.start + start + length))


@cython.cfunc
def key_of(word: str) -> uint64_t:
    text: Text = text_of(word)
    return span_key(cython.address(text), Span(0, text.length))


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
