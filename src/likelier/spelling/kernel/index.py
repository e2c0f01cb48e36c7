"""Finds the words near a typed one: by deletes, as SymSpell does, and by consonant skeleton.

Two words within k edits share a string made by deleting at most k letters from the start of each.
One hash table files every known word under such strings, likeliest word first.
"""

from array import array
from bisect import bisect_right

import cython
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.likelier.spelling.kernel.common import (
    IMPOSSIBLE,
    MAX_LENGTH,
    TENTHS,
    Bytes,
    Letters,
    address,
    mixed,
)
from cython.cimports.likelier.spelling.kernel.index import (
    MAX_KEYS,
    NEAR_SOUND,
    ONE_EDIT,
    PRIORS,
    SAME_SOUND,
    TWO_EDITS,
    bucket_of,
    tag_of,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Lexicon, Spelling

# Keys are up to seven symbols of a byte each. The eighth byte names the kind of key.
PREFIX = cython.declare(cython.int, 7)
DELETES = cython.declare(uint64_t, 1)
DOUBLE_DELETES = cython.declare(uint64_t, 2)
SKELETONS = cython.declare(uint64_t, 3)
SKELETON_DELETES = cython.declare(uint64_t, 4)
# A skeleton with a consonant wrong is weak evidence: only a likely word can win by it, and
# a skeleton under three sounds long matches too many.
NEAR_SOUND_WORDS = cython.declare(cython.int, 40_000)
SHORT_SKELETON = cython.declare(uint64_t, 0xFFFF)
VOWEL = cython.declare(cython.int, 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prefix(letters: Letters, length: cython.int) -> uint64_t:
    packed: uint64_t = 0
    i: cython.int
    for i in range(min(length, PREFIX)):
        packed |= cython.cast(uint64_t, letters[i] % 255 + 1) << (8 * i)
    return packed


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def deletes(
    packed: uint64_t,
    times: cython.int,
    first: cython.int,
    kind: uint64_t,
    keys: cython.pointer[uint64_t],
) -> cython.int:
    """Write the keys for `packed` less `times` symbols from `first` on, and count them."""
    if times == 0:
        keys[0] = mixed(mixed(packed | kind << 56))
        return 1
    count: cython.int = 0
    i: cython.int = first
    while packed >> (8 * i):
        # Either of a doubled letter leaves the same string.
        if i == first or (packed >> (8 * i) ^ packed >> (8 * i - 8)) & 0xFF:
            low: uint64_t = (cython.cast(uint64_t, 1) << (8 * i)) - 1
            rest: uint64_t = (packed & low) | ((packed >> 8) & ~low)
            if times == 1:
                keys[count] = mixed(mixed(rest | kind << 56))
                count += 1
            else:
                count += deletes(rest, times - 1, i, kind, keys + count)
        i += 1
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def with_sound(skeleton: uint64_t, sound: cython.int) -> uint64_t:
    """Append a sound. Silence, a repeat, or a vowel after the start adds nothing."""
    if sound == 0 or (sound == VOWEL and skeleton) or sound == skeleton & 0xFF or skeleton >> 48:
        return skeleton
    return skeleton << 8 | sound


def outline(letters: Letters, length: cython.int) -> uint32_t:
    """What can be told of a word without reading it: 6 bits of length, 26 for its letters."""
    bits: uint32_t = length
    i: cython.int
    for i in range(length):
        bits |= cython.cast(uint32_t, 64) << (letters[i] % 26)
    return bits


class Keys:
    """Which keys a word is filed under, and which a search looks up."""

    def __init__(self, letter_sounds: memoryview, classes: int) -> None:
        self.view, self.classes = letter_sounds, classes
        self.sounds = cython.cast(Bytes, address(letter_sounds)) if letter_sounds else cython.NULL

    def skeleton(self, letters: Letters, length: cython.int) -> uint64_t:
        """The consonants that a spelling suggests. A letter's sound depends on the next letter."""
        skeleton: uint64_t = 0
        last: cython.int = self.classes - 1
        i: cython.int
        for i in range(length if self.sounds else 0):
            after: cython.int = min(letters[i + 1], last) if i + 1 < length else 0
            sound: cython.int = self.sounds[min(letters[i], last) * self.classes + after]
            skeleton = with_sound(skeleton, sound)
        return skeleton

    def probes(
        self, letters: Letters, length: cython.int, ring: cython.int, keys: cython.pointer[uint64_t]
    ) -> cython.int:
        """The keys that reach the words of a ring, given that the inner rings were searched."""
        count: cython.int = 0
        times: cython.int
        packed: uint64_t = prefix(letters, length)
        if ring == ONE_EDIT:
            for times in range(2):
                count += deletes(packed, times, 0, DELETES, keys + count)
        elif ring == TWO_EDITS:
            count += deletes(packed, 2, 0, DELETES, keys)
            for times in range(3):
                count += deletes(packed, times, 0, DOUBLE_DELETES, keys + count)
        else:
            packed = self.skeleton(letters, length)
            if ring == SAME_SOUND and packed:
                count += deletes(packed, 0, 0, SKELETONS, keys)
            elif ring == NEAR_SOUND and packed > 0xFF:
                count += deletes(packed, 0, 0, SKELETON_DELETES, keys)
                if packed > SHORT_SKELETON:
                    count += deletes(packed, 1, 0, SKELETONS, keys + count)
                    count += deletes(packed, 1, 0, SKELETON_DELETES, keys + count)
        return count

    def filed(
        self,
        lexicon: Lexicon,
        word: cython.int,
        unit_sounds: Bytes,
        units: cython.int,
        keys: cython.pointer[uint64_t],
    ) -> cython.int:
        spelling: Spelling = lexicon.spelling(word)
        count: cython.int = self.probes(spelling.letters, spelling.length, ONE_EDIT, keys)
        packed: uint64_t = prefix(spelling.letters, spelling.length)
        count += deletes(packed, 2, 0, DOUBLE_DELETES, keys + count)
        skeletons = cython.declare(uint64_t[2])
        skeletons[0] = self.skeleton(spelling.letters, spelling.length)
        skeletons[1] = 0
        spoken: Spelling = lexicon.pronunciation(word)
        i: cython.int
        for i in range(spoken.length if units else 0):
            skeletons[1] = with_sound(skeletons[1], unit_sounds[min(spoken.letters[i], units - 1)])
        for i in range(2 if skeletons[0] != skeletons[1] else 1):
            if skeletons[i]:
                count += deletes(skeletons[i], 0, 0, SKELETONS, keys + count)
            if skeletons[i] > SHORT_SKELETON and word < NEAR_SOUND_WORDS:
                count += deletes(skeletons[i], 1, 0, SKELETON_DELETES, keys + count)
        return count


class Index:
    """The table of one lexicon."""

    def __init__(self, lexicon: Lexicon, arrays: dict) -> None:
        self.lexicon, self.arrays = lexicon, dict(arrays)
        self.starts = cython.cast(cython.pointer[uint32_t], address(arrays["bucket_starts"]))
        self.entries = cython.cast(cython.pointer[uint32_t], address(arrays["entries"]))
        self.outlines = cython.cast(cython.pointer[uint32_t], address(arrays["outlines"]))
        self.best_priors = cython.cast(cython.p_float, address(arrays["best_priors"]))
        self.bucket_count = len(arrays["bucket_starts"]) - 1
        self.entry_count = len(arrays["entries"])
        priors = lexicon.arrays["priors"]
        for cost in range(PRIORS):
            dearest = cost / float(TENTHS) if cost < PRIORS - 1 else IMPOSSIBLE
            self.rarest[cost] = bisect_right(priors, dearest, 1, lexicon.known) - 1


def file_words(lexicon: Lexicon, keys: Keys, unit_sounds: memoryview) -> dict:
    """The arrays of an Index, by a counting sort of every known word's keys."""
    # A word brings about six keys that no other has; more buckets would mostly stay empty.
    buckets: uint32_t = 6 * lexicon.known
    starts = memoryview(array("I", [0]) * (buckets + 1))
    cursors = cython.cast(cython.pointer[uint32_t], address(starts))
    sounds = cython.cast(Bytes, address(unit_sounds))
    found = cython.declare(uint64_t[MAX_KEYS])
    word: cython.int
    i: uint32_t
    for word in range(1, lexicon.known):
        for i in range(keys.filed(lexicon, word, sounds, len(unit_sounds), found)):
            cursors[bucket_of(found[i], buckets)] += 1
    for i in range(buckets):
        cursors[i + 1] += cursors[i]
    entries = memoryview(array("I", [0]) * cursors[buckets])
    entry = cython.cast(cython.pointer[uint32_t], address(entries))
    outlines = array("I", [0]) * lexicon.known
    best_priors = array("f", [IMPOSSIBLE]) * (MAX_LENGTH + 1)
    for word in range(lexicon.known - 1, 0, -1):
        for i in range(keys.filed(lexicon, word, sounds, len(unit_sounds), found)):
            bucket: uint32_t = bucket_of(found[i], buckets)
            cursors[bucket] -= 1
            entry[cursors[bucket]] = tag_of(found[i]) | word
        spelling: Spelling = lexicon.spelling(word)
        outlines[word] = outline(spelling.letters, spelling.length)
        best_priors[spelling.length] = lexicon.priors[word]
    return {
        "bucket_starts": starts,
        "entries": entries,
        "outlines": outlines,
        "best_priors": best_priors,
    }
