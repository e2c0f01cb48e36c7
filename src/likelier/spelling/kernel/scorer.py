"""Asks the context network about a line: of its unknown words, and of known ones that fit badly."""

import cython
from cython.cimports.libc.math import exp, log
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.string import memcpy
from cython.cimports.likelier.spelling.kernel.common import (
    CAPITAL,
    LOWER,
    MAX_LENGTH,
    NOVEL,
    TENTHS,
    Range,
    Symbol,
    Text,
    character,
    clamped,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Spelling, Typed
from cython.cimports.likelier.spelling.kernel.network import Guess, Network
from cython.cimports.likelier.spelling.kernel.ngrams import History
from cython.cimports.likelier.spelling.kernel.paths import ROOM, Token
from cython.cimports.likelier.spelling.kernel.search import Search
from cython.cimports.likelier.spelling.kernel.shortlist import Candidate, Shortlist, offer
from cython.cimports.likelier.spelling.kernel.symbols import Item, Line

NEIGHBOURS = cython.declare(cython.int, 5)  # tokens on each side that one error may put in doubt
COMMON = cython.declare(cython.double, 10)  # the prior cost of one word in 20,000
OBVIOUS = cython.declare(cython.double, 0.01)  # an unknown word's posterior


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def likeliest(token: cython.pointer[cython.const[Token]]) -> cython.int:
    best: cython.int = 0
    c: cython.int
    for c in range(1, token.count):
        if token.posteriors[c] > token.posteriors[best]:
            best = c
    return best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def odds(token: cython.pointer[cython.const[Token]]) -> cython.double:
    """That the network takes a token for a rival."""
    return 1 / max(token.posteriors[0], 1e-30) - 1 if token.challenged else 0


class Scorer:
    def __init__(self, network: Network, search: Search, weights) -> None:
        self.network, self.search = network, search
        self.lexicon, self.ngrams = search.lexicon, search.finder.ngrams
        self.letters = text_of(self.lexicon.alphabet.letters)
        self.spellings = text_of(network.spellings)
        self.screen, self.screen_fit = weights.screen, weights.screen_fit
        self.screen_noise, self.good_fit = weights.screen_noise, weights.good_fit
        self.reach, self.beam = weights.reach, weights.beam

    def item_of(self, word: cython.int, case: cython.int) -> Item:
        """A word of the lexicon, as the network reads it."""
        codes = cython.declare(uint32_t[MAX_LENGTH])
        spelling: Spelling = self.lexicon.spelling(word)
        length: cython.int = min(spelling.length, MAX_LENGTH)
        i: cython.int
        for i in range(length):
            codes[i] = character(cython.address(self.letters), spelling.letters[i] - 1)
        if length and case != LOWER and ord("a") <= codes[0] <= ord("z"):
            codes[0] -= ord("a") - ord("A")
        text: Text = Text(cython.sizeof(uint32_t), cython.address(codes[0]), length)
        return self.network.symbols.word(cython.address(text), 0, length)

    def word_of(self, entry: cython.int) -> cython.int:
        """The known word that has one of the network's rows, if it may be suggested, or 0."""
        typed = cython.declare(Typed)
        span: Range = clamped(self.network.spelling_starts, entry, self.spellings.length)
        text = cython.address(self.spellings)
        if not self.lexicon.alphabet.read(text, span.start, span.end, cython.address(typed)):
            return 0
        word: cython.int = self.lexicon.find(typed.letters, typed.length)
        return word if 0 < word < self.lexicon.known and not self.search.taboo[word] else 0

    def ngram_lift(
        self,
        tokens: cython.pointer[cython.const[Token]],
        i: cython.int,
        count: cython.int,
        word: cython.int,
    ) -> cython.double:
        """The log lift of the trigrams that would hold a word in place of token i."""
        history: History = tokens[i].history
        lift: cython.double = self.ngrams.lift(cython.address(history), word)
        j: cython.int
        for j in range(i + 1, min(i + 3, count)):
            lift *= self.ngrams.lift(cython.address(history), tokens[j].word)
        if i + 2 < count:
            lift /= tokens[i + 2].lift
        return log(max(lift, 1e-30))

    def are_one_word(self, first: cython.pointer[cython.const[Token]]) -> cython.bint:
        """Whether a token and the next join into a common word. Then the space may be the fault."""
        joined = cython.declare(Symbol[MAX_LENGTH])
        a, b = cython.address(first.typed), cython.address(first[1].typed)
        if not (a.length and b.length) or a.length + b.length > MAX_LENGTH:
            return False
        memcpy(joined, a.letters, a.length * cython.sizeof(Symbol))
        memcpy(joined + a.length, b.letters, b.length * cython.sizeof(Symbol))
        word: cython.int = self.lexicon.find(joined, a.length + b.length)
        return 0 < word < self.lexicon.known and self.lexicon.priors[word] < COMMON

    def is_screened(self, token: cython.pointer[cython.const[Token]]) -> cython.bint:
        """Whether it is a known word that the trigrams do not vouch for."""
        is_known: cython.bint = token.at and token.open and token.word != NOVEL and token.count == 1
        return is_known and token.fit < self.good_fit and token.typed.case != CAPITAL

    def lift_readings(
        self, token: cython.pointer[Token], line: cython.pointer[cython.const[Line]]
    ) -> cython.void:
        """Give an unknown word's readings their lifts. The network knows no pair of words."""
        guess = cython.declare(Guess)
        at = line.items + token.at
        self.network.guess(at - 1, at + 1, cython.address(guess))
        token.lifts[0] = self.network.lift(cython.address(guess), token.item.row)
        c: cython.int
        for c in range(1, token.count):
            reading = token.readings + c
            token.lifts[c] = token.lifts[0]
            if reading.word < self.lexicon.size and not reading.second:
                row: cython.int = self.item_of(reading.word, token.typed.case).row
                token.lifts[c] = self.network.lift(cython.address(guess), row)
        token.asked = True

    def challenge(
        self,
        tokens: cython.pointer[Token],
        i: cython.int,
        count: cython.int,
        line: cython.pointer[cython.const[Line]],
    ) -> cython.void:
        """Make readings of the rivals of a known word that come within reach of it."""
        token = tokens + i
        guess = cython.declare(Guess)
        self.network.guess(
            line.items + token.at - 1, line.items + token.at + 1, cython.address(guess)
        )
        row: cython.int = self.network.row_of(token.item.entry, self.network.symbols.rows)
        token.lifts[0] = self.network.lift(cython.address(guess), row)
        token.readings[0].cost = self.network.prior_cost(token.item.entry)
        own: cython.double = token.readings[0].cost - token.lifts[0]
        best = cython.declare(Candidate[ROOM])
        found: Shortlist = Shortlist(
            cython.address(best[0]), 0, ROOM - 1, own + self.reach, self.beam
        )
        rivals: Range = self.network.rivals_of(token.item.entry)
        at: uint32_t
        for at in range(rivals.start, rivals.end):
            row = min(self.network.rivals[at] >> 16, self.network.symbols.rows - 1)
            channel: cython.double = (self.network.rivals[at] & 0xFF) / cython.cast(float, TENTHS)
            cost: cython.double = channel + self.network.prior_cost(row)
            cost -= self.network.lift(cython.address(guess), row)
            offer(cython.address(found), Candidate(at, row, channel, cost))
        token.count, token.posteriors[0] = 1, 1
        total: cython.double = 1
        c: cython.int
        for c in range(found.count):
            word: cython.int = self.word_of(best[c].second)
            if not word:  # if no word at all fits best, it has still crowded out the weak rivals
                continue
            cost = best[c].channel + self.network.prior_cost(best[c].second)
            n: cython.int = token.count
            token.readings[n] = Candidate(word, 0, best[c].channel, cost)
            token.lifts[n], token.errors[n] = (
                cost - best[c].cost,
                self.network.rivals[best[c].word] >> 8,
            )
            token.ngram_lifts[n] = self.ngram_lift(tokens, i, count, word)
            token.posteriors[n] = exp(min(own - best[c].cost, 60))
            total += token.posteriors[n]
            token.count += 1
        for c in range(token.count):
            token.posteriors[c] /= total
        token.errors[0], token.ngram_lifts[0] = 0, log(max(token.fit, 1e-30))
        token.asked = token.challenged = token.count > 1

    def explain_away(
        self,
        tokens: cython.pointer[Token],
        i: cython.int,
        count: cython.int,
        line: cython.pointer[Line],
    ) -> cython.void:
        """In "the files is", either word may be wrong, but not both.

        Lesser doubts near token i are weighed again, as if it had been corrected.
        """
        token = tokens + i
        word: cython.int = token.readings[likeliest(token)].word
        line.items[token.at] = self.item_of(word, token.typed.case)
        j: cython.int
        for j in range(max(i - NEIGHBOURS, 1), min(i + NEIGHBOURS + 1, count)):
            before: cython.double = odds(tokens + j)
            if j != i and 0 < before <= odds(token):
                self.challenge(tokens, j, count, line)
                token.contest += max(before - odds(tokens + j), 0) / odds(token)
                if odds(tokens + j) > before:  # a doubt may not rest on a guess
                    line.items[token.at] = token.item
                    self.challenge(tokens, j, count, line)
                    line.items[token.at] = self.item_of(word, token.typed.case)
        line.items[token.at] = token.item

    def score(
        self, tokens: cython.pointer[Token], count: cython.int, line: cython.pointer[Line]
    ) -> cython.void:
        """The trigrams have given the unknown words their readings and posteriors."""
        threshold: cython.double = self.screen
        i: cython.int
        # A typo would mislead the network about its neighbours.
        for i in range(1, count):
            token = tokens + i
            if token.at and token.word == NOVEL and token.posteriors[0] < 0.5:
                reading = token.readings + likeliest(token)
                if 0 < reading.word < self.lexicon.size and not reading.second:
                    line.items[token.at] = self.item_of(reading.word, token.typed.case)
                if token.posteriors[0] < OBVIOUS:
                    threshold = self.screen - self.screen_noise
        for i in range(1, count):
            if self.is_screened(tokens + i):
                self.network.anticipate(line.items + tokens[i].at)
        for i in range(1, count):
            token = tokens + i
            if token.at and token.open and token.word == NOVEL:
                if 1 - token.posteriors[0] >= self.search.weights.threshold:
                    self.lift_readings(token, line)
            elif (
                self.is_screened(token)
                and self.network.screen(line.items + token.at) - self.screen_fit * log(token.fit)
                > threshold
                and not self.search.is_personal(token.typed.letters, token.typed.length)
            ):
                self.challenge(tokens, i, count, line)
                if token.challenged and (
                    self.are_one_word(token - 1) or (i + 1 < count and self.are_one_word(token))
                ):
                    token.asked = token.challenged = False
                    token.count, token.posteriors[0] = 1, 1
        for i in range(1, count):
            if odds(tokens + i) > 1:
                self.explain_away(tokens, i, count, line)
