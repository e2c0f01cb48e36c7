from libc.stdint cimport uint8_t

from likelier.spelling.kernel.flags cimport KEY_LENGTH
from likelier.spelling.kernel.lexicon cimport Typed
from likelier.spelling.kernel.shortlist cimport Candidate

# The flat forms of the groups in weights.py, in the same order. It says what each one means.
cdef struct PartFeatures:
    double bias, novelty, letters, brief, listed, listed_short, seen, term, proper, foreign
    double times, files, joined, listed_uses, compound, derived, kin, typo_rate

cdef struct SlipFeatures:
    double channel, prior, own, uses, own_uses, missed, far, swap, doubling, no_vowel
    double no_consonant, extra, vowels, first, last, clipped, prefixed, suffixed, inflected
    double listed_odd

cdef enum:
    PART_SIZE = 18, SLIP_SIZE = 20
    CANDIDATES = 6

# A part, with its own features, their log odds, and its `count` best readings.
cdef struct Doubt:
    uint8_t codes[2 * KEY_LENGTH]  # room for a key from any of its letters on
    Typed typed
    int word  # its entry in the lexicon, if any
    double own  # its cost as a word
    PartFeatures features
    double odds
    bint has_rivals  # the project has a commoner word that is one slip away
    int count
    Candidate best[CANDIDATES]
