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
