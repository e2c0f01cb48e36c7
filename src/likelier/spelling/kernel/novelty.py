"""The hypothesis "this is a word that I don't know".

Such a word may have been seen too rarely to be known, be formed from known parts ("unhashable"),
or be wholly new, in which case a model of its letters says how much it looks like a word.
"""

import cython
from cython.cimports.libc.math import exp, log
from cython.cimports.likelier.spelling.kernel.common import (
    CAPITAL,
    IMPOSSIBLE,
    LISTED,
    LOWER,
    MIXED,
    NAME,
    OPENING,
    TENTHS,
    UNKNOWN,
    UPPER,
    Bytes,
    address,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Lexicon, Typed

# A shorter stem turns up inside too many words by chance.
SHORTEST_STEM = cython.declare(cython.int, 3)
RAREST_STEM = cython.declare(cython.double, 17.5)  # a prior of one word in forty million


class Novelty:
    def __init__(self, lexicon: Lexicon, arrays: dict, novel_share: float, weights: dict) -> None:
        self.lexicon, self.arrays, self.weights = lexicon, dict(arrays), weights
        self.classes, self.surprise = lexicon.alphabet.classes, -log(novel_share)
        self.quadgrams = cython.cast(Bytes, address(arrays["quadgrams"]))
        self.heads = cython.cast(Bytes, address(arrays["heads"]))
        self.tails = cython.cast(Bytes, address(arrays["tails"]))
        # -log P(case | word), by the share of a word's uses that have a capital.
        level: cython.int
        for level in range(256):
            share: cython.double = level / 255.0
            self.case_costs[cython.cast(cython.int, LOWER)][level] = -log(
                1 - share + share * exp(-self.weights.lowered_name)
            )
            self.case_costs[cython.cast(cython.int, CAPITAL)][level] = -log(
                share + (1 - share) * exp(-self.weights.stray_capital)
            )
            self.case_costs[cython.cast(cython.int, OPENING)][level] = 0
            self.case_costs[cython.cast(cython.int, UPPER)][level] = 0
            self.case_costs[cython.cast(cython.int, MIXED)][level] = 0

    def letter_cost(self, typed: cython.pointer[cython.const[Typed]]) -> cython.double:
        """Each letter given the three before it, and then the end of the word."""
        k: cython.int = self.classes
        a: cython.int = 0
        b: cython.int = 0
        c: cython.int = 0
        cost: cython.int = 0
        cap: cython.int = cython.cast(cython.int, TENTHS * self.weights.letter_cap)
        i: cython.int
        for i in range(typed.length + 1):
            d: cython.int = min(typed.letters[i], k - 1) if i < typed.length else 0
            cost += min(self.quadgrams[((a * k + b) * k + c) * k + d], cap)
            a, b, c = b, c, d
        return cython.cast(cython.double, cost) / TENTHS

    def formed_cost(self, typed: cython.pointer[cython.const[Typed]]) -> cython.double:
        """The best reading as a stem with something that often joins stems."""
        best: cython.double = IMPOSSIBLE
        i: cython.int
        for i in range(1, typed.length):
            self.lexicon.anticipate(typed.letters, i)
            self.lexicon.anticipate(typed.letters + i, typed.length - i)
        for i in range(1, typed.length):
            head: cython.int = self.lexicon.find(typed.letters, i)
            if head == UNKNOWN:
                continue
            tail: cython.int = self.lexicon.find(typed.letters + i, typed.length - i)
            if tail == UNKNOWN:
                continue
            if self.lexicon.priors[head] < RAREST_STEM and i >= SHORTEST_STEM:
                stem: cython.double = self.weights.stem * self.lexicon.priors[head]
                best = min(best, stem + cython.cast(cython.double, self.tails[tail]) / TENTHS)
            if self.lexicon.priors[tail] < RAREST_STEM and typed.length - i >= SHORTEST_STEM:
                stem = self.weights.stem * self.lexicon.priors[tail]
                best = min(best, stem + cython.cast(cython.double, self.heads[head]) / TENTHS)
        return best

    def cost(
        self, typed: cython.pointer[cython.const[Typed]], word: cython.int, limit: cython.double
    ) -> cython.double:
        """The cost of the typed word being meant as it stands, exact up to `limit`.

        `word` is its entry in the lexicon, if any.
        """
        cost: cython.double = self.letter_cost(typed)
        cost *= self.weights.letter_scale if typed.case == LOWER else self.weights.name_scale
        if typed.case == LOWER:
            cost += self.weights.novel
        elif typed.case == OPENING:
            cost += self.weights.novel_opening
        else:
            cost += self.weights.novel_name if typed.case == CAPITAL else self.weights.novel_upper
        traits: cython.int = self.lexicon.traits_of(word)
        if traits & LISTED and not (traits & NAME and typed.case != LOWER):
            # A short one with a capital may well be a name.
            doubt: cython.double = (
                1 if typed.case == LOWER else min(max(typed.length / 4.0 - 1, 0), 1.5)
            )
            return self.surprise + cost + self.weights.listed_doubt * doubt
        formed: cython.double = self.weights.formed
        formed += self.formed_cost(typed) if self.surprise + formed <= limit else IMPOSSIBLE
        cost = self.surprise + min(cost, formed + self.case_costs[typed.case][0])
        if word != UNKNOWN:
            seen: cython.double = self.weights.prior * self.lexicon.priors[word]
            seen += self.weights.attested + self.case_costs[typed.case][self.lexicon.capitals[word]]
            cost = min(cost, seen)
        return cost
