"""The prior cost, out of context, of each thing that the segmenter may take some letters for."""

import cython
from cython.cimports.libc.math import exp, log
from cython.cimports.libc.string import memcpy
from cython.cimports.likelier.spelling.kernel.common import (
    CAPITAL,
    IMPOSSIBLE,
    LISTED,
    LISTED_TYPO,
    LOWER,
    MAX_LENGTH,
    MIXED,
    TENTHS,
    UPPER,
    Bytes,
    Letters,
    Symbol,
    address,
)
from cython.cimports.likelier.spelling.kernel.gaps import DIGIT, Stretch, is_letter
from cython.cimports.likelier.spelling.kernel.lexicon import Typed
from cython.cimports.likelier.spelling.kernel.novelty import Novelty

SHORT = cython.declare(cython.int, 5)  # letters; a shorter unknown word is often part of another
LONG = cython.declare(cython.int, 6)  # letters; a longer one is often several
SHORTEST_PART = cython.declare(cython.int, 4)  # of a compound
SMALL_WORD = cython.declare(cython.double, 7)  # the prior of one word in 1,100


class Pricing:
    def __init__(self, novelty: Novelty, costs: dict) -> None:
        self.novelty, self.lexicon, self.costs = novelty, novelty.lexicon, costs
        self.foreign = cython.cast(Bytes, address(self.lexicon.arrays["foreign"]))
        w = cython.address(self.costs)
        # -log P(case | word), by the share of a word's uses that have a capital.
        level: cython.int
        for level in range(256):
            share: cython.double = level / 255.0
            lower: cython.double = -log(1 - share + share * exp(-w.lowered))
            capital: cython.double = -log(share + (1 - share) * exp(-w.stray_capital))
            upper: cython.double = -log(share * exp(-w.acronym) + (1 - share) * exp(-w.shouted))
            self.case_costs[cython.cast(cython.int, LOWER)][level] = lower
            self.case_costs[cython.cast(cython.int, CAPITAL)][level] = capital
            self.case_costs[cython.cast(cython.int, UPPER)][level] = upper
            self.case_costs[cython.cast(cython.int, MIXED)][level] = capital + w.mixed

    def contraction(self, entry: cython.int, letters: Letters, length: cython.int) -> cython.int:
        """The known word that a listed typo such as "dont" is with an apostrophe, or else 0."""
        if length >= MAX_LENGTH or not self.lexicon.traits_of(entry) & LISTED:
            return 0
        marked = cython.declare(Symbol[MAX_LENGTH])
        at: cython.int
        for at in range(max(length - 2, 1), length):
            memcpy(marked, letters, at * cython.sizeof(Symbol))
            memcpy(marked + at + 1, letters + at, (length - at) * cython.sizeof(Symbol))
            marked[at] = self.lexicon.alphabet.apostrophe
            word: cython.int = self.lexicon.find(marked, length + 1)
            if 0 < word < self.lexicon.known:
                return word
        return 0

    def entry_cost(
        self, entry: cython.int, length: cython.int, case: cython.int, whole: cython.bint
    ) -> cython.double:
        """A word of the lexicon, which may have been typed `whole`."""
        if entry <= 0 or not self.lexicon.priors[entry] < LISTED_TYPO:
            return IMPOSSIBLE
        w = cython.address(self.costs)
        prior: cython.double = self.lexicon.priors[entry]
        cost: cython.double = w.prior * prior + self.case_costs[case][self.lexicon.capitals[entry]]
        if entry >= self.lexicon.known:
            return cost + w.seen + w.fragment * (length < SHORT)
        if length <= 2 and prior > SMALL_WORD:
            return cost + (w.letter if whole else w.cut_letter) / length
        return cost + w.whole * (whole and length > 2 and prior > SMALL_WORD)

    def guess_cost(
        self, spelling: cython.double, length: cython.int, case: cython.int, cased: cython.bint
    ) -> cython.double:
        """A new word whose letters cost `spelling`."""
        w = cython.address(self.costs)
        if case == MIXED:
            return IMPOSSIBLE
        cost: cython.double = self.novelty.surprise + w.long_letter * max(length - LONG, 0)
        if case == UPPER:
            return cost + w.upper + w.upper_letter * length
        if case == LOWER or not cased:
            return cost + w.novel + w.novel_letters * spelling
        return cost + w.name + w.name_letters * spelling

    def compound_cost(self, letters: Letters, length: cython.int) -> cython.double:
        """Two weighty words that were joined on purpose."""
        best: cython.double = IMPOSSIBLE
        cut: cython.int
        for cut in range(SHORTEST_PART, length - SHORTEST_PART + 1):
            head: cython.int = self.lexicon.find(letters, cut)
            if head <= 0 or self.lexicon.priors[head] < SMALL_WORD:
                continue
            tail: cython.int = self.lexicon.find(letters + cut, length - cut)
            if tail > 0 and self.lexicon.priors[tail] > SMALL_WORD:
                best = min(best, self.lexicon.priors[head] + self.lexicon.priors[tail])
        return self.costs.compound + self.costs.prior * best

    def typed_cost(
        self,
        stretch: cython.pointer[cython.const[Stretch]],
        i: cython.int,
        j: cython.int,
        case: cython.int,
    ) -> cython.double:
        """An unknown word that was typed whole, in cells i to j, of at most MAX_LENGTH."""
        w = cython.address(self.costs)
        if case == MIXED:
            return w.camel + w.camel_letter * (j - i)
        typed = cython.declare(Typed)
        typed.length, typed.case = j - i, case if stretch.cased else LOWER
        memcpy(typed.letters, stretch.letters + i, (j - i) * cython.sizeof(Symbol))
        entry: cython.int = self.lexicon.find(typed.letters, typed.length)
        if 0 < entry < self.lexicon.known:
            return IMPOSSIBLE
        cost: cython.double = w.typed + self.novelty.cost(cython.address(typed), entry, IMPOSSIBLE)
        cost += w.fragment * (j - i < SHORT)
        if self.lexicon.traits_of(entry) & LISTED:
            return cost + w.listed
        return min(cost, self.compound_cost(typed.letters, typed.length))

    def verbatim_cost(
        self, stretch: cython.pointer[cython.const[Stretch]], i: cython.int, j: cython.int
    ) -> cython.double:
        """Cells i to j as code, as data, or as a word of another language."""
        w = cython.address(self.costs)
        letter: cython.double = w.verbatim_letter if stretch.spaced else w.random_letter
        cost: cython.double = 0
        run: cython.int = 0
        at: cython.int
        for at in range(i, j):
            run = run + 1 if is_letter(stretch.cells[at].kind) else 0
            if not run:
                cost += w.verbatim_mark * (stretch.cells[at].kind != DIGIT)
            elif at + 1 == j or not is_letter(stretch.cells[at + 1].kind):
                least: cython.double = w.verbatim + letter * run
                entry: cython.int = self.lexicon.find(stretch.letters + at + 1 - run, run)
                if entry > 0 and self.foreign[entry] < 255:
                    least = min(least, cython.cast(cython.double, self.foreign[entry]) / TENTHS)
                cost += least
        return cost
