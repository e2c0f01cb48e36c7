"""Counts the parts of names in some texts, and finds the words that an unknown part is near."""

import cython
from cython.cimports.cpython.mem import PyMem_RawFree
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free, realloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.likelier.spelling.kernel.common import (
    HYPHEN,
    LISTED,
    LOWER,
    Span,
    Text,
    mixed,
    text_of,
    zeroed,
)
from cython.cimports.likelier.spelling.kernel.flags import (
    KEY_LENGTH,
    Block,
    Key,
    hashed,
    key_at,
    release,
    rewind,
)
from cython.cimports.likelier.spelling.kernel.index import NEAR_SOUND, ONE_EDIT
from cython.cimports.likelier.spelling.kernel.keys import KeyTable, find
from cython.cimports.likelier.spelling.kernel.lexicon import Typed
from cython.cimports.likelier.spelling.kernel.name_parts import (
    CANDIDATES,
    EMPTY,
    FILTER_BITS,
    LISTED_SLIP,
    STRANGE,
    SURE_LISTED,
    WORD,
    Entry,
    Lookup,
    Status,
    Tally,
)
from cython.cimports.likelier.spelling.kernel.names import key_of, next_parts
from cython.cimports.likelier.spelling.kernel.search import Search
from cython.cimports.likelier.spelling.kernel.shortlist import Shortlist
from cython.cimports.likelier.spelling.kernel.strings import lowered

FIRST_CAPACITY = cython.declare(cython.size_t, 64)
BEAM = cython.declare(cython.double, 8)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def paired(first: uint64_t, second: uint64_t) -> uint64_t:
    return mixed(mixed(first + 1) + second) | 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def note(job: cython.pointer[Tally], part: Span) -> cython.bint:
    """Add an unknown part. False if memory ran out."""
    if job.count == job.room:
        job.room = 2 * job.room + 32
        if not (grown := realloc(job.unknown, job.room * cython.sizeof(Span))):
            return False
        job.unknown = cython.cast(cython.pointer[Span], grown)
    job.unknown[job.count] = part
    job.count += 1
    return True


@cython.cfunc
def unknown_parts(text: str, job: cython.pointer[Tally]) -> list:
    return [lowered(text[job.unknown[i].start : job.unknown[i].end]) for i in range(job.count)]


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

    def slot(self, key: Key, code: uint64_t) -> cython.pointer[Entry]:
        """The entry of a key that has this hash, or the empty one where it would go."""
        at: cython.size_t = code >> 32
        while True:
            entry = self.entries + (at & (self.capacity - 1))
            a, b = cython.address(key.words[0]), cython.address(entry.key.words[0])
            if not (a[0] ^ b[0] | a[1] ^ b[1] | a[2] ^ b[2]) or entry.status == EMPTY:
                return entry
            at += 1

    def entry(self, part: str) -> cython.pointer[Entry]:
        key: Key = key_of(part)
        return self.slot(key, hashed(key))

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
                self.slot(old[i].key, hashed(old[i].key))[0] = old[i]
        PyMem_RawFree(old)
        return True

    def status_of(
        self,
        text: cython.pointer[cython.const[Text]],
        start: cython.Py_ssize_t,
        end: cython.Py_ssize_t,
    ) -> Status:
        typed = cython.declare(Typed)
        if not self.search.lexicon.alphabet.read(text, start, end, cython.address(typed)):
            return STRANGE
        word: cython.int = self.search.lexicon.find(typed.letters, typed.length)
        if 0 <= word < self.search.lexicon.known:
            return WORD
        listed: cython.bint = self.search.lexicon.traits_of(word) & LISTED
        return LISTED_SLIP if listed and typed.length >= SURE_LISTED else STRANGE

    def tally(
        self, block: cython.pointer[Block], sign: cython.int, job: cython.pointer[Tally]
    ) -> cython.bint:
        """Count a text. Returns whether there was memory enough."""
        self.calls += 1
        count: cython.Py_ssize_t
        i: cython.Py_ssize_t
        while (count := next_parts(block)) >= 0:
            last: cython.pointer[Entry] = cython.NULL  # unless it has been counted as joined
            last_code: uint64_t = 0
            end: cython.Py_ssize_t = -2
            self.tokens += sign * count
            for i in range(count):
                start: cython.Py_ssize_t = block.starts[i]
                lead: uint8_t = block.codes[start - 1]
                follows: cython.bint = start - ((lead == HYPHEN) | (lead == ord("_"))) == end
                if follows and last:
                    last.joined += sign
                if 2 * self.size > self.capacity and not self.make_room():
                    return False
                end = block.ends[i]
                key: Key = key_at(block.codes + start, end - start)
                code: uint64_t = hashed(key)
                entry = self.slot(key, code)
                if entry.last_text != self.calls:
                    if entry.status == EMPTY:
                        entry.key, self.size = key, self.size + 1
                        entry.status = self.status_of(
                            block.text, block.start + start, block.start + end
                        )
                        self.met[code >> (67 - FILTER_BITS)] |= 1 << (
                            code >> (64 - FILTER_BITS) & 7
                        )
                    change: cython.int = (entry.files + sign > 0) - (entry.files > 0)
                    self.words += change * (entry.status == WORD)
                    self.slips += change * (entry.status == LISTED_SLIP)
                    entry.last_text, entry.files = self.calls, entry.files + sign
                    if entry.status == WORD:
                        job.known += 1
                    elif not note(job, Span(block.start + start, block.start + end)):
                        return False
                entry.times += sign
                if follows:
                    entry.joined += sign
                    if not (pair := self.pairs.add(paired(last_code, code))):
                        return False
                    pair.count += sign
                last, last_code = cython.NULL if follows else entry, code
        return not block.failed

    def add(self, text: str, sign: cython.int = 1) -> tuple:
        """Count a text, or with a `sign` of -1 take it out again.

        Returns its different parts that the model lacks, and the number of the others.
        """
        return self.add_all([text], sign)[0]

    def add_all(self, texts: list, sign: cython.int = 1) -> list:
        """`add` for each text, with the GIL released once for all."""
        held: tuple = tuple(texts)
        count: cython.Py_ssize_t = len(held)
        jobs = cython.cast(cython.pointer[Tally], calloc(count + 1, cython.sizeof(Tally)))
        block = cython.declare(Block)
        fits: cython.bint = jobs != cython.NULL
        i: cython.Py_ssize_t
        try:
            for i in range(count if fits else 0):
                jobs[i].text = text_of(held[i])
            with cython.nogil:
                for i in range(count if fits else 0):
                    rewind(cython.address(block), cython.address(jobs[i].text))
                    fits = fits and self.tally(cython.address(block), sign, jobs + i)
                    release(cython.address(block))
            if not fits:
                raise MemoryError
            return [(unknown_parts(held[i], jobs + i), jobs[i].known) for i in range(count)]
        finally:
            for i in range(count if jobs else 0):
                free(jobs[i].unknown)
            free(jobs)

    def use(self, part: str) -> tuple:
        """How many times it occurs, in how many texts, and how many times in a longer name."""
        entry = self.entry(part)
        return entry.times, entry.files, entry.joined

    def pair_times(self, first: str, second: str) -> int:
        """How often one follows the other in a name."""
        pair = find(self.pairs, paired(hashed(key_of(first)), hashed(key_of(second))))
        return pair.count if pair else 0

    def near(self, part: str) -> dict:
        """The parts that are one slip from one in lower case, with their uses, in a fixed order."""
        length: cython.int = len(part)
        own: Key = key_of(part)
        if not own.words[0] or length == KEY_LENGTH:
            return {}
        typed = cython.cast(cython.pointer[uint8_t], cython.address(own))
        letters = cython.declare(uint8_t[KEY_LENGTH])
        memset(letters, 0, KEY_LENGTH)
        found = {}
        at: cython.int
        cut: cython.int
        added: cython.int
        # An edit puts a letter or none in place of `cut` letters. To cut two is to swap them.
        for at in range(length + 1):
            for cut in range(min(length - at, 2) + 1):
                for added in range(1 if cut == 2 else 2):
                    size: cython.int = length + added - cut % 2
                    memcpy(letters, typed, at)
                    memcpy(
                        letters + size - (length - at - cut), typed + at + cut, length - at - cut
                    )
                    if cut == 2:
                        letters[at], letters[at + 1] = typed[at + 1], typed[at]
                    elif added:
                        letters[at] = ord("a")
                    key: Key = key_at(letters, size)
                    for _ in range(26 if added else 1):
                        code: uint64_t = hashed(key)
                        bit: uint64_t = code >> (64 - FILTER_BITS)
                        is_met: cython.bint = self.met[bit >> 3] >> (bit & 7) & 1
                        if is_met and (entry := self.slot(key, code)).times:
                            spelled = cython.cast(cython.p_char, cython.address(entry.key))
                            found[spelled[:size].decode("ascii")] = entry.times
                        key.words[at >> 3] += cython.cast(uint64_t, 1) << 8 * (at & 7)
        found.pop(part, None)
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
