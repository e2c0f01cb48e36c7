"""The words c with the highest P(c) × P(typed | c), out of context.

A channel cost never falls below a floor that grows with the number of edits. That makes the floor
plus the prior a true bound, so most of the index is never read, and nothing is lost by it.
"""

import cython
from cython.cimports.cpython.pythread import (
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
)
from cython.cimports.libc.math import log
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcmp, memcpy, memset
from cython.cimports.likelier.spelling.kernel.channel import Channel
from cython.cimports.likelier.spelling.kernel.common import (
    BOUNDARY,
    IMPOSSIBLE,
    MAX_LENGTH,
    TENTHS,
    Range,
    Symbol,
    address,
    bit_count,
    clamped,
    mixed,
    prefetch,
)
from cython.cimports.likelier.spelling.kernel.distance import (
    alignment_distance,
    damerau_distance,
    mark,
)
from cython.cimports.likelier.spelling.kernel.finder import (
    FLAT,
    LEARNED,
    MEMO_BITS,
    MEMO_ROOM,
    NEAREST,
    QUEUE,
    VISITS,
    Memo,
    Probes,
    Prospect,
    Query,
)
from cython.cimports.likelier.spelling.kernel.index import (
    MAX_KEYS,
    NEAR_SOUND,
    ONE_EDIT,
    PRIORS,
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
from cython.cimports.likelier.spelling.kernel.shortlist import Candidate, Shortlist, offer

RULES = {"learned": LEARNED, "nearest": NEAREST, "flat": FLAT}
# Under the nearest rule an edit outweighs any difference between priors.
NEAREST_EDIT = cython.declare(cython.double, 100)
FAR = cython.declare(cython.double, 6)  # a listed typo that costs more was still seen
AHEAD = cython.declare(uint32_t, 4)  # entries of each bucket whose words are asked for early
TYPICAL_LENGTH = 7.0
COMMON_WORD = cython.declare(cython.double, 6.5)  # the prior of one word in 700, such as "how"


class Finder:
    def __init__(
        self,
        index: Index,
        personal: Index,
        keys: Keys,
        channel: Channel,
        ngrams: Ngrams,
        novelty: Novelty,
        rule: str,
        unlisted: bool = False,
    ) -> None:
        """`unlisted` says that the caller has a dictionary with words that the lexicon lacks."""
        self.memos = cython.cast(cython.pointer[Memo], malloc(cython.sizeof(Memo) << MEMO_BITS))
        self.lock = PyThread_allocate_lock()
        if not (self.memos and self.lock):
            raise MemoryError
        self.unlisted = unlisted
        self.lexicon, self.index, self.personal, self.keys = index.lexicon, index, personal, keys
        self.channel, self.ngrams, self.novelty = channel, ngrams, novelty
        self.weights, self.rule = novelty.weights, RULES[rule]
        self.rival_starts = cython.cast(cython.p_uint, address(index.arrays["rival_starts"]))
        self.rivals = cython.cast(cython.p_uint, address(index.arrays["rivals"]))
        self.rival_count = len(index.arrays["rivals"])
        for length in range(1, MAX_LENGTH + 1):
            self.length_costs[length] = self.weights.length * log(length / TYPICAL_LENGTH)
        ring: cython.int
        edits: cython.int
        floor: cython.double
        for ring in range(4):
            for edits in range(2 * MAX_LENGTH + 1):
                # A ring holds only what the rings inside it missed.
                fewest: cython.int = max(edits, min(ring + 1, 3))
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

    def __dealloc__(self) -> None:
        free(self.memos)
        if self.lock:
            PyThread_free_lock(self.lock)

    def prior_cost(
        self, typed: cython.pointer[cython.const[Typed]], lexicon: Lexicon, word: cython.int
    ) -> cython.double:
        """A known word's cost, in the case that was typed."""
        cost: cython.double = self.weights.prior * lexicon.priors[word]
        if self.rule == LEARNED:
            cost += self.novelty.case_costs[typed.case][lexicon.capitals[word]]
        return cost

    def channel_cost(
        self,
        query: cython.pointer[Query],
        lexicon: Lexicon,
        word: cython.int,
        ring: cython.int,
        surcharge: cython.double,
        limit: cython.double,
    ) -> cython.double:
        """-log P(typed | word), or IMPOSSIBLE if it is sure to be past the limit."""
        meant: Spelling = lexicon.spelling(word)
        edits: cython.int
        if self.rule != LEARNED:
            edits = damerau_distance(meant, Spelling(query.seen.letters, query.seen.length))
            return self.floors[0][edits] if edits else IMPOSSIBLE
        edits = alignment_distance(cython.address(query.pattern), meant)
        floor: cython.double = self.floors[ring][edits] + surcharge
        if floor > limit:
            return IMPOSSIBLE
        w = cython.address(self.weights)
        by_letter: cython.double = self.channel.edit_cost(cython.address(query.seen), meant)
        if by_letter == 0:
            return IMPOSSIBLE
        extra: cython.double = w.further_edit * min(edits - 1, 2) + self.length_costs[meant.length]
        # Slips are independent. A speller's errors come together, and mostly in everyday words.
        rarity: cython.double = w.guess_rarity * max(lexicon.priors[word] - COMMON_WORD, 0)
        extra -= max(query.guess * (edits - 2) - rarity, 0)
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

    def is_promising(
        self, index: Index, length: cython.int, ring: cython.int, limit: cython.double
    ) -> cython.bint:
        """Whether the likeliest word of any length could be wanted, if it were in this ring."""
        i: cython.int
        for i in range(1, MAX_LENGTH + 1):
            floor: cython.double = self.floors[ring][max(i - length, length - i)]
            if floor + self.weights.prior * index.best_priors[i] <= limit:
                return True
            if i > length and floor > limit:
                break
        return False

    def enlist(
        self,
        query: cython.pointer[Query],
        index: Index,
        word: cython.int,
        ring: cython.int,
        limit: cython.double,
    ) -> cython.void:
        """Queue a word in order of its bound, unless its length and letters rule it out."""
        # A letter that only one word has, or a difference in length, takes an edit.
        shape: uint32_t = index.outlines[word]
        longer: cython.int = cython.cast(cython.int, shape & 63) - query.typed.length
        strange: cython.int = bit_count((query.outline & ~shape) >> 6)
        lacking: cython.int = bit_count((shape & ~query.outline) >> 6)
        edits: cython.int = max(strange + max(longer, 0), lacking + max(-longer, 0))
        surcharge: cython.double = self.weights.floor_letter * strange * (self.rule == LEARNED)
        bound: cython.double = self.floors[ring][edits] + surcharge
        bound += self.weights.prior * index.lexicon.priors[word]
        number: cython.int = word if index is self.index else self.lexicon.size + word
        if bound > limit or query.visited[number % VISITS] == number:
            return
        query.visited[number % VISITS] = number
        prefetch(index.lexicon.starts + word)
        prefetch(index.lexicon.unit_starts + word)
        at: cython.int = query.waiting
        while at and query.queue[at - 1].bound > bound:
            query.queue[at] = query.queue[at - 1]
            at -= 1
        query.queue[at] = Prospect(word, surcharge, bound)
        query.waiting += 1

    def examine(
        self,
        query: cython.pointer[Query],
        index: Index,
        ring: cython.int,
        found: cython.pointer[Shortlist],
    ) -> cython.void:
        """Offer the queued words, best bound first, until none can be wanted."""
        offset: cython.int = 0 if index is self.index else self.lexicon.size
        i: cython.int
        for i in range(query.waiting):
            prefetch(index.lexicon.spelling(query.queue[i].word).letters)
            prefetch(index.lexicon.pronunciation(query.queue[i].word).letters)
        for i in range(query.waiting):
            if query.queue[i].bound > found.limit:
                break
            word: cython.int = query.queue[i].word
            if offset:
                personal: Spelling = index.lexicon.spelling(word)
                if 0 <= self.lexicon.find(personal.letters, personal.length) < self.lexicon.known:
                    continue  # the model's own index has it
            prior: cython.double = self.prior_cost(query.typed, index.lexicon, word)
            cost: cython.double = self.channel_cost(
                query, index.lexicon, word, ring, query.queue[i].surcharge, found.limit - prior
            )
            if cost < IMPOSSIBLE:
                offer(found, Candidate(offset + word, 0, cost, cost + prior))
        query.waiting = 0

    def rarest(self, index: Index, ring: cython.int, limit: cython.double) -> uint32_t:
        """No word of a ring with a higher number is within the limit."""
        prior: cython.double = (limit - self.floors[ring][0]) / self.weights.prior
        return index.rarest[cython.cast(cython.int, min(max(0, prior * TENTHS + 1), PRIORS - 1))]

    def scan(
        self,
        query: cython.pointer[Query],
        index: Index,
        ring: cython.int,
        probes: cython.pointer[cython.const[Probes]],
        found: cython.pointer[Shortlist],
    ) -> cython.void:
        """Offer the words of one ring."""
        if not self.is_promising(index, query.typed.length, ring, found.limit):
            return
        rows = cython.declare(Range[MAX_KEYS])
        keys, count = cython.address(probes.keys[0]), probes.count
        word: uint32_t
        at: uint32_t
        i: cython.int
        # Everything is asked for before anything is read, so that the cache misses overlap.
        for i in range(count):
            bucket: uint32_t = bucket_of(keys[i], index.bucket_count)
            rows[i] = clamped(index.starts, bucket, index.entry_count)
            prefetch(index.entries + rows[i].start)
        rarest: uint32_t = self.rarest(index, ring, found.limit)
        for i in range(count):
            for at in range(rows[i].start, min(rows[i].end, rows[i].start + AHEAD)):
                word = index.entries[at] ^ tag_of(keys[i])
                word *= word <= rarest
                prefetch(index.lexicon.priors + word)
                prefetch(index.outlines + word)
        for i in range(count):
            for at in range(rows[i].start, rows[i].end):
                word = index.entries[at] ^ tag_of(keys[i])
                if word & WORD_MASK > rarest:
                    break
                if word <= rarest:  # otherwise it is filed under another key
                    self.enlist(query, index, word, ring, found.limit)
                    if query.waiting == QUEUE:
                        self.examine(query, index, ring, found)
                        rarest = self.rarest(index, ring, found.limit)
        self.examine(query, index, ring, found)

    def split(
        self,
        typed: cython.pointer[cython.const[Typed]],
        joined: cython.double,
        found: cython.pointer[Shortlist],
    ) -> cython.void:
        """Offer pairs of words that have been seen together and lack only the space."""
        scale: cython.double = self.weights.prior
        priors, best_priors = self.lexicon.priors, self.index.best_priors
        i: cython.int
        # A single letter is an initial or a list mark more often than a word, except "a" and "I".
        for i in range(1, typed.length - 1):
            rest: cython.int = typed.length - i
            if joined + scale * max(best_priors[i], best_priors[rest]) > found.limit:
                continue
            # The shorter word first, as short ones stay in the processor's cache.
            brief: cython.int = self.lexicon.find(typed.letters + i * (rest < i), min(i, rest))
            if not 0 <= brief < self.lexicon.known or joined + scale * priors[brief] > found.limit:
                continue
            if i == 1 and priors[brief] > COMMON_WORD:
                continue
            first: cython.int = self.lexicon.find(typed.letters, i) if rest < i else brief
            second: cython.int = brief if rest < i else self.lexicon.find(typed.letters + i, rest)
            if self.ngrams.bigram(first, second) < 0:
                continue
            # Small words lose their spaces by accident; two weighty ones are joined on purpose.
            rarity: cython.double = min(priors[first], priors[second]) - COMMON_WORD
            channel: cython.double = joined + self.weights.coinage * max(rarity, 0)
            history: History = History(first, -1)
            lift: cython.double = self.ngrams.lift(cython.address(history), second)
            # A pair is no likelier than its rarer word.
            more: cython.double = max(priors[second] - log(lift), priors[second] - priors[first], 0)
            prior: cython.double = self.prior_cost(typed, self.lexicon, first) + scale * more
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
            channel: cython.double = self.channel_cost(query, self.lexicon, meant, ONE_EDIT, 0, FAR)
            channel = self.weights.listed * min(channel, FAR)
            prior: cython.double = self.prior_cost(query.typed, self.lexicon, meant)
            offer(found, Candidate(meant, 0, channel, channel + prior))

    def gather(
        self,
        typed: cython.pointer[cython.const[Typed]],
        word: cython.int,
        guess: cython.double,
        found: cython.pointer[Shortlist],
    ) -> cython.void:
        """Offer everything that the typed word may be an error for. `word` is its entry, if any.

        With a `guess`, it may be a speller's guess as well as a typist's slip.
        """
        if guess or found.count or not 1 < found.room <= MEMO_ROOM:
            self.search(typed, word, guess, NEAR_SOUND, found)
            return
        key: uint64_t = typed.case
        i: cython.int
        for i in range(typed.length):
            key = mixed(key + typed.letters[i])
        key >>= 64 - MEMO_BITS
        memo = self.memos + key
        limit: cython.double = found.limit
        if PyThread_acquire_lock(self.lock, 0):
            is_same: cython.bint = (
                self.is_filled[key]
                and memo.typed.length == typed.length
                and memo.typed.case == typed.case
                and (memo.word == word and memo.room == found.room)
                and (memo.limit == limit and memo.beam == found.beam)
                and not memcmp(
                    memo.typed.letters, typed.letters, typed.length * cython.sizeof(Symbol)
                )
            )
            if is_same:
                found.count, found.limit = memo.count, memo.last_limit
                memcpy(found.best, memo.best, memo.count * cython.sizeof(Candidate))
            PyThread_release_lock(self.lock)
            if is_same:
                return
        self.search(typed, word, 0, NEAR_SOUND, found)
        if PyThread_acquire_lock(self.lock, 0):
            memo.typed, memo.word, memo.room, memo.count = typed[0], word, found.room, found.count
            self.is_filled[key] = True
            memo.limit, memo.beam, memo.last_limit = limit, found.beam, found.limit
            memcpy(memo.best, found.best, found.count * cython.sizeof(Candidate))
            PyThread_release_lock(self.lock)

    def search(
        self,
        typed: cython.pointer[cython.const[Typed]],
        word: cython.int,
        guess: cython.double,
        last_ring: cython.int,
        found: cython.pointer[Shortlist],
    ) -> cython.void:
        query = cython.declare(Query)
        query.typed, query.waiting, query.guess = typed, 0, guess
        query.outline = outline(typed.letters, typed.length)
        memset(query.visited, 0, cython.sizeof(query.visited))
        mark(cython.address(query.pattern), typed.letters, typed.length)
        self.channel.observe(typed, cython.address(query.seen))
        if self.rule == LEARNED and word >= self.lexicon.known:
            self.recall(cython.address(query), word, found)
        rings = cython.declare(Probes[4])
        self.probe(typed, ONE_EDIT, rings)
        ring: cython.int
        for ring in range(ONE_EDIT, last_ring + 1):
            if ring < last_ring:  # its memory comes while this ring is searched
                self.probe(typed, ring + 1, rings + (ring + 1))
            self.scan(cython.address(query), self.index, ring, rings + ring, found)
            if self.personal.lexicon.known > 1:
                self.scan(cython.address(query), self.personal, ring, rings + ring, found)
        if self.rule == LEARNED:
            self.split(typed, self.weights.joined, found)
            if self.unlisted and not found.count:
                # The empty word stands for those of the dictionary, so that the caller is asked.
                offer(found, Candidate(BOUNDARY, 0, found.limit, found.limit))

    def anticipate(self, typed: cython.pointer[cython.const[Typed]]) -> cython.void:
        """Ask for the memory that a word's search starts with, while another is being searched."""
        probes = cython.declare(Probes)
        self.lexicon.anticipate(typed.letters, typed.length)
        self.probe(typed, ONE_EDIT, cython.address(probes))

    def probe(
        self,
        typed: cython.pointer[cython.const[Typed]],
        ring: cython.int,
        probes: cython.pointer[Probes],
    ) -> cython.void:
        """Find the keys of a ring, and ask for their buckets."""
        probes.count = self.keys.probes(typed.letters, typed.length, ring, probes.keys)
        i: cython.int
        for i in range(probes.count):
            prefetch(self.index.starts + bucket_of(probes.keys[i], self.index.bucket_count))
