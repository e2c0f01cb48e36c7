"""The log odds that an unknown part of a name is a slip for each word, by what its project has."""

from array import array
from collections import namedtuple
from functools import cache

import cython
from cython.cimports.libc.math import INFINITY, log, log1p
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memcpy
from cython.cimports.likelier.checker.rules.part_odds import (
    CANDIDATES,
    PART_SIZE,
    SLIP_SIZE,
    Doubt,
    SlipFeatures,
)
from cython.cimports.likelier.spelling.kernel.affixes import Affixes
from cython.cimports.likelier.spelling.kernel.common import (
    LISTED,
    LOWER,
    NAME,
    SEEN,
    TERM,
    Bytes,
    Letters,
    Symbol,
    Text,
    address,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.distance import shared_start
from cython.cimports.likelier.spelling.kernel.flags import KEY_LENGTH, Key, hashed, key_at
from cython.cimports.likelier.spelling.kernel.index import NEAR_SOUND, ONE_EDIT
from cython.cimports.likelier.spelling.kernel.lexicon import Lexicon
from cython.cimports.likelier.spelling.kernel.name_parts import (
    MOST_NEAR,
    SURE_LISTED,
    WORD,
    Entry,
    PartIndex,
)
from cython.cimports.likelier.spelling.kernel.search import Search
from cython.cimports.likelier.spelling.kernel.shortlist import Shortlist
from cython.cimports.likelier.spelling.kernel.strings import at

from likelier.checker.rules.weights import PART, SLIP

SHORTEST = 3  # letters, and then only if it is listed: nearly all of those are abbreviations
MOST_USES = cython.declare(cython.int, 60)  # of a part that no list has; one with more is meant
OFTEN = cython.declare(cython.int, 3)  # times a part's uses, which make a project's word a rival
# Nats that a reading may cost: past a part's own cost, past the best reading's, and in all.
REACH = cython.declare(cython.double, 3)
BEAM = cython.declare(cython.double, 8)
DEAREST = cython.declare(cython.double, 24)
NEVER = cython.declare(cython.int, 255)  # as the cost of a word in other languages
OWN_COSTS = 6.0, 13.0  # of the slip and of the word, for a reading that the model did not offer
# The most that any word adds to a part's log odds, and that one over a slip away does.
BEST_SLIP = cython.declare(cython.double, 0.5)
BEST_FAR_SLIP = cython.declare(cython.double, -3)
# In parts. That a smaller project lacks a word says little.
SMALL_PROJECT = cython.declare(cython.double, 10_000)
# A project's rate of listed typos starts from the usual one, which counts as so many words. The
# most is that of the worst projects that were fitted on.
USUAL_RATE = cython.declare(cython.double, 0.005)
RATE_WORDS = cython.declare(cython.double, 400)
MOST_RATE = cython.declare(cython.double, 0.03)

PREFIXES = "un re de pre non sub mis dis multi auto co in"
SUFFIXES = (  # the longest first
    "isation ization ised iser ises ized izer izes ings able ness less ing ers ors ise ize ify ful"
    " es ed er or ly s d"
)
PART_WEIGHTS = cython.declare(cython.double[PART_SIZE], PART)
SLIP_WEIGHTS = cython.declare(cython.double[SLIP_SIZE], SLIP)

# A word that a part may stand for, with the log odds of that and their features.
Slip = namedtuple("Slip", ["word", "odds", "features"])


def slips_of(index: PartIndex, parts: list, hopeless: float) -> dict:
    """What each of some parts may stand for, unless all its log odds are under `hopeless`."""
    judge: Judge = Judge(index, hopeless)
    count: cython.Py_ssize_t = len(parts)
    doubts = cython.cast(cython.pointer[Doubt], calloc(count + 1, cython.sizeof(Doubt)))
    if not doubts:
        raise MemoryError
    found: dict = {}
    i: cython.Py_ssize_t
    try:
        for i in range(count):
            judge.read(parts[i], doubts + i)
        with cython.nogil:
            for i in range(count):
                if doubts[i].typed.length and judge.is_in_doubt(doubts + i):
                    judge.find(doubts + i, ONE_EDIT if judge.is_faint(doubts + i) else NEAR_SOUND)
        for i in range(count):
            slips = judge.slips(parts[i], doubts + i)
            if slips and judge.is_faint(doubts + i):
                judge.find(doubts + i, NEAR_SOUND)
                slips = judge.slips(parts[i], doubts + i)
            if slips:
                found[parts[i]] = slips
        return found
    finally:
        free(doubts)


@cython.final
@cython.cclass
class Judge:
    index: PartIndex
    search: Search
    lexicon: Lexicon
    foreign: Bytes
    prefixes: Affixes
    suffixes: Affixes
    shortest: cython.int
    hopeless: cython.double

    def __init__(self, index: PartIndex, hopeless: float) -> None:
        self.index, self.search, self.lexicon = index, index.search, index.search.lexicon
        self.foreign = cython.cast(Bytes, address(self.lexicon.arrays["foreign"]))
        self.prefixes = affixes(PREFIXES, self.lexicon.alphabet.letters)
        self.suffixes = affixes(SUFFIXES, self.lexicon.alphabet.letters)
        self.shortest, self.hopeless = SHORTEST, hopeless

    @cython.cfunc
    def read(self, part: str, doubt: cython.pointer[Doubt]):
        """One that is no part, or is too short, is left with no letters."""
        text: Text = text_of(part)
        if self.shortest <= text.length <= KEY_LENGTH and part.isascii():
            memcpy(doubt.codes, text.data, text.length)
            typed = cython.address(doubt.typed)
            self.lexicon.alphabet.read(cython.address(text), 0, text.length, typed)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def entry(self, codes: Bytes, length: cython.int) -> cython.pointer[Entry]:
        key: Key = key_at(codes, length)
        return self.index.slot(key, hashed(key))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_hope(self, doubt: cython.pointer[Doubt]) -> cython.bint:
        """By its features so far."""
        doubt.odds = dot(PART_WEIGHTS, cython.address(doubt.features), PART_SIZE)
        return doubt.odds + BEST_SLIP >= self.hopeless

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_faint(self, doubt: cython.pointer[Doubt]) -> cython.bint:
        """Whether only a near word could bear it out. Most get no further than the first ring."""
        return doubt.odds + BEST_FAR_SLIP < self.hopeless

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_in_doubt(self, doubt: cython.pointer[Doubt]) -> cython.bint:
        """Set its features. The slow ones can only lower its odds, so they come last."""
        length: cython.int = doubt.typed.length
        doubt.word = self.lexicon.find(doubt.typed.letters, length)
        entry, f = self.entry(doubt.codes, length), cython.address(doubt.features)
        traits: cython.int = self.lexicon.traits_of(doubt.word)
        times: cython.double = entry.times
        listed: cython.bint = traits & LISTED != 0
        if not listed and (times > MOST_USES or length == self.shortest):
            return False
        others: cython.double = self.index.slips - (listed and length >= SURE_LISTED and times > 0)
        rate: cython.double = (others + USUAL_RATE * RATE_WORDS) / (self.index.words + RATE_WORDS)
        doubt.own = self.search.own_cost(cython.address(doubt.typed), doubt.word)
        f.bias, f.novelty, f.letters, f.brief = (
            1,
            min(doubt.own, 40),
            log(length),
            max(5 - length, 0),
        )
        f.listed, f.listed_short = listed, listed * max(7 - length, 0)
        f.seen = traits & SEEN != 0 and not listed
        f.term, f.proper = traits & TERM != 0, traits & NAME != 0
        f.foreign = doubt.word > 0 and not listed and self.foreign[doubt.word] < NEVER
        f.times, f.files = log(max(times, 1)), log(max(entry.files, 1))
        f.joined = entry.joined / times if times > 1 else 0
        f.listed_uses = listed * log(max(times * entry.files, 1))
        f.typo_rate = log(min(rate, MOST_RATE) / USUAL_RATE)
        if not self.has_hope(doubt):
            return False
        if not listed:
            f.compound, f.derived = self.compound(doubt.codes, length), self.is_derived(doubt)
        if not self.has_hope(doubt):
            return False
        near = cython.declare(cython.pointer[Entry][MOST_NEAR])
        kin: cython.int = 0
        most: cython.int = 0
        i: cython.int
        for i in range(self.index.neighbours(key_at(doubt.codes, length), length, near)):
            kin, most = kin + (near[i].status != WORD), max(most, near[i].times)
        f.kin = log(max(kin, 1))
        doubt.has_rivals = self.has_hope(doubt) and is_rival(most, entry.times)
        return self.has_hope(doubt)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def commonness(self, codes: Bytes, length: cython.int) -> cython.double:
        """From 0 to about 1: by English, or by the project if that is more."""
        letters = cython.declare(Symbol[KEY_LENGTH])
        i: cython.int
        for i in range(length):
            letters[i] = self.lexicon.alphabet.symbol(codes[i])
        word: cython.int = self.lexicon.find(letters, length)
        cost: cython.double = (
            self.lexicon.priors[word] if 0 < word < self.lexicon.known else INFINITY
        )
        return min(max((14 - cost) / 6, log1p(self.entry(codes, length).times) / 6, 0), 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def compound(self, codes: Bytes, length: cython.int) -> cython.double:
        """A short piece turns up by chance, so it counts for less."""
        best: cython.double = 0
        cut: cython.int
        for cut in range(2, length - 1):
            share: cython.double = min(cut - 1, length - cut - 1, 3)
            if share > best and (head := self.commonness(codes, cut)) * share > best:
                best = max(best, min(head, self.commonness(codes + cut, length - cut)) * share)
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_derived(self, doubt: cython.pointer[Doubt]) -> cython.bint:
        letters: Letters = doubt.typed.letters
        length: cython.int = doubt.typed.length
        prefix: cython.int = self.prefixes.opening(letters, length)
        if prefix and self.is_stem(doubt.codes + prefix, length - prefix):
            return True
        stem: cython.int = self.suffixes.stem_length(letters, length)
        if stem == length:
            return False
        with_e = cython.declare(uint8_t[KEY_LENGTH])
        memcpy(with_e, doubt.codes, KEY_LENGTH)
        with_e[stem] = ord("e")
        lost_e: cython.bint = is_vowel(doubt.codes[stem]) and self.is_stem(with_e, stem + 1)
        return lost_e or self.is_stem(doubt.codes, stem)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_stem(self, codes: Bytes, length: cython.int) -> cython.bint:
        return length > 2 and self.commonness(codes, length) > 0.2

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find(self, doubt: cython.pointer[Doubt], last_ring: cython.int) -> cython.void:
        """Give it the readings that the model offers. This is the slow step."""
        best, typed = cython.address(doubt.best[0]), cython.address(doubt.typed)
        found: Shortlist = Shortlist(best, 0, CANDIDATES, min(doubt.own + REACH, DEAREST), BEAM)
        self.search.finder.search(typed, doubt.word, 0, last_ring, cython.address(found))
        taboo: cython.double = self.search.withhold(cython.address(found))
        doubt.count = 0 if found.count and taboo < best.cost else found.count

    @cython.cfunc
    def slips(self, part: str, doubt: cython.pointer[Doubt]) -> list:
        """Those of its readings and of its rivals, unless none has any hope."""
        offered: dict = {}
        i: cython.int
        for i in range(doubt.count):
            best = cython.address(doubt.best[i])
            word: str = self.search.text(best, LOWER, False, False)
            if word.isalpha():
                offered[word] = best.channel, best.cost - best.channel
            elif not i and word.replace("'", "").replace(" ", "") == part:
                return []  # names drop apostrophes and spaces on purpose
        words: dict = offered
        if doubt.has_rivals:
            times: cython.int = self.index.entry(part).times
            near: dict = self.index.near(part)
            words = {w: OWN_COSTS for w, uses in near.items() if is_rival(uses, times)} | offered
        slips: list = []
        has_hope: cython.bint = False
        for word, costs in words.items():
            slip: SlipFeatures = self.slip(part, word, costs[0], costs[1], word in offered)
            slip.listed_odd *= doubt.features.listed
            odds: float = doubt.odds + dot(SLIP_WEIGHTS, cython.address(slip), SLIP_SIZE)
            has_hope |= odds >= self.hopeless
            slips.append((word, odds, as_bytes(cython.address(slip), SLIP_SIZE)))
        if not has_hope:
            return []
        own: bytes = as_bytes(cython.address(doubt.features), PART_SIZE)
        return [Slip(w, log_odds, tuple(array("d", own + more))) for w, log_odds, more in slips]

    @cython.cfunc
    def slip(
        self, part: str, word: str, channel: float, prior: float, offered: cython.bint
    ) -> SlipFeatures:
        uses, same = self.index.entry(word).times, shared_start(part, word)
        a, b = at(part, same), at(word, same)  # the first letters that differ
        swap: cython.bint = a == at(word, same + 1) and b == at(part, same + 1)
        swap &= len(part) > same + 1 and end_alike(part, same + 2, word, same + 2)
        dropped, added = (
            end_alike(part, same, word, same + 1),
            end_alike(part, same + 1, word, same),
        )
        replaced, resized = end_alike(part, same + 1, word, same + 1), dropped or added
        letter: cython.Py_UCS4 = b if dropped else a
        doubling: cython.bint = resized and same > 0 and at(part, same - 1) == letter
        f = cython.declare(SlipFeatures)
        f.channel, f.prior, f.own = channel, prior, not offered
        f.uses, f.own_uses = log1p(uses), 0 if offered else log1p(uses)
        f.missed = 0 if uses else log1p(self.index.tokens / SMALL_PROJECT)
        f.far, f.swap, f.doubling = not (swap or resized or replaced), swap, doubling
        f.no_vowel = dropped and not doubling and is_vowel(letter)
        f.no_consonant = dropped and not doubling and not is_vowel(letter)
        f.extra = added and not doubling
        f.vowels = replaced and not resized and is_vowel(a) and is_vowel(b)
        f.first, f.last = same == 0 and not swap, at(part, -1) != at(word, -1) and not swap
        f.clipped = same == len(part) and not doubling
        f.prefixed = end_alike(part, 1, word, 0)
        f.suffixed = same == len(word) == len(part) - 1 and not doubling
        is_final: cython.bint = len(part) + len(word) == 2 * same + 1
        f.inflected = resized and is_final and letter in "sdr" and not doubling
        f.listed_odd = f.far + f.first + f.last + f.clipped
        return f


@cache
def affixes(words: str, letters: str):
    return Affixes(tuple(words.split()), letters)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_rival(uses: cython.int, times: cython.int) -> cython.bint:
    """Whether a word with so many `uses` is one for a part that is used so many `times`."""
    return uses >= OFTEN * max(times, 1) - 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_vowel(letter: cython.Py_UCS4) -> cython.bint:
    return letter in "aeiouy"


@cython.cfunc
def end_alike(a: str, i: cython.Py_ssize_t, b: str, j: cython.Py_ssize_t) -> cython.bint:
    """a[i:] == b[j:]"""
    while at(a, i) == at(b, j) != "\0":
        i, j = i + 1, j + 1
    return at(a, i) == at(b, j)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def dot(weights: cython.p_double, features: cython.p_void, size: cython.int) -> float:
    total: float = 0
    i: cython.int
    for i in range(size):
        total += weights[i] * cython.cast(cython.p_double, features)[i]
    return total


@cython.cfunc
def as_bytes(features: cython.p_void, size: cython.int) -> bytes:
    return cython.cast(cython.p_char, features)[: size * cython.sizeof(cython.double)]
