"""Counts the parts of names, as in HTTP|Server|_|count, and of all other words, in any text.

A part is a run of 2 to 24 English letters. Addresses, encoded data and escapes have none.
"""

import cython
from cython.cimports.cpython.mem import PyMem_RawFree
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free, malloc
from cython.cimports.likelier.spelling.kernel.common import (
    ASCII,
    BLANK,
    LISTED,
    LOWER,
    Py_UNICODE_ISALPHA,
    Text,
    character,
    is_apostrophe,
    mixed,
    text_of,
    zeroed,
)
from cython.cimports.likelier.spelling.kernel.index import NEAR_SOUND, ONE_EDIT
from cython.cimports.likelier.spelling.kernel.keys import KeyTable, find
from cython.cimports.likelier.spelling.kernel.lexicon import Typed
from cython.cimports.likelier.spelling.kernel.name_parts import (
    BIG,
    BREAK,
    CANDIDATES,
    DIGIT,
    EMPTY,
    FILTER_BITS,
    FOREIGN,
    HALF,
    LISTED_SLIP,
    LONGEST_PART,
    MARK,
    SMALL,
    STRANGE,
    SURE_LISTED,
    WORD,
    Cursor,
    Entry,
    Key,
    Lookup,
    Status,
)
from cython.cimports.likelier.spelling.kernel.search import Search
from cython.cimports.likelier.spelling.kernel.shortlist import Shortlist

KINDS = cython.declare(uint8_t[128])
for code in range(128):
    ascii_ = chr(code)
    KINDS[code] = SMALL if ascii_.islower() else BIG if ascii_.isupper() else MARK
    if ascii_.isdigit():
        KINDS[code] = DIGIT
    elif ascii_ in " \"'`(),<>" or not ascii_.isprintable():
        KINDS[code] = BREAK

SWITCHES = cython.declare(uint8_t[8][8])  # whether one kind after another is a switch
for one in range(DIGIT, FOREIGN + 1):
    for other in range(DIGIT, FOREIGN + 1):
        SWITCHES[one][other] = one != other and not (one == BIG and other == SMALL)

FEWEST_SWITCHES = cython.declare(cython.int, 4)  # of case or to digits, which make a token data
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
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def enter_token(
    cursor: cython.pointer[Cursor], text: cython.pointer[Text], start: cython.Py_ssize_t
) -> cython.bint:
    """Find the end of the token that starts here. Whether it is neither an address nor data."""
    at: cython.Py_ssize_t = start
    switches: cython.Py_ssize_t = 0
    letters: cython.Py_ssize_t = 0
    address: cython.bint = False
    last: cython.int = BREAK
    while (kind := kind_at(text, at)) != BREAK:
        letters += kind >= DIGIT
        switches += SWITCHES[last][kind]
        if (c := character(text, at)) == 58:  # ://
            address |= character(text, at + 1) == 47 == character(text, at + 2)
        elif c == 64:  # @
            address |= last >= DIGIT and kind_at(text, at + 1) >= DIGIT
        elif c == 46:  # www.
            address |= character(text, at - 1) == 119 == character(text, at - 3)
        last = kind
        at += 1
    cursor.token_end = at
    return not (address or (switches >= FEWEST_SWITCHES and 4 * switches > letters))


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
    copy: Text = cursor.text[0]  # which no store can change, so it stays in registers
    text = cython.address(copy)
    at: cython.Py_ssize_t = cursor.end
    previous: cython.Py_ssize_t = at if at else -2
    while at < text.length:
        while character(text, at) == BLANK:
            at += 1
        kind: cython.int = kind_at(text, at)
        if kind != BREAK and at >= cursor.token_end and not enter_token(cursor, text, at):
            at = cursor.token_end
            continue
        if kind < SMALL:
            at += 1
            continue
        start: cython.Py_ssize_t = at
        lead: uint32_t = character(text, start - 1)
        if lead == 92 and character(text, start) == 102 and kind_at(text, start + 1) == BIG:
            at += 2  # a font in a manual page, as in \fB
            continue
        while kind_at(text, at) == BIG:
            at += 1
        plain: cython.bint = not (lead in (37, 92) and kind == SMALL)  # after % or \
        if at > start + 1 and kind_at(text, at) != FOREIGN:
            if kind_at(text, at) == SMALL:  # its last capital starts a part, unless it is a plural
                at -= character(text, at) != 115 or kind_at(text, at + 1) == SMALL
        else:
            while (kind := kind_at(text, at)) == SMALL or kind == FOREIGN:
                plain &= kind == SMALL
                at += 1
        plain &= kind_at(text, start - 1) != FOREIGN
        plain &= not (is_apostrophe(character(text, at)) and character(text, at + 1) | 32 == 116)
        if plain and 2 <= at - start <= LONGEST_PART:
            key: Key = Key(0, 0)
            i: cython.Py_ssize_t
            for i in range(at - start):
                push(cython.address(key), i, character(text, start + i))
            cursor.start, cursor.end, cursor.key = start, at, key
            cursor.follows = start == previous or (start == previous + 1 and lead in (45, 95))
            return True
    cursor.end = text.length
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
def paired(first: Key, second: Key) -> uint64_t:
    return mixed(mixed(hashed(first) + 1) + hashed(second)) | 1


class PartIndex:
    """How often some texts use each part. One thread at a time may use it.

    They have so many `tokens`, different known `words`, and different `slips` that are listed.
    """

    def __init__(self, search: Search) -> None:
        self.search, self.pairs = search, KeyTable(0)
        if not self.make_room():
            raise MemoryError

    def __dealloc__(self) -> None:
        PyMem_RawFree(self.entries)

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
        new = cython.cast(cython.pointer[Entry], zeroed(capacity, cython.sizeof(Entry)))
        if not new:
            return False
        self.entries, self.capacity = new, capacity
        i: cython.size_t
        for i in range(count):
            if old[i].status != EMPTY:
                self.slot(old[i].key)[0] = old[i]
        PyMem_RawFree(old)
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
        return LISTED_SLIP if listed and typed.length >= SURE_LISTED else STRANGE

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
                if not (pair := self.pairs.add(paired(last, cursor.key))):
                    return False
                pair.count += sign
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
        pair = find(self.pairs, paired(key_of(first), key_of(second)))
        return pair.count if pair else 0

    def near(self, part: str) -> dict:
        """The parts that are one slip from one in lower case, with their uses, in a fixed order."""
        length: cython.int = len(part)
        typed = cython.declare(uint8_t[LONGEST_PART])
        found = {}
        at: cython.int
        i: cython.int
        letter: cython.int
        cut: cython.int
        added: cython.int
        source: cython.int
        if not key_of(part).low or length == LONGEST_PART:
            return {}
        for at in range(length):
            typed[at] = ord(part[at])
        # An edit puts a letter or none in place of `cut` letters. To cut two is to swap them.
        for at in range(length + 1):
            for cut in range(min(length - at, 2) + 1):
                for added in range(1 if cut == 2 else 2):
                    # The key with no letter in the added place, and what each letter adds to it.
                    key: Key = Key(0, 0)
                    step: Key = Key(0, 0)
                    size: cython.int = length + added - cut % 2
                    for i in range(size):
                        is_new: cython.bint = added and i == at
                        source = i if i < at else i + length - size
                        source += (cut == 2) * ((i == at) - (i == at + 1))
                        push(cython.address(key), i, 0 if is_new else typed[source])
                        push(cython.address(step), i, is_new)
                    for letter in range(26 if added else 1):
                        key = Key(key.low + step.low, key.high + step.high)
                        bit: uint64_t = hashed(key) >> (64 - FILTER_BITS)
                        if self.met[bit >> 3] >> (bit & 7) & 1 and (times := self.slot(key).times):
                            put = part[at + 1] + part[at] if cut == 2 else chr(97 + letter) * added
                            found[part[:at] + put + part[at + cut :]] = times
        found.pop(part, None)
        return found


def find_parts(text: str, parts: list) -> list:
    """The spans at which a text has any of these parts."""
    view: Text = text_of(text)
    cursor: Cursor = Cursor(cython.address(view), 0, 0, 0, Key(0, 0), False)
    wanted, found = set(parts), []
    # Only tokens that have the first letters of some part are split.
    letters: cython.int = min(6, *map(len, parts)) if parts else 0
    window: uint64_t = (cython.cast(uint64_t, 1) << 5 * letters) - 1
    sieve = cython.declare(uint8_t[4096], [0] * 4096)
    for part in parts:
        sieve[mixed(key_of(part[:letters]).low) >> 52] = 1
    recent: uint64_t = 0
    at: cython.Py_ssize_t
    for at in range(view.length):
        recent = recent << 5 | character(cython.address(view), at) & 31
        if sieve[mixed(recent & window) >> 52] and at >= cursor.end:
            start: cython.Py_ssize_t = at
            while start > cursor.end and kind_at(cursor.text, start - 1) != BREAK:
                start -= 1
            cursor.end = start
            while cursor.end <= at and advance(cython.address(cursor)):
                if text[cursor.start : cursor.end].lower() in wanted:
                    found.append((cursor.start, cursor.end))
    return found


def look_up(search: Search, part: str, query: cython.pointer[Lookup]) -> cython.bint:
    """Whether the model's alphabet can spell it."""
    view: Text = text_of(part)
    typed = cython.address(query.typed)
    if not search.lexicon.alphabet.read(cython.address(view), 0, view.length, typed):
        return False
    query.word = search.lexicon.find(typed.letters, typed.length)
    query.own = search.own_cost(typed, query.word)
    return True


def traits(search: Search, part: str) -> cython.int:
    return search.lexicon.traits_of(search.lexicon.number(part))


def readings(
    search: Search, parts: list, reach: cython.double, most: cython.double, is_near: cython.bint
) -> list:
    """For each unknown part, the words that it may be a slip for.

    Each has its channel cost and its prior cost. Their sum is within `reach` of the part's own
    cost, and at `most` so much. If `is_near`, only the nearest ring is searched.
    """
    count: cython.Py_ssize_t = len(parts)
    queries = cython.cast(cython.pointer[Lookup], calloc(count + 1, cython.sizeof(Lookup)))
    if not queries:
        raise MemoryError
    i: cython.Py_ssize_t
    try:
        for i in range(count):
            queries[i].count = look_up(search, parts[i], queries + i)
        with cython.nogil:
            for i in range(count):
                if (query := queries + i).count:
                    limit: cython.double = min(query.own + reach, most)
                    best = cython.address(query.best[0])
                    found: Shortlist = Shortlist(best, 0, CANDIDATES, limit, BEAM)
                    typed = cython.address(query.typed)
                    ring: cython.int = ONE_EDIT if is_near else NEAR_SOUND
                    search.finder.search(typed, query.word, 0, ring, cython.address(found))
                    taboo: cython.double = search.withhold(cython.address(found))
                    query.count = 0 if found.count and taboo < best.cost else found.count
        rows: list = []
        for i in range(count):
            rows.append(words := [])
            at: cython.int
            for at in range(queries[i].count):
                best = cython.address(queries[i].best[at])
                meant = search.text(best, LOWER, False, False)
                words.append((meant, best.channel, best.cost - best.channel))
        return rows
    finally:
        free(queries)
