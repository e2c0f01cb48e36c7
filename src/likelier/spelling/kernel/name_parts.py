"""Counts the parts of names in some texts."""

import cython
from cython.cimports.cpython.mem import PyMem_RawFree
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.likelier.spelling.kernel.common import (
    HYPHEN,
    LISTED,
    Spans,
    add_span,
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
from cython.cimports.likelier.spelling.kernel.keys import KeyTable, find
from cython.cimports.likelier.spelling.kernel.lexicon import Typed
from cython.cimports.likelier.spelling.kernel.name_parts import (
    EMPTY,
    FILTER_BITS,
    LISTED_SLIP,
    MOST_NEAR,
    NEW,
    STRANGE,
    SURE_LISTED,
    WORD,
    Entry,
    Status,
    Tally,
)
from cython.cimports.likelier.spelling.kernel.names import key_of, next_parts
from cython.cimports.likelier.spelling.kernel.search import Search
from cython.cimports.likelier.spelling.kernel.strings import lowered

FIRST_CAPACITY = cython.declare(cython.size_t, 64)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def paired(first: uint64_t, second: uint64_t) -> uint64_t:
    return mixed(mixed(first + 1) + second) | 1


@cython.cfunc
def parts_at(text: str, spans: Spans) -> list:
    return [lowered(text[spans.each[i].start : spans.each[i].end]) for i in range(spans.count)]


class PartIndex:
    """How often some texts use each part. One thread at a time may use it.

    They have so many `tokens`, different known `words`, and different `slips` that are listed.
    """

    def __init__(self, search: Search) -> None:
        self.search, self.lexicon, self.pairs = search, search.lexicon, KeyTable(0)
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

    def spell(
        self, block: cython.pointer[Block], part: cython.Py_ssize_t, typed: cython.pointer[Typed]
    ) -> cython.void:
        start: cython.Py_ssize_t = block.start + block.starts[part]
        self.lexicon.alphabet.read(block.text, start, block.start + block.ends[part], typed)

    def status_of(self, block: cython.pointer[Block], part: cython.Py_ssize_t) -> Status:
        typed = cython.declare(Typed)
        self.spell(block, part, cython.address(typed))
        word: cython.int = self.lexicon.find(typed.letters, typed.length)
        if 0 <= word < self.lexicon.known:
            return WORD
        is_long: cython.bint = typed.length >= SURE_LISTED
        return LISTED_SLIP if is_long and self.lexicon.traits_of(word) & LISTED else STRANGE

    def tally(
        self, block: cython.pointer[Block], sign: cython.int, job: cython.pointer[Tally]
    ) -> cython.bint:
        """Count a text. Returns whether there was memory enough."""
        self.calls += 1
        count: cython.Py_ssize_t
        i: cython.Py_ssize_t
        while (count := next_parts(block)) >= 0:
            if (count := self.count_uses(block, count, sign)) < 0:
                return False
            for i in range(count):
                part: cython.Py_ssize_t = block.chosen[i]
                start: cython.Py_ssize_t = block.starts[part]
                end: cython.Py_ssize_t = block.ends[part]
                entry = self.slot(key_at(block.codes + start, end - start), block.keys[part])
                if entry.status == NEW:
                    entry.status = self.status_of(block, part)
                change: cython.int = (entry.files + sign > 0) - (entry.files > 0)
                self.words += change * (entry.status == WORD)
                self.slips += change * (entry.status == LISTED_SLIP)
                entry.files += sign
                if entry.status == WORD:
                    job.known += 1
                elif not add_span(
                    cython.address(job.unknown), block.start + start, block.start + end
                ):
                    return False
        return not block.failed

    def count_uses(
        self, block: cython.pointer[Block], count: cython.Py_ssize_t, sign: cython.int
    ) -> cython.Py_ssize_t:
        """Count a block's parts, and choose those that its text has not had yet.

        Returns the number of those, or -1 if memory ran out.
        """
        typed = cython.declare(Typed)
        last: cython.pointer[Entry] = cython.NULL  # unless it has been counted as joined
        end: cython.Py_ssize_t = -2
        chosen: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        self.tokens += sign * count
        for i in range(count):
            start: cython.Py_ssize_t = block.starts[i]
            lead: uint8_t = block.codes[start - 1]
            follows: cython.bint = start - ((lead == HYPHEN) | (lead == ord("_"))) == end
            if follows and last:
                last.joined += sign
            if 2 * self.size > self.capacity and not self.make_room():
                return -1
            end = block.ends[i]
            key: Key = key_at(block.codes + start, end - start)
            code: uint64_t = hashed(key)
            block.keys[i] = code
            entry = self.slot(key, code)
            if entry.status == EMPTY:
                entry.key, entry.status, self.size = key, NEW, self.size + 1
                bit: uint64_t = code >> (64 - FILTER_BITS)
                self.met[bit >> 3] |= 1 << (bit & 7)
                self.spell(block, i, cython.address(typed))
                self.lexicon.anticipate(typed.letters, typed.length)
            block.chosen[chosen] = i
            chosen += entry.last_text != self.calls
            entry.last_text, entry.times = self.calls, entry.times + sign
            if follows:
                entry.joined += sign
                if not (pair := self.pairs.add(paired(block.keys[i - 1], code))):
                    return -1
                pair.count += sign
            last = cython.NULL if follows else entry
        return chosen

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
            return [(parts_at(held[i], jobs[i].unknown), jobs[i].known) for i in range(count)]
        finally:
            for i in range(count if jobs else 0):
                free(jobs[i].unknown.each)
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
        entries = cython.declare(cython.pointer[Entry][MOST_NEAR])
        found: dict = {}
        i: cython.int
        for i in range(self.neighbours(key_of(part), len(part), entries)):
            spelled: bytes = cython.cast(cython.p_char, cython.address(entries[i].key))[:KEY_LENGTH]
            found[spelled.rstrip(b"\0").decode("ascii")] = entries[i].times
        return found

    def neighbours(
        self, own: Key, length: cython.int, found: cython.pointer[cython.pointer[Entry]]
    ) -> cython.int:
        """List the entries of `near`. Returns their number."""
        if not own.words[0] or length == KEY_LENGTH:
            return 0
        itself = self.slot(own, hashed(own))
        typed = cython.cast(cython.pointer[uint8_t], cython.address(own))
        letters = cython.declare(uint8_t[KEY_LENGTH])
        memset(letters, 0, KEY_LENGTH)
        count: cython.int = 0
        i: cython.int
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
                        if is_met and (entry := self.slot(key, code)).times and entry != itself:
                            found[count], i = entry, 0
                            while found[i] != entry:
                                i += 1
                            count += i == count
                        key.words[at >> 3] += cython.cast(uint64_t, 1) << 8 * (at & 7)
        return count


def traits(search: Search, part: str) -> cython.int:
    return search.lexicon.traits_of(search.lexicon.number(part))
