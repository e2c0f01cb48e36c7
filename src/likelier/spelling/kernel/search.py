"""The words c with the highest P(c) × P(typed | c), out of context.

A channel cost never falls below a floor that grows with the number of edits. That makes the floor
plus the prior a true bound, so most of the index is never read, and nothing is lost by it.
"""

import cython
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.libc.math import log
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.likelier.spelling.kernel.channel import Channel
from cython.cimports.likelier.spelling.kernel.common import (
    BOUNDARY,
    CAPITAL,
    IMPOSSIBLE,
    LOWER,
    MAX_LENGTH,
    MIXED,
    OPENING,
    TENTHS,
    UNKNOWN,
    UPPER,
    Letters,
    Range,
    Text,
    address,
    bit_count,
    clamped,
    prefetch,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.distance import (
    alignment_distance,
    damerau_distance,
    mark,
)
from cython.cimports.likelier.spelling.kernel.index import (
    MAX_KEYS,
    NEAR_SOUND,
    ONE_EDIT,
    SAME_SOUND,
    WORD_MASK,
    Index,
    Keys,
    bucket_of,
    outline,
    tag_of,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Lexicon, Spelling, Typed
from cython.cimports.likelier.spelling.kernel.ngrams import History, Ngrams
from cython.cimports.likelier.spelling.kernel.novelty import Novelty
from cython.cimports.likelier.spelling.kernel.search import (
    AS_TYPED,
    FLAT,
    LEARNED,
    NEAREST,
    VISITS,
    Candidate,
    Job,
    Query,
    Shortlist,
)

RULES = {"learned": LEARNED, "nearest": NEAREST, "flat": FLAT}
# Under the nearest rule an edit outweighs any difference between priors.
NEAREST_EDIT = cython.declare(cython.double, 100)
# The cost of an unknown word under the classic rules: it stays only if nothing else is found.
LAST_RESORT = cython.declare(cython.double, 1000)
FAR = cython.declare(cython.double, 6)  # a listed typo that costs more was still seen
TYPICAL_LENGTH = 7.0
COMMON_WORD = cython.declare(cython.double, 5)  # the prior of one word in 150, such as "a" or "I"


def offer(found: cython.pointer[Shortlist], candidate: Candidate) -> cython.void:
    """Insert in order of cost. A tie goes to the word as typed, and then to the commoner word."""
    if not candidate.cost <= found.limit:
        return
    at: cython.int
    for at in range(found.count):
        if found.best[at].word == candidate.word and found.best[at].second == candidate.second:
            return
    at = found.count
    while at and (
        candidate.cost < found.best[at - 1].cost
        or (candidate.cost == found.best[at - 1].cost and candidate.word < found.best[at - 1].word)
    ):
        if at < found.room:
            found.best[at] = found.best[at - 1]
        at -= 1
    if at < found.room:
        found.best[at] = candidate
        found.count = min(found.count + 1, found.room)
    found.limit = min(found.limit, found.best[0].cost + found.beam)
    if found.count == found.room:
        found.limit = min(found.limit, found.best[found.count - 1].cost)
    while found.count > 1 and found.best[found.count - 1].cost > found.limit:
        found.count -= 1


class Search:
    def __init__(
        self,
        index: Index,
        personal: Index,
        keys: Keys,
        channel: Channel,
        ngrams: Ngrams,
        novelty: Novelty,
        weights: dict,
        rule: str,
    ) -> None:
        self.lexicon, self.index, self.personal, self.keys = index.lexicon, index, personal, keys
        self.channel, self.ngrams, self.novelty = channel, ngrams, novelty
        self.weights, self.rule = weights, RULES[rule]
        self.rival_starts = cython.cast(cython.p_uint, address(index.arrays["rival_starts"]))
        self.rivals = cython.cast(cython.p_uint, address(index.arrays["rivals"]))
        self.rival_count = len(index.arrays["rivals"])
        for length in range(1, MAX_LENGTH + 1):
            self.length_costs[length] = self.weights.length * log(length / TYPICAL_LENGTH)
        ring: cython.int
        for ring in range(4):
            for edits in range(2 * MAX_LENGTH + 1):
                # A ring holds only what the rings inside it missed.
                fewest = max(edits, min(ring + 1, 3))
                if self.rule == NEAREST:
                    floor = NEAREST_EDIT * fewest if fewest <= 2 else IMPOSSIBLE
                elif self.rule == FLAT:
                    floor = 0 if fewest <= 1 else IMPOSSIBLE
                elif fewest <= 2:
                    floor = self.weights.floor_one if fewest == 1 else self.weights.floor_two
                else:
                    floor = self.weights.floor_far + self.weights.floor_step * (fewest - 3)
                    floor += self.weights.floor_distant * (ring == NEAR_SOUND)
                self.floors[ring][edits] = floor

    def channel_cost(
        self,
        query: cython.pointer[Query],
        lexicon: Lexicon,
        word: cython.int,
        ring: cython.int,
        limit: cython.double,
    ) -> cython.double:
        """-log P(typed | word), or IMPOSSIBLE if it is past the limit or belongs further out."""
        meant: Spelling = lexicon.spelling(word)
        edits: cython.int
        if self.rule != LEARNED:
            edits = damerau_distance(meant, Spelling(query.seen.letters, query.seen.length))
            return self.floors[0][edits] if edits else IMPOSSIBLE
        edits = alignment_distance(cython.address(query.pattern), meant)
        floor: cython.double = self.floors[ring][edits]
        if floor > limit:
            return IMPOSSIBLE
        w = cython.address(self.weights)
        by_letter: cython.double = self.channel.edit_cost(cython.address(query.seen), meant)
        if by_letter == 0:
            return IMPOSSIBLE
        extra: cython.double = w.further_edit * min(edits - 1, 2) + self.length_costs[meant.length]
        limit, floor = limit - extra, floor - extra
        by_letter = w.edit_base + w.edit_scale * by_letter / TENTHS
        # The sound channel can only lower the cost, and only by a share of the difference.
        worth: cython.double = min(by_letter, (limit - (1 - w.blend) * by_letter) / w.blend)
        if worth > w.sound_base and by_letter > floor:
            by_sound: cython.double = self.channel.sound_cost(
                cython.address(query.seen),
                lexicon.pronunciation(word),
                cython.cast(cython.int, (worth - w.sound_base) / w.sound_scale * TENTHS) + 1,
            )
            by_sound = w.sound_base + w.sound_scale * by_sound / TENTHS
            by_letter -= w.blend * max(0, by_letter - by_sound)
        return max(by_letter, floor) + extra

    def scan(
        self,
        query: cython.pointer[Query],
        index: Index,
        offset: cython.int,
        ring: cython.int,
        found: cython.pointer[Shortlist],
    ) -> cython.void:
        """Offer the words of one ring."""
        n: cython.int = query.typed.length
        floors: cython.p_double = self.floors[ring]
        scale: cython.double = self.weights.prior
        reach: cython.int = MAX_LENGTH if ring >= SAME_SOUND else ring + 1
        promising: cython.bint = False
        i: cython.int
        for i in range(max(n - reach, 1), min(n + reach, MAX_LENGTH) + 1):
            if floors[max(i - n, n - i)] + scale * index.best_priors[i] <= found.limit:
                promising = True
                break
        if not promising:
            return

        # Every bucket is asked for before any is read, so that the cache misses overlap.
        keys = cython.declare(uint64_t[MAX_KEYS])
        rows = cython.declare(Range[MAX_KEYS])
        count: cython.int = self.keys.probes(query.typed.letters, n, ring, keys)
        for i in range(count):
            rows[i] = clamped(index.starts, bucket_of(keys[i], index.bucket_count), index.entry_count)
            prefetch(index.entries + rows[i].start)

        priors = index.lexicon.priors
        case_costs: cython.p_double = self.novelty.case_costs[query.typed.case]
        at: uint32_t
        for i in range(count):
            tag: uint32_t = tag_of(keys[i])
            for at in range(rows[i].start, rows[i].end):
                word: uint32_t = index.entries[at] ^ tag
                if word >= cython.cast(uint32_t, index.lexicon.known):
                    continue  # filed under another key
                prior: cython.double = scale * priors[word]
                if floors[0] + prior > found.limit:
                    break
                # A letter that only one word has, or a difference in length, takes an edit.
                shape: uint32_t = index.outlines[word]
                longer: cython.int = cython.cast(cython.int, shape & 63) - n
                edits: cython.int = max(
                    bit_count((query.outline & ~shape) >> 6) + max(longer, 0),
                    bit_count((shape & ~query.outline) >> 6) + max(-longer, 0),
                )
                if floors[edits] + prior > found.limit:
                    continue
                number: cython.int = offset + word
                if query.visited[number % VISITS] == number:
                    continue
                query.visited[number % VISITS] = number
                if offset:
                    personal: Spelling = index.lexicon.spelling(word)
                    if 0 <= self.lexicon.find(personal.letters, personal.length) < self.lexicon.known:
                        continue  # the model's own index has it
                if self.rule == LEARNED:
                    prior += case_costs[index.lexicon.capitals[word]]
                cost: cython.double = self.channel_cost(
                    query, index.lexicon, word, ring, found.limit - prior
                )
                if cost < IMPOSSIBLE:
                    offer(found, Candidate(number, 0, cost, cost + prior))

    def split(
        self, typed: cython.pointer[cython.const[Typed]], joined: cython.double, found: cython.pointer[Shortlist]
    ) -> cython.void:
        """Offer pairs of words that have been seen together and lack only the space."""
        i: cython.int
        for i in range(1, typed.length):
            first: cython.int = self.lexicon.find(typed.letters, i)
            if not 0 <= first < self.lexicon.known:
                continue
            prior: cython.double = self.lexicon.priors[first]
            if joined + self.weights.prior * prior > found.limit:
                continue
            second: cython.int = self.lexicon.find(typed.letters + i, typed.length - i)
            if self.ngrams.bigram(first, second) < 0:
                continue
            # Single letters are initials and list marks more often than words.
            if typed.length - i == 1 or (i == 1 and prior > COMMON_WORD):
                continue
            # Small words lose their spaces by accident; two weighty ones are joined on purpose.
            rarity: cython.double = min(prior, self.lexicon.priors[second]) - COMMON_WORD
            channel: cython.double = joined + self.weights.coinage * max(rarity, 0)
            history: History = History(first, -1)
            prior += self.lexicon.priors[second] - log(self.ngrams.lift(cython.address(history), second))
            prior = self.weights.prior * prior
            prior += self.novelty.case_costs[typed.case][self.lexicon.capitals[first]]
            offer(found, Candidate(first, second, channel, channel + prior))

    def recall(
        self, query: cython.pointer[Query], word: cython.int, found: cython.pointer[Shortlist]
    ) -> cython.void:
        """Offer the words that this very typo was listed for: a rule as long as the word."""
        row: Range = clamped(self.rival_starts, word, self.rival_count)
        at: uint32_t
        for at in range(row.start, row.end):
            meant: cython.int = min(self.rivals[at] >> 8, self.lexicon.known - 1)
            if meant == BOUNDARY:
                self.split(query.typed, 0, found)
                continue
            channel: cython.double = self.channel_cost(query, self.lexicon, meant, 0, FAR)
            channel = self.weights.listed * min(channel, FAR)
            offer(found, Candidate(meant, 0, channel, channel + self.own_cost(query.typed, meant)))

    def gather(
        self, typed: cython.pointer[cython.const[Typed]], word: cython.int, found: cython.pointer[Shortlist]
    ) -> cython.void:
        """Offer everything that the typed word may be an error for. `word` is its entry, if any."""
        query = cython.declare(Query)
        query.typed = typed
        query.outline = outline(typed.letters, typed.length)
        memset(query.visited, 0, cython.sizeof(query.visited))
        mark(cython.address(query.pattern), typed.letters, typed.length)
        self.channel.observe(typed, cython.address(query.seen))
        if self.rule == LEARNED and word >= self.lexicon.known:
            self.recall(cython.address(query), word, found)
        ring: cython.int
        for ring in range(ONE_EDIT, NEAR_SOUND + 1):
            self.scan(cython.address(query), self.index, 0, ring, found)
            if self.personal.lexicon.known > 1:
                self.scan(
                    cython.address(query),
                    self.personal,
                    self.lexicon.size,
                    ring,
                    found,
                )
        if self.rule == LEARNED:
            self.split(typed, self.weights.joined, found)

    def is_personal(self, letters: Letters, length: cython.int) -> cython.bint:
        words: cython.int = self.personal.lexicon.known
        return words > 1 and self.personal.lexicon.find(letters, length) != UNKNOWN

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
        return self.is_personal(typed.letters, typed.length)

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
            cost: cython.double = self.weights.prior * self.lexicon.priors[word]
            if self.rule == LEARNED:
                cost += self.novelty.case_costs[typed.case][self.lexicon.capitals[word]]
            return cost
        if self.accepts(typed, word):
            return self.weights.prior * self.personal.lexicon.priors[1]
        return self.novelty.cost(typed, word) if self.rule == LEARNED else LAST_RESORT

    def rank(
        self, text: cython.pointer[cython.const[Text]], found: cython.pointer[Shortlist]
    ) -> cython.int:
        """Shortlist the readings of a word that stands alone, itself among them. Returns its case."""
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
            self.gather(cython.address(typed), word, found)
        itself.cost = self.own_cost(cython.address(typed), word)
        if self.rule == LEARNED and doubted:
            itself.cost += self.weights.alone
        elif found.count and not doubted:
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
    ) -> str:
        """A candidate other than the word as typed, in the typed case and style of apostrophe."""
        if candidate.word >= self.lexicon.size:
            word = self.personal.lexicon.text(candidate.word - self.lexicon.size)
        else:
            word = self.lexicon.text(candidate.word)
        if candidate.second:
            word = f"{word} {self.lexicon.text(candidate.second)}"
        if case in (OPENING, CAPITAL):
            word = word.capitalize()
        elif case == UPPER:
            word = word.upper()
        return word.replace("'", "’") if curly else word

    def knows(self, word: str) -> bool:
        text: Text = text_of(word)
        typed = cython.declare(Typed)
        if not self.lexicon.alphabet.read(cython.address(text), 0, text.length, cython.address(typed)):
            return False
        return self.accepts(cython.address(typed), self.lexicon.find(typed.letters, typed.length))

    def candidates(self, word: str, room: cython.int, beam: cython.double) -> list:
        """Up to `room` of (text, channel cost, whole cost), none more than `beam` behind the best."""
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
                    word if best[i].word == AS_TYPED else self.text(best + i, case, "’" in word),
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
        i: cython.Py_ssize_t
        try:
            for i in range(count):
                jobs[i].text = text_of(words[i])
            with cython.nogil:
                for i in range(count):
                    jobs[i].best.word = AS_TYPED
                    found: Shortlist = Shortlist(cython.address(jobs[i].best), 0, 1, IMPOSSIBLE, 0)
                    jobs[i].case = self.rank(cython.address(jobs[i].text), cython.address(found))
            return [
                words[i]
                if jobs[i].best.word == AS_TYPED
                else self.text(cython.address(jobs[i].best), jobs[i].case, "’" in words[i])
                for i in range(count)
            ]
        finally:
            PyMem_Free(jobs)
