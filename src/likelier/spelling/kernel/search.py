"""Judges a word that stands alone: is it a word, and what else may it be?"""

import cython
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.likelier.spelling.kernel.affixes import MAX_AFFIX, MAX_AFFIXES, Affixes
from cython.cimports.likelier.spelling.kernel.common import (
    CAPITAL,
    IMPOSSIBLE,
    LISTED_TYPO,
    LOWER,
    MIXED,
    OPENING,
    PROPER,
    UNKNOWN,
    Letters,
    Text,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.finder import FLAT, LEARNED, Finder
from cython.cimports.likelier.spelling.kernel.lexicon import Typed
from cython.cimports.likelier.spelling.kernel.search import MOST_COMPOUNDS, Job
from cython.cimports.likelier.spelling.kernel.shortlist import AS_TYPED, Candidate, Shortlist, offer

# The cost of an unknown word under the classic rules: it stays only if nothing else is found.
LAST_RESORT = cython.declare(cython.double, 1000)


class Search:
    def __init__(self, finder: Finder, taboo: list) -> None:
        self.finder, self.weights, self.rule = finder, finder.weights, finder.rule
        self.lexicon, self.personal = finder.lexicon, finder.personal.lexicon
        letters = self.lexicon.alphabet.letters
        rules = [rule.partition("/")[::2] for rule in self.lexicon.alphabet.language.inflections]
        rules = [(a, b) for a, b in rules if 0 < len(a) <= MAX_AFFIX and set(a + b) <= set(letters)]
        self.endings = Affixes(tuple([ending for ending, _ in rules]), letters)
        for i, (_, letter) in enumerate(rules[:MAX_AFFIXES]):
            self.replaced[i] = letters.index(letter[0]) + 1 if letter else 0
        for i, word in enumerate(self.lexicon.alphabet.language.compounds[:MOST_COMPOUNDS]):
            self.compounds[i] = self.lexicon.number(word)
        # Unlike a bytearray, this takes memory only where it is written.
        self.taboo = cython.cast(cython.p_char, calloc(self.lexicon.size + self.personal.size, 1))
        if not self.taboo:
            raise MemoryError
        for offset, lexicon in (0, self.lexicon), (self.lexicon.size, self.personal):
            for number in map(lexicon.number, taboo):
                if number > 0:
                    self.taboo[offset + number] = 1

    def __dealloc__(self) -> None:
        free(self.taboo)

    def withhold(self, found: cython.pointer[Shortlist]) -> cython.double:
        """Drop the taboo candidates, and give the least of their costs.

        The word as typed takes their place, so that a misspelled oath becomes no other word.
        """
        least: cython.double = INFINITY
        kept: cython.int = 0
        i: cython.int
        for i in range(found.count):
            if self.taboo[found.best[i].word] or self.taboo[found.best[i].second]:
                least = min(least, found.best[i].cost)
            else:
                found.best[kept] = found.best[i]
                kept += 1
        found.count = kept
        return least

    def is_personal(self, letters: Letters, length: cython.int) -> cython.bint:
        words: cython.int = self.personal.known
        return words > 1 and self.personal.find(letters, length) != UNKNOWN

    def inflects_personal(self, typed: cython.pointer[cython.const[Typed]]) -> cython.bint:
        """Whether a word is a regular form of a personal word that the model lacks."""
        stem: Typed
        i: cython.int
        for i in range(self.endings.count if self.personal.known > 1 else 0):
            if self.endings.ends(i, typed.letters, typed.length):
                stem = typed[0]
                stem.length -= self.endings.lengths[i]
                stem.letters[stem.length] = self.replaced[i]
                stem.length += self.replaced[i] > 0
                if self.is_personal(stem.letters, stem.length):
                    return (
                        not 0 <= self.lexicon.find(stem.letters, stem.length) < self.lexicon.known
                    )
        return False

    def is_compound(self, word: cython.int) -> cython.bint:
        found: cython.bint = False
        i: cython.int
        for i in range(MOST_COMPOUNDS):
            found |= self.compounds[i] == word
        return found

    def lists(self, letters: Letters, length: cython.int) -> cython.bint:
        """Whether a spelling is a known or a personal word."""
        if 0 <= self.lexicon.find(letters, length) < self.lexicon.known:
            return True
        return self.is_personal(letters, length)

    def accepts(self, typed: cython.pointer[cython.const[Typed]], word: cython.int) -> cython.bint:
        """Whether a word or its stem is listed. `word` is its number in the model, if any."""
        if 0 <= word < self.lexicon.known:
            return True
        stem: cython.int = self.lexicon.alphabet.stem_length(typed)
        if stem < typed.length and self.lists(typed.letters, stem):
            return True
        if self.is_personal(typed.letters, typed.length):
            return True
        is_typo: cython.bint = word != UNKNOWN and self.lexicon.priors[word] > LISTED_TYPO
        return not is_typo and self.inflects_personal(typed)

    def doubts(self, typed: cython.pointer[cython.const[Typed]], word: cython.int) -> cython.bint:
        """Whether another word can beat this one without the help of context."""
        if self.rule == FLAT and 0 <= word < self.lexicon.known:
            return not self.is_personal(typed.letters, typed.length)
        return not self.accepts(typed, word)

    def own_cost(
        self, typed: cython.pointer[cython.const[Typed]], word: cython.int
    ) -> cython.double:
        """The cost of the typed word being the one meant."""
        if 0 <= word < self.lexicon.known:
            return self.finder.prior_cost(typed, self.lexicon, word)
        if self.accepts(typed, word):
            return self.weights.prior * self.personal.priors[0]  # the same for all
        return (
            self.finder.novelty.cost(typed, word, IMPOSSIBLE)
            if self.rule == LEARNED
            else LAST_RESORT
        )

    def rank(
        self, text: cython.pointer[cython.const[Text]], found: cython.pointer[Shortlist]
    ) -> cython.int:
        """Shortlist the readings of a lone word, itself among them. Returns its case."""
        typed = cython.declare(Typed)
        itself: Candidate = Candidate(AS_TYPED, 0, 0, 0)
        if not self.lexicon.alphabet.read(text, 0, text.length, cython.address(typed)):
            offer(found, itself)
            return LOWER
        if typed.case == CAPITAL:
            typed.case = OPENING
        word: cython.int = self.lexicon.find(typed.letters, typed.length)
        doubted: cython.bint = self.doubts(cython.address(typed), word)
        if self.rule == LEARNED and doubted and (typed.foreign or typed.case == MIXED):
            offer(found, itself)
            return LOWER
        if doubted or found.room > 1:
            self.finder.gather(cython.address(typed), word, self.weights.guess, found)
        if self.rule == LEARNED and doubted:
            itself.cost = self.weights.alone if typed.case == LOWER else self.weights.alone_name
            if found.count:
                # Past some cost for each letter, a reading has little left of what was typed.
                tolerance: cython.double = self.weights.tolerance * (typed.length + 3)
                itself.cost -= self.weights.intolerance * max(found.best[0].channel - tolerance, 0)
            itself.cost += self.finder.novelty.cost(
                cython.address(typed), word, found.limit - itself.cost
            )
        else:
            itself.cost = self.own_cost(cython.address(typed), word)
        itself.cost = min(itself.cost, self.withhold(found))
        if found.count and not doubted:
            i: cython.int
            for i in range(found.count if self.rule == LEARNED else 0):
                found.best[i].channel += self.weights.mistaken
                found.best[i].cost += self.weights.mistaken
            found.limit += self.weights.mistaken
            itself.cost = min(itself.cost, found.best[0].cost)  # a known word stays
        offer(found, itself)
        return typed.case

    def text(
        self,
        candidate: cython.pointer[cython.const[Candidate]],
        case: cython.int,
        curly: cython.bint,
        proper: cython.bint,
    ) -> str:
        """A candidate other than the word as typed, in the typed case and style of apostrophe.

        With `proper`, a word that always has a capital gets it.
        """
        if candidate.word >= self.lexicon.size:
            word = self.personal.text(candidate.word - self.lexicon.size)
        else:
            word = self.lexicon.text(candidate.word)
            if proper and case == LOWER and self.lexicon.capitals[candidate.word] == PROPER:
                case = CAPITAL
        if candidate.second:
            word = f"{word} {self.lexicon.text(candidate.second)}"
        word = self.lexicon.alphabet.cased(word, case)
        return word.replace("'", "’") if curly else word

    def knows(self, word: str) -> bool:
        text: Text = text_of(word)
        typed = cython.declare(Typed)
        if not self.lexicon.alphabet.read(
            cython.address(text), 0, text.length, cython.address(typed)
        ):
            return False
        return self.accepts(cython.address(typed), self.lexicon.find(typed.letters, typed.length))

    def candidates(self, word: str, room: cython.int, beam: cython.double) -> list:
        """Up to `room` of (text, channel cost, whole cost), within `beam` of the best."""
        text: Text = text_of(word)
        best = cython.cast(cython.pointer[Candidate], PyMem_Malloc(room * cython.sizeof(Candidate)))
        if not best:
            raise MemoryError
        found: Shortlist = Shortlist(best, 0, room, IMPOSSIBLE, beam)
        try:
            with cython.nogil:
                case: cython.int = self.rank(cython.address(text), cython.address(found))
            return [
                (
                    word
                    if best[i].word == AS_TYPED
                    else self.text(best + i, case, "’" in word, False),
                    best[i].channel,
                    best[i].cost,
                )
                for i in range(found.count)
            ]
        finally:
            PyMem_Free(best)

    def best(self, words: tuple) -> list:
        """Each word's likeliest reading."""
        count: cython.Py_ssize_t = len(words)
        jobs = cython.cast(cython.pointer[Job], PyMem_Malloc(count * cython.sizeof(Job)))
        if not jobs:
            raise MemoryError
        typed = cython.declare(Typed)
        i: cython.Py_ssize_t
        try:
            for i in range(count):
                jobs[i].text = text_of(words[i])
            with cython.nogil:
                for i in range(count):
                    ahead = cython.address(jobs[min(i + 1, count - 1)].text)
                    if self.lexicon.alphabet.read(ahead, 0, ahead.length, cython.address(typed)):
                        self.finder.anticipate(cython.address(typed))
                    jobs[i].best.word = AS_TYPED
                    found: Shortlist = Shortlist(cython.address(jobs[i].best), 0, 1, IMPOSSIBLE, 0)
                    jobs[i].case = self.rank(cython.address(jobs[i].text), cython.address(found))
            return [
                words[i]
                if jobs[i].best.word == AS_TYPED
                else self.text(cython.address(jobs[i].best), jobs[i].case, "’" in words[i], False)
                for i in range(count)
            ]
        finally:
            PyMem_Free(jobs)
