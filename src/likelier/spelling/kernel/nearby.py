"""What lies near a word, for a caller that has a dictionary to say which strings are words.

No list holds every compound and inflection. But most typos are one edit from their word, and of
the hundreds of strings one edit away, few look like words.
"""

import cython
from cython.cimports.libc.string import memmove
from cython.cimports.likelier.spelling.kernel.channel import Observation
from cython.cimports.likelier.spelling.kernel.common import (
    IMPOSSIBLE,
    MAX_LENGTH,
    TENTHS,
    UNKNOWN,
    Symbol,
    Text,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.distance import Pattern, alignment_distance, mark
from cython.cimports.likelier.spelling.kernel.lexicon import Spelling, Typed
from cython.cimports.likelier.spelling.kernel.nearby import MOST_NEARBY
from cython.cimports.likelier.spelling.kernel.search import Search
from cython.cimports.likelier.spelling.kernel.shortlist import Candidate, Shortlist, offer

# A string in no list is judged by its letters. This much of their cost counts, beyond what
# those of the word as typed cost.
ODDNESS = cython.declare(cython.double, 0.5)
ODDEST = cython.declare(cython.double, 6)  # nats; a string that much odder than a typo is no word
FORMED = cython.declare(cython.double, 2)  # what it gains by being made of known parts


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def spelling_of(typed: cython.pointer[cython.const[Typed]]) -> Spelling:
    return Spelling(cython.address(typed.letters[0]), typed.length)


@cython.cfunc
def shortlist(
    best: cython.pointer[Candidate], room: cython.int, limit: cython.double, beam: cython.double
) -> Shortlist:
    return Shortlist(best, 0, max(1, min(room, MOST_NEARBY)), limit, beam)


class Nearby:
    def __init__(self, search: Search, rarest: float) -> None:
        """`rarest` is the prior cost of a word that no source has."""
        self.finder, self.lexicon, self.rarest = search.finder, search.lexicon, rarest
        alphabet = self.lexicon.alphabet  # the letters that the language borrows come last
        self.own = alphabet.native - len(alphabet.language.borrowed)

    def read(self, word: str, typed: cython.pointer[Typed]) -> cython.bint:
        text: Text = text_of(word)
        return self.lexicon.alphabet.read(cython.address(text), 0, text.length, typed)

    def slip_cost(
        self,
        seen: cython.pointer[cython.const[Observation]],
        meant: cython.pointer[cython.const[Typed]],
    ) -> cython.double:
        cost: cython.double = self.finder.channel.edit_cost(seen, spelling_of(meant))
        return cost / TENTHS

    def edited(
        self,
        typed: cython.pointer[cython.const[Typed]],
        at: cython.int,
        edit: cython.int,
        meant: cython.pointer[Typed],
    ) -> cython.bint:
        """Make an edit, if it is new: 0 deletes, 1 swaps, 2s inserts s, and 2s + 1 writes s."""
        symbol: Symbol = edit // 2
        rest: cython.int = typed.length - at
        size: cython.size_t = cython.sizeof(Symbol)
        meant[0] = typed[0]
        if symbol and not edit % 2:
            if typed.length == MAX_LENGTH or (at and typed.letters[at - 1] == symbol):
                return False
            memmove(meant.letters + at + 1, typed.letters + at, rest * size)
            meant.letters[at], meant.length = symbol, typed.length + 1
        elif symbol:
            if not rest or typed.letters[at] == symbol:
                return False
            meant.letters[at] = symbol
        elif not rest or (rest > 1 and typed.letters[at] == typed.letters[at + 1]):
            return False
        elif edit == 0:
            memmove(meant.letters + at, typed.letters + at + 1, (rest - 1) * size)
            meant.length -= 1
        elif rest > 1:
            meant.letters[at], meant.letters[at + 1] = typed.letters[at + 1], typed.letters[at]
        else:
            return False
        return meant.length > 1

    def try_edit(
        self,
        typed: cython.pointer[cython.const[Typed]],
        seen: cython.pointer[cython.const[Observation]],
        at: cython.int,
        edit: cython.int,
        found: cython.pointer[Shortlist],
    ) -> cython.void:
        meant = cython.declare(Typed)
        if not self.edited(typed, at, edit, cython.address(meant)):
            return
        entry: cython.int = self.lexicon.find(meant.letters, meant.length)
        if 0 <= entry < self.lexicon.known:
            return
        channel: cython.double = self.slip_cost(seen, cython.address(meant))
        prior: cython.double = self.rarest
        if entry != UNKNOWN:
            prior = min(prior, self.lexicon.priors[entry]) - FORMED
        else:
            odd: cython.double = self.finder.novelty.letter_cost(cython.address(meant))
            odd -= self.finder.novelty.letter_cost(typed)
            prior += ODDNESS * odd
            if odd > ODDEST or channel + prior - FORMED > found.limit:
                return
            prior -= FORMED * (self.finder.novelty.formed_cost(cython.address(meant)) < IMPOSSIBLE)
        offer(found, Candidate(at, edit, channel, channel + prior))

    def words(self, word: str, room: cython.int, beam: cython.double, limit: cython.double) -> list:
        """The known and personal words that it is likeliest a typo for, in lower case."""
        typed = cython.declare(Typed)
        best = cython.declare(Candidate[MOST_NEARBY])
        found: Shortlist = shortlist(best, room, limit, beam)
        if not self.read(word, cython.address(typed)):
            return []
        with cython.nogil:
            entry: cython.int = self.lexicon.find(typed.letters, typed.length)
            self.finder.gather(cython.address(typed), entry, 0, cython.address(found))
        near = []
        for i in range(found.count):
            if best[i].word >= self.lexicon.size:
                near.append(self.finder.personal.lexicon.text(best[i].word - self.lexicon.size))
            elif best[i].word and not best[i].second:
                near.append(self.lexicon.text(best[i].word))
        return near

    def strings(self, word: str, room: cython.int, limit: cython.double) -> list:
        """The likeliest other strings one edit away, if their slip and prior are in the limit."""
        typed, meant = cython.declare(Typed), cython.declare(Typed)
        seen = cython.declare(Observation)
        best = cython.declare(Candidate[MOST_NEARBY])
        found: Shortlist = shortlist(best, room, limit, IMPOSSIBLE)
        if not self.read(word, cython.address(typed)):
            return []
        at: cython.int
        edit: cython.int
        with cython.nogil:
            self.finder.channel.observe(cython.address(typed), cython.address(seen))
            for at in range(typed.length + 1):
                for edit in range(2 * self.own + 2):
                    self.try_edit(
                        cython.address(typed), cython.address(seen), at, edit, cython.address(found)
                    )
        letters, strings = self.lexicon.alphabet.letters + "\0", []
        for i in range(found.count):
            self.edited(cython.address(typed), best[i].word, best[i].second, cython.address(meant))
            strings.append("".join([letters[meant.letters[at] - 1] for at in range(meant.length)]))
        return strings

    def looks(self, word: str) -> tuple:
        """A string's entry or -1, the cost of its letters, and that of forming it from parts."""
        typed = cython.declare(Typed)
        if not self.read(word, cython.address(typed)):
            return UNKNOWN, IMPOSSIBLE, IMPOSSIBLE
        return (
            self.lexicon.find(typed.letters, typed.length),
            self.finder.novelty.letter_cost(cython.address(typed)),
            self.finder.novelty.formed_cost(cython.address(typed)),
        )

    def slips(self, word: str, others: list) -> list:
        """For each other string, the edits that make the word of it, and their cost by letters."""
        typed, meant = cython.declare(Typed), cython.declare(Typed)
        seen, pattern = cython.declare(Observation), cython.declare(Pattern)
        costs = [(MAX_LENGTH, IMPOSSIBLE)] * len(others)
        if self.read(word, cython.address(typed)):
            self.finder.channel.observe(cython.address(typed), cython.address(seen))
            mark(cython.address(pattern), typed.letters, typed.length)
            for i, other in enumerate(others):
                if self.read(other, cython.address(meant)):
                    spelling: Spelling = spelling_of(cython.address(meant))
                    costs[i] = (
                        alignment_distance(cython.address(pattern), spelling),
                        self.slip_cost(cython.address(seen), cython.address(meant)),
                    )
        return costs
