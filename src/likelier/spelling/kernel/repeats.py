"""The census of recent lines that held no doubt. A licence heads every file, and is read once."""

import cython
from cython.cimports.cpython.pythread import (
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
)
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.likelier.spelling.kernel.common import (
    BLANK,
    LINE_FEED,
    Tallies,
    Text,
    character,
    mixed,
    past_blanks,
)
from cython.cimports.likelier.spelling.kernel.repeats import REPEAT_BITS


def line_key(
    text: cython.pointer[cython.const[Text]],
    start: cython.Py_ssize_t,
    end: cython.pointer[cython.Py_ssize_t],
) -> uint64_t:
    """A hash of a line less the blanks around it, or 0 if it is blank. Sets the line's `end`."""
    at: cython.Py_ssize_t = past_blanks(text, start)
    key: uint64_t = 0
    c: uint32_t
    while (c := character(text, at)) != LINE_FEED:
        at += 1
        if c == BLANK and character(text, at) == BLANK:
            start, at = at, past_blanks(text, at)
            key += (at - start) << 32 if character(text, at) != LINE_FEED else 0
        if c != BLANK or character(text, at) != LINE_FEED:
            key = mixed(key + c + 1)
    end[0] = at
    return key


class Repeats:
    """Threads share it. One that finds it in use goes on without it."""

    def __init__(self) -> None:
        room = malloc(cython.sizeof(Tallies) << REPEAT_BITS)
        self.slots, self.lock = cython.cast(cython.pointer[Tallies], room), PyThread_allocate_lock()
        if not (self.slots and self.lock):
            raise MemoryError

    def __dealloc__(self) -> None:
        free(self.slots)
        if self.lock:
            PyThread_free_lock(self.lock)

    def recall(self, key: uint64_t, seen: cython.pointer[Tallies]) -> cython.bint:
        if not PyThread_acquire_lock(self.lock, 0):
            return False
        is_same: cython.bint = self.keys[key >> (64 - REPEAT_BITS)] == key
        if is_same:
            seen[0] = self.slots[key >> (64 - REPEAT_BITS)]
        PyThread_release_lock(self.lock)
        return is_same

    def remember(self, key: uint64_t, seen: cython.pointer[cython.const[Tallies]]) -> cython.void:
        if PyThread_acquire_lock(self.lock, 0):
            self.keys[key >> (64 - REPEAT_BITS)] = key
            self.slots[key >> (64 - REPEAT_BITS)] = seen[0]
            PyThread_release_lock(self.lock)
