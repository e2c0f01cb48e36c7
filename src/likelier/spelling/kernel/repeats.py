"""The census and the doubts of recent lines. A licence heads every file, and is read once."""

import cython
from cython.cimports.cpython.pythread import (
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
)
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc, realloc
from cython.cimports.libc.string import memcpy
from cython.cimports.likelier.spelling.kernel.common import (
    BLANK,
    LINE_FEED,
    Tallies,
    Text,
    character,
    mixed,
    past_blanks,
)
from cython.cimports.likelier.spelling.kernel.repeats import (
    MOST_DOUBTS,
    REPEAT_BITS,
    Doubt,
    Doubts,
    Repeat,
    TextLine,
)


def line_at(
    text: cython.pointer[cython.const[Text]], number: cython.Py_ssize_t, start: cython.Py_ssize_t
) -> TextLine:
    first: cython.Py_ssize_t = past_blanks(text, start)
    at: cython.Py_ssize_t = first
    key: uint64_t = 0
    c: uint32_t
    while (c := character(text, at)) != LINE_FEED:
        at += 1
        if c == BLANK and character(text, at) == BLANK:
            blanks: cython.Py_ssize_t = at
            at = past_blanks(text, at)
            key += (at - blanks) << 32 if character(text, at) != LINE_FEED else 0
        if c != BLANK or character(text, at) != LINE_FEED:
            key = mixed(key + c + 1)
    return TextLine(key, number, start, first, min(at + 1, text.length))


def reserve(doubts: cython.pointer[Doubts], more: cython.Py_ssize_t) -> cython.bint:
    """Make room for some more. False if memory ran out."""
    if doubts.count + more > doubts.room:
        room: cython.Py_ssize_t = 2 * doubts.room + more + 3
        if not (grown := realloc(doubts.each, room * cython.sizeof(Doubt))):
            return False
        doubts.each, doubts.room = cython.cast(cython.pointer[Doubt], grown), room
    return True


class Repeats:
    """Threads share it. One that finds it in use goes on without it."""

    def __init__(self) -> None:
        room = malloc(cython.sizeof(Repeat) << REPEAT_BITS)
        self.slots, self.lock = cython.cast(cython.pointer[Repeat], room), PyThread_allocate_lock()
        if not (self.slots and self.lock):
            raise MemoryError

    def __dealloc__(self) -> None:
        at: cython.int
        for at in range(1 << REPEAT_BITS):
            if self.keys[at]:
                free(self.slots[at].doubts)
        free(self.slots)
        if self.lock:
            PyThread_free_lock(self.lock)

    def recall(
        self,
        line: cython.pointer[cython.const[TextLine]],
        seen: cython.pointer[Tallies],
        doubts: cython.pointer[Doubts],
    ) -> cython.bint:
        """If it has the line, it sets the census and adds the doubts, moved to their new place."""
        if not PyThread_acquire_lock(self.lock, 0):
            return False
        at: uint64_t = line.key >> (64 - REPEAT_BITS)
        old: cython.pointer[Repeat] = self.slots + at
        is_same: cython.bint = self.keys[at] == line.key
        if is_same and old.count:
            is_same = old.line.end - old.line.first == line.end - line.first
            is_same = is_same and reserve(doubts, old.count)
        i: cython.Py_ssize_t
        if is_same:
            seen[0] = old.seen
            shift: cython.Py_ssize_t = line.first - old.line.first
            for i in range(old.count):
                new: cython.pointer[Doubt] = doubts.each + doubts.count
                new[0], doubts.count = old.doubts[i], doubts.count + 1
                new.start = line.start if new.start == old.line.start else new.start + shift
                new.text, new.end = line.number, new.end + shift
                new.pair.end += shift if new.pair.end else 0
                new.token.start, new.token.end = new.token.start + shift, new.token.end + shift
        PyThread_release_lock(self.lock)
        return is_same

    def remember(
        self,
        line: cython.pointer[cython.const[TextLine]],
        seen: cython.pointer[cython.const[Tallies]],
        doubts: cython.pointer[cython.const[Doubt]],
        count: cython.Py_ssize_t,
    ) -> cython.void:
        if count > MOST_DOUBTS or not PyThread_acquire_lock(self.lock, 0):
            return
        size: cython.size_t = count * cython.sizeof(Doubt)
        copy = cython.cast(cython.pointer[Doubt], malloc(size) if count else cython.NULL)
        if copy:
            memcpy(copy, doubts, size)
        if copy or not count:
            at: uint64_t = line.key >> (64 - REPEAT_BITS)
            if self.keys[at]:
                free(self.slots[at].doubts)
            self.keys[at], self.slots[at] = line.key, Repeat(line[0], seen[0], copy, count)
        PyThread_release_lock(self.lock)
