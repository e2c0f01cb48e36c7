"""The log odds that an unknown part of a name is a slip for each word, by what its project has."""

from collections import namedtuple

import cython
from cython.cimports.libc.math import INFINITY, log, log1p
from cython.cimports.likelier.checker.rules.part_odds import (
    PART_SIZE,
    SLIP_SIZE,
    PartFeatures,
    SlipFeatures,
)
from cython.cimports.likelier.spelling.kernel.common import LISTED, NAME, SEEN, TERM
from cython.cimports.likelier.spelling.kernel.distance import shared_start
from cython.cimports.likelier.spelling.kernel.name_parts import (
    SURE_LISTED,
    WORD,
    Lookup,
    PartIndex,
    look_up,
)
from cython.cimports.likelier.spelling.kernel.strings import at

from likelier.checker.rules import english
from likelier.checker.rules.weights import PART, SLIP
from likelier.runtime.regex import lazy_regex
from likelier.spelling.kernel.name_parts import readings

SHORTEST = 3  # letters, and then only if it is listed: nearly all of those are abbreviations
MOST_USES = cython.declare(cython.int, 60)  # of a part that no list has; one with more is meant
OFTEN = cython.declare(cython.int, 3)  # times a part's uses, which make a project's word a rival
REACH, DEAREST = 3.0, 24.0  # nats past a part's own cost, and in all, that a reading may cost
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

_PREFIX = lazy_regex("un|re|de|pre|non|sub|mis|dis|multi|auto|co|in")
_SUFFIX = lazy_regex("(?:e?s|e?d|ings?|[eo]rs?|able|ly|ness|i[sz]e[drs]?|i[sz]ation|ify|less|ful)$")
PART_WEIGHTS = cython.declare(cython.double[PART_SIZE], PART)
SLIP_WEIGHTS = cython.declare(cython.double[SLIP_SIZE], SLIP)

# A word that a part may stand for, with the log odds of that and their features.
Slip = namedtuple("Slip", ["word", "odds", "features"])


def slips_of(index: PartIndex, parts: list, hopeless: float) -> dict:
    """What each of some parts may stand for, unless all its log odds are under `hopeless`.

    The search is the slow step. So a part that only a near word could be a slip for has the
    nearest ring searched first, and most get no further.
    """
    doubts = [doubt for part in parts if (doubt := doubt_of(index, part, hopeless))]
    faint, strong = [], []
    doubt: Doubt
    for doubt in doubts:
        (faint if doubt.odds + BEST_FAR_SLIP < hopeless else strong).append(doubt)
    near = searched(index, faint, hopeless, True)
    strong += [doubt for doubt in faint if doubt.part in near]
    return searched(index, strong, hopeless, False)


@cython.cfunc
def searched(index: PartIndex, doubts: list, hopeless: float, is_near: cython.bint) -> dict:
    """The slips of each part whose doubt some word bears out."""
    found: dict = {}
    parts = [cython.cast(Doubt, each).part for each in doubts]
    doubt: Doubt
    for doubt, words in zip(
        doubts, readings(index.search, parts, REACH, DEAREST, is_near), strict=True
    ):
        # Names drop apostrophes and spaces on purpose.
        if words and words[0][0].replace("'", "").replace(" ", "") == doubt.part:
            continue
        offered = {word: (cost, prior) for word, cost, prior in words if word.isalpha()}
        slips = doubt.slips(offered) if doubt.rivals or offered else []
        if slips and max([slip.odds for slip in slips]) >= hopeless:
            found[doubt.part] = slips
    return found


@cython.final
@cython.cclass
class Doubt:
    """A part, with its own features and their log odds."""

    index: PartIndex
    part: str
    features: PartFeatures
    odds: float
    rivals: dict  # the project's words that are one slip away, with their costs

    @cython.cfunc
    def weigh(self) -> float:
        self.odds = dot(PART_WEIGHTS, cython.address(self.features), PART_SIZE)
        return self.odds

    @cython.cfunc
    def slips(self, offered: dict) -> list:
        own, slips = as_tuple(cython.address(self.features), PART_SIZE), []
        for word, costs in (self.rivals | offered).items():
            slip: SlipFeatures = self.slip(word, costs[0], costs[1], word in offered)
            odds: float = self.odds + dot(SLIP_WEIGHTS, cython.address(slip), SLIP_SIZE)
            slips.append(Slip(word, odds, own + as_tuple(cython.address(slip), SLIP_SIZE)))
        return slips

    @cython.cfunc
    def slip(self, word: str, channel: float, prior: float, offered: cython.bint) -> SlipFeatures:
        part, uses, same = self.part, self.index.entry(word).times, shared_start(self.part, word)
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
        f.listed_odd = self.features.listed * (f.far + f.first + f.last + f.clipped)
        return f


@cython.cfunc
def doubt_of(index: PartIndex, part: str, hopeless: float) -> Doubt:
    """None if the part is surely meant. The slow features can only lower its odds, so come last."""
    query = cython.declare(Lookup)
    length: cython.Py_ssize_t = len(part)
    if length < SHORTEST or not look_up(index.search, part, cython.address(query)):
        return None
    entry, traits = index.entry(part), index.search.lexicon.traits_of(query.word)
    times: float = entry.times
    listed: cython.bint = traits & LISTED != 0
    if not listed and (times > MOST_USES or length == SHORTEST):
        return None
    others: float = index.slips - (listed and length >= SURE_LISTED and times > 0)
    rate: float = (others + USUAL_RATE * RATE_WORDS) / (index.words + RATE_WORDS)
    doubt: Doubt = Doubt.__new__(Doubt)
    doubt.index, doubt.part, f = index, part, cython.address(doubt.features)
    f.bias, f.novelty, f.letters, f.brief = 1, min(query.own, 40), log(length), max(5 - length, 0)
    f.listed, f.listed_short = listed, listed * max(7 - length, 0)
    f.seen, f.term, f.proper = (
        traits & SEEN != 0 and not listed,
        traits & TERM != 0,
        traits & NAME != 0,
    )
    f.foreign = traits != 0 and not listed and english.is_foreign(part)
    f.times, f.files = log(max(times, 1)), log(max(entry.files, 1))
    f.joined = entry.joined / times if times > 1 else 0
    f.listed_uses = listed * log(max(times * entry.files, 1))
    f.typo_rate = log(min(rate, MOST_RATE) / USUAL_RATE)
    if doubt.weigh() + BEST_SLIP < hopeless:
        return None
    if not listed:
        f.compound, f.derived = compound(index, part), is_derived(index, part)
    if doubt.weigh() + BEST_SLIP < hopeless:
        return None
    kin: cython.int = 0
    doubt.rivals = {}
    for word, uses in index.near(part).items():
        kin += index.entry(word).status != WORD
        if uses >= OFTEN * max(times, 1) - 1:
            doubt.rivals[word] = OWN_COSTS
    f.kin = log(max(kin, 1))
    return None if doubt.weigh() + BEST_SLIP < hopeless else doubt


@cython.cfunc
def commonness(index: PartIndex, piece: str) -> float:
    """From 0 to about 1: by English, or by the project if that is more."""
    lexicon, by_project = index.search.lexicon, log1p(index.entry(piece).times) / 6
    word: cython.int = lexicon.number(piece)
    cost: float = lexicon.priors[word] if 0 < word < lexicon.known else INFINITY
    return min(max((14 - cost) / 6, by_project, 0), 1)


@cython.cfunc
def compound(index: PartIndex, part: str) -> float:
    """A short piece turns up by chance, so it counts for less."""
    best: float = 0
    cut: cython.Py_ssize_t
    for cut in range(2, len(part) - 1):
        share: float = min(cut - 1, len(part) - cut - 1, 3)
        if share > best and (head := commonness(index, part[:cut])) * share > best:
            best = max(best, min(head, commonness(index, part[cut:])) * share)
    return best


@cython.cfunc
def is_derived(index: PartIndex, part: str) -> cython.bint:
    stems = [part[prefix.end() :]] if (prefix := _PREFIX.match(part)) else []
    if suffix := _SUFFIX.search(part):
        stem: str = part[: suffix.start()]
        stems += [stem, stem + "e"] if is_vowel(at(part, len(stem))) else [stem]
    for stem in stems:  # noqa: SIM110 (a generator is slow to compile)
        if len(stem) > 2 and commonness(index, stem) > 0.2:
            return True
    return False


@cython.cfunc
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
@cython.exceptval(check=False)
def dot(weights: cython.p_double, features: cython.p_void, size: cython.int) -> float:
    total: float = 0
    i: cython.int
    for i in range(size):
        total += weights[i] * cython.cast(cython.p_double, features)[i]
    return total


@cython.cfunc
def as_tuple(features: cython.p_void, size: cython.int) -> tuple:
    return tuple([cython.cast(cython.p_double, features)[i] for i in range(size)])
