"""Counts the parts of names, as in HTTP|Server|_|count, and of all other words, in any text.

A part is a run of 2 to 24 English letters. Addresses, encoded data and escapes have none.
"""

import cython
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free, malloc
from cython.cimports.likelier.spelling.kernel.common import (
    ASCII,
    LISTED,
    LOWER,
    Py_UNICODE_ISALPHA,
    Text,
    character,
    is_apostrophe,
    mixed,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Typed
from cython.cimports.likelier.spelling.kernel.name_parts import (
    CANDIDATES,
    EMPTY,
    FILTER_BITS,
    HALF,
    LISTED_SLIP,
    LONGEST_PART,
    PAIR,
    STRANGE,
    WORD,
    Cursor,
    Entry,
    Key,
    Status,
)
from cython.cimports.likelier.spelling.kernel.search import Search
from cython.cimports.likelier.spelling.kernel.shortlist import Candidate, Shortlist

# The kinds of character. A break parts tokens.
BREAK = cython.declare(cython.int, 0)
MARK = cython.declare(cython.int, 1)
DIGIT = cython.declare(cython.int, 2)
SMALL = cython.declare(cython.int, 3)
BIG = cython.declare(cython.int, 4)
FOREIGN = cython.declare(cython.int, 5)

KINDS = cython.declare(uint8_t[128])
for code in range(128):
    ascii_ = chr(code)
    KINDS[code] = SMALL if ascii_.islower() else BIG if ascii_.isupper() else MARK
    if ascii_.isdigit():
        KINDS[code] = DIGIT
    elif ascii_ in " \"'`(),<>" or not ascii_.isprintable():
        KINDS[code] = BREAK

FEWEST_SWITCHES = cython.declare(cython.int, 4)  # of case or to digits, which make a token data
SURE_LISTED = 6  # letters; a shorter listed typo may be an abbreviation
SURE_SLIP = cython.declare(cython.int, SURE_LISTED)
FIRST_CAPACITY = cython.declare(cython.size_t, 64)
BEAM = cython.declare(cython.double, 8)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def kind_at(text: cython.pointer[cython.const[Text]], at: cython.Py_ssize_t) -> cython.int:
    c: uint32_t = character(text, at)
    if c < ASCII:
        return KINDS[c]
    if c >= 0x2000 and not (0xD800 <= c <= 0xDFFF or c == 0xFFFD):  # those are undecodable bytes
        return BREAK
    return FOREIGN if c >= 0x300 or Py_UNICODE_ISALPHA(c) else BREAK


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def enter_token(cursor: cython.pointer[Cursor]) -> cython.void:
    """Find the end of the token that starts here, and go there if it is an address or data."""
    text = cursor.text
    at: cython.Py_ssize_t = cursor.end
    switches: cython.Py_ssize_t = 0
    letters: cython.Py_ssize_t = 0
    address: cython.bint = False
    last: cython.int = BREAK
    while (kind := kind_at(text, at)) != BREAK:
        if kind >= DIGIT:
            letters += 1
            switches += last >= DIGIT and kind != last and not (last == BIG and kind == SMALL)
        else:
            c: uint32_t = character(text, at)
            if c == 58:  # ://
                address |= character(text, at + 1) == 47 == character(text, at + 2)
            elif c == 64:  # @
                address |= last >= DIGIT and kind_at(text, at + 1) >= DIGIT
            elif c == 46:  # www.
                address |= character(text, at - 1) == 119 == character(text, at - 3)
        last = kind
        at += 1
    cursor.token_end = at
    if address or (switches >= FEWEST_SWITCHES and 4 * switches > letters):
        cursor.end = at


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def push(key: cython.pointer[Key], at: cython.Py_ssize_t, letter: uint64_t) -> cython.void:
    if at < HALF:
        key.low = key.low << 5 | letter & 31
    else:
        key.high = key.high << 5 | letter & 31


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def advance(cursor: cython.pointer[Cursor]) -> cython.bint:
    """Move to the next part, if there is one."""
    text = cursor.text
    previous: cython.Py_ssize_t = cursor.end if cursor.end else -2
    while cursor.end < text.length:
        kind: cython.int = kind_at(text, cursor.end)
        if kind != BREAK and cursor.end >= cursor.token_end:
            enter_token(cursor)
            continue
        start: cython.Py_ssize_t = cursor.end
        cursor.end += 1
        if kind < SMALL:
            continue
        lead: uint32_t = character(text, start - 1)
        if lead == 92 and character(text, start) == 102 and kind_at(text, start + 1) == BIG:
            cursor.end += 1  # a font in a manual page, as in \fB
            continue
        at: cython.Py_ssize_t = start
        while kind_at(text, at) == BIG:
            at += 1
        plain: cython.bint = not (kind == SMALL and lead in (37, 92))  # after % or \
        if at > start + 1 and kind_at(text, at) != FOREIGN:
            if kind_at(text, at) == SMALL:  # its last capital starts a part, unless it is a plural
                at -= character(text, at) != 115 or kind_at(text, at + 1) == SMALL
        else:
            while (kind := kind_at(text, at)) == SMALL or kind == FOREIGN:
                plain &= kind == SMALL
                at += 1
        cursor.end = at
        plain &= kind_at(text, start - 1) != FOREIGN
        plain &= not (is_apostrophe(character(text, at)) and character(text, at + 1) | 32 == 116)
        if plain and 2 <= at - start <= LONGEST_PART:
            cursor.start, cursor.key = start, Key(0, 0)
            cursor.follows = start == previous or (start == previous + 1 and lead in (45, 95))
            for at in range(start, cursor.end):
                push(cython.address(cursor.key), at - start, character(text, at))
            return True
    return False


@cython.cfunc
def key_of(part: str) -> Key:
    """One that no text has, unless it is a part."""
    key: Key = Key(0, 0)
    at: cython.Py_ssize_t
    if len(part) <= LONGEST_PART and part.isascii() and part.isalpha():
        for at in range(len(part)):
            push(cython.address(key), at, ord(part[at]))
    return key


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hashed(key: Key) -> uint64_t:
    return mixed(mixed(key.low) + key.high)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def paired(first: Key, second: Key) -> Key:
    return Key(hashed(first), hashed(second) | cython.cast(uint64_t, 1) << 63)


class PartIndex:
    """How often some texts use each part. One thread at a time may use it.

    They have so many `tokens`, different known `words`, and different `slips` that are listed.
    """

    def __init__(self, search: Search) -> None:
        self.search = search
        if not self.make_room():
            raise MemoryError

    def __dealloc__(self) -> None:
        free(self.entries)

    def slot(self, key: Key) -> cython.pointer[Entry]:
        """A key's entry, or the empty one where it would go."""
        at: cython.size_t = hashed(key) >> 32
        while True:
            entry = self.entries + (at & (self.capacity - 1))
            if entry.status == EMPTY or (entry.key.low == key.low and entry.key.high == key.high):
                return entry
            at += 1

    def entry(self, part: str) -> cython.pointer[Entry]:
        return self.slot(key_of(part))

    def claim(self, key: Key) -> cython.pointer[Entry]:
        """The caller gives a new entry its status."""
        entry = self.slot(key)
        entry.key = key
        self.size += entry.status == EMPTY
        return entry

    def make_room(self) -> cython.bint:
        """Double the table. Returns whether there was memory for that."""
        old = self.entries
        count: cython.size_t = self.capacity
        capacity: cython.size_t = max(2 * count, FIRST_CAPACITY)
        new = cython.cast(cython.pointer[Entry], calloc(capacity, cython.sizeof(Entry)))
        if not new:
            return False
        self.entries, self.capacity = new, capacity
        i: cython.size_t
        for i in range(count):
            if old[i].status != EMPTY:
                self.slot(old[i].key)[0] = old[i]
        free(old)
        return True

    def status_of(self, cursor: cython.pointer[cython.const[Cursor]]) -> Status:
        typed = cython.declare(Typed)
        if not self.search.lexicon.alphabet.read(
            cursor.text, cursor.start, cursor.end, cython.address(typed)
        ):
            return STRANGE
        word: cython.int = self.search.lexicon.find(typed.letters, typed.length)
        if 0 <= word < self.search.lexicon.known:
            return WORD
        listed: cython.bint = self.search.lexicon.traits_of(word) & LISTED
        return LISTED_SLIP if listed and typed.length >= SURE_SLIP else STRANGE

    def tally(
        self,
        text: cython.pointer[cython.const[Text]],
        sign: cython.int,
        strange: cython.pointer[cython.Py_ssize_t],
        counts: cython.pointer[cython.Py_ssize_t],
    ) -> cython.bint:
        """Count a text. Leaves both ends of each unknown part in `strange`, and in `counts` the
        number of those ends and of the known parts. Returns whether there was memory enough.
        """
        cursor: Cursor = Cursor(text, 0, 0, 0, Key(0, 0), False)
        last: Key = cursor.key
        was_joined: cython.bint = False
        while advance(cython.address(cursor)):
            if 3 * self.size > 2 * self.capacity and not self.make_room():
                return False
            entry = self.claim(cursor.key)
            if entry.status == EMPTY:
                entry.status = self.status_of(cython.address(cursor))
                bit: uint64_t = hashed(cursor.key) >> (64 - FILTER_BITS)
                self.met[bit >> 3] |= 1 << (bit & 7)
            change: cython.int = (entry.times + sign > 0) - (entry.times > 0)
            self.words += change * (entry.status == WORD)
            self.slips += change * (entry.status == LISTED_SLIP)
            self.tokens += sign
            entry.times += sign
            if entry.last_text != self.calls:
                entry.last_text = self.calls
                entry.files += sign
                if entry.status == WORD:
                    counts[1] += 1
                else:
                    strange[counts[0]], strange[counts[0] + 1] = cursor.start, cursor.end
                    counts[0] += 2
            if cursor.follows:
                entry.joined += sign
                if not was_joined:
                    self.slot(last).joined += sign
                entry = self.claim(paired(last, cursor.key))
                entry.status = PAIR
                entry.times += sign
            last, was_joined = cursor.key, cursor.follows
        return True

    def add(self, text: str, sign: cython.int = 1) -> tuple:
        """Count a text, or with a `sign` of -1 take it out again.

        Returns its different parts that the model lacks, and the number of the others.
        """
        view: Text = text_of(text)
        size: cython.size_t = (view.length + 2) * cython.sizeof(cython.Py_ssize_t)
        ends = cython.cast(cython.pointer[cython.Py_ssize_t], malloc(size))
        counts = cython.declare(cython.Py_ssize_t[2], [0, 0])
        done: cython.bint = False
        self.calls += 1
        try:
            with cython.nogil:
                done = ends != cython.NULL and self.tally(cython.address(view), sign, ends, counts)
            if not done:
                raise MemoryError
            return [text[ends[i] : ends[i + 1]].lower() for i in range(0, counts[0], 2)], counts[1]
        finally:
            free(ends)

    def use(self, part: str) -> tuple:
        """How many times it occurs, in how many texts, and how many times in a longer name."""
        entry = self.entry(part)
        return entry.times, entry.files, entry.joined

    def pair_times(self, first: str, second: str) -> int:
        """How often one follows the other in a name."""
        return self.slot(paired(key_of(first), key_of(second))).times

    def near(self, part: str) -> dict:
        """The parts that are one slip from one in lower case, with their uses, in a fixed order."""
        length: cython.int = len(part)
        typed = cython.declare(uint8_t[LONGEST_PART])
        found = {}
        at: cython.int
        i: cython.int
        letter: cython.int
        cut: cython.int
        if not key_of(part).low or length == LONGEST_PART:
            return {}
        for at in range(length):
            typed[at] = ord(part[at])
        # An edit puts a letter or none in place of `cut` letters. To cut two is to swap them.
        for at in range(length + 1):
            for cut in range(min(length - at, 2) + 1):
                for letter in range(96, 97 if cut == 2 else 123):
                    key: Key = Key(0, 0)
                    size: cython.int = at
                    for i in range(at):
                        push(cython.address(key), i, typed[i])
                    if cut == 2:
                        push(cython.address(key), at, typed[at + 1])
                        push(cython.address(key), at + 1, typed[at])
                        size += 2
                    elif letter > 96:
                        push(cython.address(key), at, letter)
                        size += 1
                    for i in range(at + cut, length):
                        push(cython.address(key), size + i - at - cut, typed[i])
                    bit: uint64_t = hashed(key) >> (64 - FILTER_BITS)
                    if self.met[bit >> 3] >> (bit & 7) & 1 and (times := self.slot(key).times):
                        put = part[at + 1] + part[at] if cut == 2 else chr(letter) * (letter > 96)
                        found[part[:at] + put + part[at + cut :]] = times
        found.pop(part, None)
        return found


def find_parts(text: str, parts: list) -> list:
    """The spans at which a text has any of these parts."""
    view: Text = text_of(text)
    cursor: Cursor = Cursor(cython.address(view), 0, 0, 0, Key(0, 0), False)
    wanted, found = set(parts), []
    sieve = cython.declare(uint8_t[4096], [0] * 4096)
    for part in parts:
        sieve[hashed(key_of(part)) >> 52] = 1
    while advance(cython.address(cursor)):
        if sieve[hashed(cursor.key) >> 52] and text[cursor.start : cursor.end].lower() in wanted:
            found.append((cursor.start, cursor.end))
    return found


def readings(search: Search, part: str, reach: cython.double, most: cython.double) -> tuple:
    """An unknown part's own cost, its traits, and the words that it may be a slip for.

    Each has its channel cost and its prior cost. Their sum is within `reach` of its own cost, and
    at `most` so much.
    """
    view: Text = text_of(part)
    typed = cython.declare(Typed)
    best = cython.declare(Candidate[CANDIDATES])
    alphabet = search.lexicon.alphabet
    if not alphabet.read(cython.address(view), 0, view.length, cython.address(typed)):
        return 0, 0, []
    word: cython.int = search.lexicon.find(typed.letters, typed.length)
    own: cython.double = search.own_cost(cython.address(typed), word)
    limit: cython.double = min(own + reach, most)
    found: Shortlist = Shortlist(cython.address(best[0]), 0, CANDIDATES, limit, BEAM)
    with cython.nogil:
        search.finder.gather(cython.address(typed), word, 0, cython.address(found))
        taboo: cython.double = search.withhold(cython.address(found))
        if found.count and taboo < best[0].cost:
            found.count = 0
    words = []
    i: cython.int
    for i in range(found.count):
        meant = search.text(best + i, LOWER, False, False)
        words.append((meant, best[i].channel, best[i].cost - best[i].channel))
    return own, search.lexicon.traits_of(word), words
