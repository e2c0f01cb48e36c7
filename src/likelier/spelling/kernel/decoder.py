"""Finds the doubtful words of running text, and gives each one's readings with their scores."""

import cython
from cython.cimports.libc.math import exp, log
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.stdlib import calloc, free, malloc
from cython.cimports.libc.string import memset
from cython.cimports.likelier.spelling.kernel.census import (
    add,
    is_plain_typo,
    mark_quotes,
    take_census,
)
from cython.cimports.likelier.spelling.kernel.common import (
    APOSTROPHE,
    BOUNDARY,
    CAPITAL,
    CURLY_APOSTROPHE,
    CURLY_QUOTE,
    IMPOSSIBLE,
    INFLECTED,
    KNOWN,
    LINE_FEED,
    LISTED,
    LISTED_TYPO,
    LOWER,
    MIX_UP,
    NAME,
    NOVEL,
    PLAIN_TYPO,
    QUOTE,
    SLASH,
    TENTHS,
    TERM,
    UNKNOWN,
    Bytes,
    Range,
    Tallies,
    Text,
    address,
    character,
    clamped,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.decoder import Challenge, Workspace
from cython.cimports.likelier.spelling.kernel.finder import LEARNED
from cython.cimports.likelier.spelling.kernel.ngrams import CHAINED, History
from cython.cimports.likelier.spelling.kernel.paths import ROOM, Token, marginalise
from cython.cimports.likelier.spelling.kernel.places import (
    APOSTROPHE_ERROR,
    MIX_UP_ERROR,
    Place,
    Reading,
    as_census,
    new_reading,
)
from cython.cimports.likelier.spelling.kernel.reader import Reader
from cython.cimports.likelier.spelling.kernel.repeats import (
    Doubt,
    Doubts,
    Repeats,
    TextLine,
    line_at,
    reserve,
)
from cython.cimports.likelier.spelling.kernel.scorer import Scorer
from cython.cimports.likelier.spelling.kernel.search import Search
from cython.cimports.likelier.spelling.kernel.shortlist import Candidate, Shortlist
from cython.cimports.likelier.spelling.kernel.spacing import Respacing, respace, respacings
from cython.cimports.likelier.spelling.kernel.tokens import Scanner

HOMOPHONE = cython.declare(cython.int, 20)  # as likelier.spelling.training.rivals marks one
TINY = cython.declare(cython.double, 1e-300)  # a probability that still has a logarithm
NEARBY = cython.declare(cython.int, 60)  # characters on each side that a place carries
EVERYDAY = cython.declare(cython.double, 9)  # the prior of one word in 8,000, such as "hi"
SET_PHRASE = cython.declare(cython.double, 20)  # the odds that two foreign words in a row are one
LOAN = cython.declare(cython.double, 10.5)  # a prior; "door" is no loan, common as it is in Dutch
AT_HOME = cython.declare(cython.double, 3)  # nats by which a loanword is commoner in its language
REFUSED = cython.declare(cython.double, 60)  # a cost that no context makes up for
SHORT = cython.declare(cython.int, 5)  # letters


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_curly(text: cython.pointer[cython.const[Text]], at: Range) -> cython.bint:
    """Whether a stretch of text has more typographic apostrophes and quotes than plain ones."""
    balance: cython.int = 0
    i: uint32_t
    for i in range(at.start, at.end):
        c: uint32_t = character(text, i)
        balance += (
            2 * ((c == CURLY_APOSTROPHE) - (c == APOSTROPHE)) + (c == CURLY_QUOTE) - (c == QUOTE)
        )
    return balance > 0


@cython.cfunc
def network_lift(token: cython.pointer[cython.const[Token]], c: cython.int, ngram: float) -> float:
    """The network knows no pair of words. One takes the trigrams' lift, within its rivals'."""
    if not token.readings[c].second:
        return token.lifts[c]
    best: cython.double = token.lifts[0]
    for c in range(1, token.count):
        best = max(best, token.lifts[c])
    return max(min(ngram, best), token.lifts[0])


class Decoder:
    def __init__(
        self, search: Search, arrays: dict, refused: int = 0, scorer: Scorer | None = None
    ) -> None:
        """`refused` is the trait of a dialect whose spellings are errors.

        A `scorer` finds the rivals of known words in place of the trigrams.
        """
        self.search, self.arrays, self.refused, self.scorer = search, dict(arrays), refused, scorer
        self.reader = Reader(search, None if scorer is None else scorer.network.symbols)
        self.finder, self.lexicon, self.weights = search.finder, search.lexicon, search.weights
        self.ngrams, self.repeats = self.finder.ngrams, Repeats()
        self.foreign = cython.cast(Bytes, address(arrays["foreign"]))
        self.twins = cython.cast(cython.p_uint, address(arrays["twins"]))

    def propose(self, token: cython.pointer[Token]) -> cython.void:
        """Give a token the readings that a search finds."""
        typed = cython.address(token.typed)
        typo: cython.double = self.weights.typo if self.search.rule == LEARNED else 0
        own: cython.double = self.search.own_cost(typed, token.entry)
        limit: cython.double = min(own - typo + self.weights.reach, IMPOSSIBLE)
        others = cython.address(token.readings[1])
        found: Shortlist = Shortlist(others, 0, ROOM - 1, limit, self.weights.beam)
        self.finder.gather(typed, token.entry, 0, cython.address(found))
        token.readings[0].cost = min(own, typo + self.search.withhold(cython.address(found)))
        token.count = 1 + found.count
        if self.search.rule == LEARNED and found.count:
            # Lists of typos hold wilder ones than running text does. And one name is no typo for
            # another: they come in many spellings.
            doubt: cython.double = self.weights.far_fetched * others.channel
            if token.entry == UNKNOWN or self.lexicon.priors[token.entry] < LISTED_TYPO:
                if typed.case != LOWER and others.word < self.lexicon.known:
                    doubt += self.weights.renamed * self.lexicon.capitals[others.word] / 255
                # Nearly any short string is someone's abbreviation, and is near some word.
                doubt += self.weights.brevity * max(SHORT - typed.length, 0)
            c: cython.int
            for c in range(1, token.count):
                token.readings[c].channel += typo + doubt
                token.readings[c].cost += typo + doubt

    def twin(self, word: cython.int) -> cython.int:
        """A known word's spelling in the other dialect, or 0 if there is none to write."""
        twin: cython.int = min(self.twins[word], self.lexicon.known - 1)
        return 0 if self.search.taboo[twin] else twin

    def respell(self, token: cython.pointer[Token]) -> cython.bint:
        """Give a spelling of the refused dialect its twin, unless it is part of a name."""
        typed = cython.address(token.typed)
        if token.word <= 0 or not self.lexicon.traits[token.word] & self.refused:
            return False
        twin: cython.int = self.twin(token.word)
        if (
            not twin
            or typed.case == CAPITAL
            or self.search.is_personal(typed.letters, typed.length)
        ):
            return False
        token.readings[0].cost = REFUSED
        token.readings[1], token.count = Candidate(twin, 0, 0, self.search.own_cost(typed, twin)), 2
        return True

    def challenge(
        self, work: cython.pointer[Workspace], i: cython.int, count: cython.int
    ) -> cython.void:
        """List the rivals of a known word that fits its place badly."""
        token = work.tokens + i
        typed = cython.address(token.typed)
        w = cython.address(self.weights)
        after: cython.int = work.tokens[i + 1].word if i + 1 < count else UNKNOWN
        if token.fit > w.good_fit or typed.case == CAPITAL:
            return
        row: Range = clamped(self.finder.rival_starts, token.word, self.finder.rival_count)
        if row.start == row.end or self.search.is_personal(typed.letters, typed.length):
            return
        token.readings[0].cost = self.search.own_cost(typed, token.word)
        limit: cython.double = token.readings[0].cost - w.context * log(token.fit)
        # A capital marks a name, and two letters that are no common word are an abbreviation.
        abbreviated: cython.bint = typed.length < 3 and self.lexicon.priors[token.word] > EVERYDAY
        at: uint32_t
        for at in range(row.start, min(row.end, row.start + ROOM - 1)):
            rival: cython.int = min(self.finder.rivals[at] >> 8, self.lexicon.known - 1)
            slip: cython.int = self.finder.rivals[at] & 0xFF
            if self.search.taboo[rival] or (
                slip >= HOMOPHONE and (typed.case != LOWER or abbreviated)
            ):
                continue
            channel: cython.double = w.real_slip + w.real_scale * slip / TENTHS
            least: cython.double = w.least_slip  # however common the rival, most uses are meant
            if slip == HOMOPHONE:
                channel, least = w.real_homophone, w.least_homophone
            elif slip < HOMOPHONE:
                channel = w.real_mix_up if slip else w.real_apostrophe
                least = w.least_mix_up if slip else -IMPOSSIBLE
            prior: cython.double = self.search.own_cost(typed, rival)
            cost: cython.double = max(channel + prior, token.readings[0].cost + least)
            if cost - w.best_fit > limit:
                continue
            own = work.lookups + 2 * work.challenged
            own.history, own.word = token.history, rival
            own[1].history, own[1].word = History(rival, CHAINED), after
            work.challenges[work.challenged] = Challenge(i, prior, cost, limit)
            work.challenged += 1

    def admit_rivals(self, work: cython.pointer[Workspace]) -> cython.void:
        """Make readings of the listed rivals that fit well enough."""
        w = cython.address(self.weights)
        self.ngrams.look_up(work.lookups, 2 * work.challenged)
        i: cython.int
        for i in range(work.challenged):
            rival, own = work.challenges + i, work.lookups + 2 * i
            token, cost = work.tokens + rival.token, rival.cost
            lift: cython.double = self.ngrams.lift_of(own)
            if token.history.word == BOUNDARY:
                # Which words open sentences is a matter of genre: speech has few with "Its".
                cost += w.context * max(log(lift / token.lift), 0)
            lift *= self.ngrams.lift_of(own + 1)
            if cost - w.context * log(lift) < rival.limit + w.real_reach:
                token.readings[token.count] = Candidate(own.word, 0, cost - rival.prior, cost)
                token.count += 1

    def is_mix_up(self, word: cython.int, rival: cython.int) -> cython.bint:
        row: Range = clamped(self.finder.rival_starts, max(word, 0), self.finder.rival_count)
        at: uint32_t
        for at in range(row.start, row.end):
            if self.finder.rivals[at] >> 8 == rival:
                return self.finder.rivals[at] & 0xFF < HOMOPHONE
        return False

    def pair_up(self, token: cython.pointer[Token], other: cython.int) -> cython.void:
        """Across a slash, keep the readings that go with the other word. The rest make a path."""
        kept: cython.int = 1
        c: cython.int
        for c in range(1, token.count if 0 < other < self.lexicon.known else 0):
            if self.ngrams.are_alike(token.readings[c].word, other):
                token.readings[kept] = token.readings[c]
                kept += 1
        token.count = kept

    def foreign_ratio(self, token: cython.pointer[cython.const[Token]]) -> cython.double:
        """P(token | another language) / P(token | the model's)."""
        w = cython.address(self.weights)
        if token.typed.length < 2 or token.typed.case == CAPITAL:
            return 1
        here: cython.double = IMPOSSIBLE
        elsewhere: cython.double = IMPOSSIBLE
        if token.entry != UNKNOWN:
            here = self.lexicon.priors[token.entry]
            if self.foreign[token.entry] < 255:
                elsewhere = cython.cast(cython.double, self.foreign[token.entry]) / TENTHS
        if token.word == NOVEL and elsewhere == IMPOSSIBLE:
            if LISTED_TYPO < here < IMPOSSIBLE:
                return exp(-w.foreign_novel)
            if self.lexicon.traits_of(token.entry) & (TERM | NAME):
                return 1
            # An unknown word tells little if it has an obvious correction, or may be a name.
            evidence: cython.double = w.foreign_novel / (1 + (token.typed.case != LOWER))
            return exp(evidence + w.foreign_slip * max(-10, log(token.posteriors[0] + 1e-9)))
        if token.word == NOVEL and token.count > 1:
            # Here it would be a typo: "teh" is tea in Indonesian.
            here = min(here, token.readings[1].cost / w.prior)
        elif token.word != NOVEL:
            here -= log(max(token.lift, 1))  # a familiar phrase is no coincidence
        return exp(max(-w.foreign_most, min(here - min(elsewhere, w.foreign_rare), w.foreign_most)))

    def is_borrowed(self, token: cython.pointer[cython.const[Token]]) -> cython.bint:
        """Whether a word has another language's letters, or is far commoner in one."""
        listed: cython.bint = token.entry != UNKNOWN and self.foreign[token.entry] < 255
        if token.word == NOVEL:
            return token.typed.foreign or listed
        if not listed or token.typed.case != LOWER:
            return False
        here: cython.double = self.lexicon.priors[token.entry]
        return here > max(LOAN, AT_HOME + self.foreign[token.entry] / TENTHS)

    def find_other_languages(
        self, work: cython.pointer[Workspace], count: cython.int
    ) -> cython.double:
        """Give each token the odds that it is in another language, and count such tokens.

        This is forward-backward again, over two states: the model's language and any other.
        Any unknown word looks foreign, so a token's own look counts only if it is a listed typo.
        """
        switch: cython.double = exp(-self.weights.foreign_switch)
        odds: cython.double = exp(-self.weights.foreign_start)
        i: cython.int
        for i in range(count):
            work.ratios[i] = self.foreign_ratio(work.tokens + i)
            work.odds[i] = (odds + switch) / (1 + odds * switch)
            odds = work.odds[i] * work.ratios[i]
        odds = 1
        foreign: cython.double = 0
        for i in range(count - 1, -1, -1):
            work.tokens[i].foreign = work.odds[i] * odds
            if self.lexicon.traits_of(work.tokens[i].entry) & LISTED:
                work.tokens[i].foreign *= exp(-self.weights.foreign_novel)
            odds *= work.ratios[i]
            if work.tokens[i].typed.length:
                foreign += 1 - 1 / (1 + work.odds[i] * odds)
            odds = (odds + switch) / (1 + odds * switch)
        for i in range(1, count):
            first, second = work.tokens + (i - 1), work.tokens + i
            both: cython.int = self.lexicon.traits_of(first.entry) & self.lexicon.traits_of(
                second.entry
            )
            is_short: cython.bint = min(first.typed.length, second.typed.length) < SHORT - 1
            if is_short and (first.word != NOVEL or second.word != NOVEL):
                continue  # "teh café"
            if self.is_borrowed(first) and self.is_borrowed(second) and not both & (LISTED | KNOWN):
                first.foreign += SET_PHRASE
                second.foreign += SET_PHRASE
        return foreign

    def set_lifts(self, work: cython.pointer[Workspace], count: cython.int) -> cython.void:
        """Give each token its history and its lift, as typed."""
        history: History = History(UNKNOWN, -1)
        i: cython.int
        for i in range(count):
            work.lookups[i].history, work.lookups[i].word = history, work.tokens[i].word
            history = History(self.ngrams.seen_as(work.tokens[i].word), CHAINED)
        self.ngrams.look_up(work.lookups, count)
        for i in range(count):
            work.tokens[i].history, work.tokens[i].foreign = work.lookups[i].history, 0
            work.tokens[i].lift = self.ngrams.lift_of(work.lookups + i)

    def decode_window(
        self,
        work: cython.pointer[Workspace],
        text: cython.pointer[cython.const[Text]],
        count: cython.int,
    ) -> Tallies:
        """Set the tokens' posteriors, weigh the spaces between them, and take their census."""
        learned: cython.bint = self.search.rule == LEARNED
        self.set_lifts(work, count)
        work.challenged = 0
        i: cython.int
        for i in range(1, count):
            token = work.tokens + i
            if not token.open:
                continue
            token.fit = token.lift * (work.tokens[i + 1].lift if i + 1 < count else 1)
            if self.respell(token):
                continue
            if learned and token.word != NOVEL:
                if self.scorer is None:
                    self.challenge(work, i, count)
            elif self.search.doubts(cython.address(token.typed), token.entry):
                self.propose(token)
                if token.bound == SLASH:
                    self.pair_up(token, work.tokens[i - 1].word)
                elif i + 1 < count and work.tokens[i + 1].bound == SLASH:
                    self.pair_up(token, work.tokens[i + 1].word)
        self.admit_rivals(work)
        context: cython.double = self.weights.context if learned else 0
        marginalise(self.ngrams, context, work.tokens, count, work.steps)
        doubt: cython.bint = False
        for i in range(count):
            work.pairs[i].odds = 0
        # Before the network, which a wrong space misleads about the words on both sides of it.
        for i in range(1, count - 1 if learned else 0):
            doubt |= respace(self.search, text, work.tokens, i, count, work.pairs + i)
        if self.scorer is not None:
            self.scorer.score(work.tokens, count, cython.address(work.line))
        for i in range(count):
            doubt |= work.tokens[i].posteriors[0] < 0.99
        seen: Tallies = take_census(self.lexicon, work.tokens, count)
        if doubt and learned:
            seen.foreign = self.find_other_languages(work, count)
        return seen

    def decode_text(
        self,
        work: cython.pointer[Workspace],
        text: cython.pointer[cython.const[Text]],
        number: cython.Py_ssize_t,
    ) -> cython.bint:
        """Add a text's doubts to the workspace. False if memory ran out."""
        start: cython.Py_ssize_t = 0
        doubts, seen = cython.address(work.doubts), cython.address(work.in_line)
        while start < text.length:
            line: TextLine = line_at(text, number, start)
            if line.key:
                if not self.repeats.recall(cython.address(line), seen, doubts):
                    old: cython.Py_ssize_t = doubts.count
                    end: cython.Py_ssize_t = line.end - (character(text, line.end - 1) == LINE_FEED)
                    if not self.decode_line(work, Scanner(text, start, start, start), end, number):
                        return False
                    new = doubts.each + old if doubts.count else doubts.each
                    self.repeats.remember(cython.address(line), seen, new, doubts.count - old)
                add(work.total, seen)
            start = line.end
        return True

    def decode_line(
        self,
        work: cython.pointer[Workspace],
        scanner: Scanner,
        end: cython.Py_ssize_t,
        number: cython.Py_ssize_t,
    ) -> cython.bint:
        """The same for the line from the scanner to `end`. Its census is left in `in_line`."""
        text = scanner.text
        memset(cython.address(work.in_line), 0, cython.sizeof(Tallies))
        i: cython.int
        taken: cython.bint = False
        while scanner.at < end:
            start: cython.Py_ssize_t = scanner.at
            line = cython.address(work.line)
            count: cython.int = self.reader.read(cython.address(scanner), work.tokens, line)
            work.quoted = mark_quotes(text, work.tokens, count, start, work.quoted)
            seen: Tallies = self.decode_window(work, text, count)
            add(cython.address(work.in_line), cython.address(seen))
            for i in range(count):
                token = work.tokens + i
                pair: Respacing = work.pairs[i]
                after: cython.double = work.pairs[i + 1].odds if i + 1 < count else 0
                if taken:
                    taken = False
                    continue
                # A pair whose space is probably wrong is one place, and its words are none.
                taken = pair.odds > 1 and pair.odds >= after
                doubted: cython.bint = 1 - token.posteriors[0] >= self.weights.threshold
                if not (taken or token.challenged or (token.count > 1 and doubted)):
                    continue
                if not reserve(cython.address(work.doubts), 1):
                    return False
                curly: cython.bint = is_curly(text, Range(token.start, token.end))
                if not (curly or token.typed.apostrophes):
                    curly = is_curly(text, Range(start, scanner.at))
                respaced: cython.double = pair.odds + (work.pairs[i - 1].odds if i else 0)
                pair.end = pair.end if taken else 0
                work.doubts.each[work.doubts.count] = Doubt(
                    number, start, scanner.at, curly, respaced, pair, seen, token[0]
                )
                work.doubts.count += 1
        return True

    def corrections(self, doubt: cython.pointer[cython.const[Doubt]], text: str) -> list:
        """A token's readings."""
        token = cython.address(doubt.token)
        readings = []
        # What the paths gave a reading, beyond its own cost, is its context.
        anchor: cython.double = log(max(token.posteriors[0], TINY)) + token.readings[0].cost
        anchor -= self.weights.context * log(max(token.fit, TINY))
        proper: cython.bint = doubt.passage.capitals > 0 and not doubt.passage.lapses
        word, entry = text[token.start : token.end], token.entry
        c: cython.int
        for c in range(token.count):
            found: Candidate = token.readings[c]
            if c:
                word = self.search.text(
                    cython.address(found), token.typed.case, doubt.curly, proper
                )
                entry = found.word
            context = log(max(token.posteriors[c], TINY)) + found.cost - anchor
            traits: cython.int = self.lexicon.traits_of(entry)
            prior = found.channel - found.cost
            reading: Reading = new_reading(word, prior, -found.channel, context, traits)
            reading.capitals = self.lexicon.capitals[entry] / 255.0 if traits else 0.0
            readings.append(reading)
            if token.challenged:
                reading.context, reading.other_context = token.lifts[c], token.ngram_lifts[c]
                reading.error = token.errors[c]
                reading.traits |= MIX_UP * (reading.error in (MIX_UP_ERROR, APOSTROPHE_ERROR))
            else:
                if token.asked:
                    reading.other_context = network_lift(token, c, context / self.weights.context)
                reading.traits |= MIX_UP * self.is_mix_up(token.word, found.word)
            if c and traits & KNOWN and self.twin(entry):
                found.word = self.twin(entry)
                reading.twin = self.search.text(
                    cython.address(found), token.typed.case, doubt.curly, proper
                )
        typed: Reading = readings[0]
        typed.traits |= PLAIN_TYPO * is_plain_typo(self.lexicon, token)
        if token.asked and not token.challenged:
            for stem in self.lexicon.alphabet.language.stems(typed.word.lower()):
                traits = self.lexicon.traits_of(self.lexicon.number(stem))
                if traits & (KNOWN | TERM) and not traits & (LISTED | self.refused):
                    typed.traits |= INFLECTED
        return readings

    def place(self, doubt: cython.pointer[cython.const[Doubt]], text: str) -> Place:
        token = cython.address(doubt.token)
        start, end = token.start, doubt.pair.end or token.end
        place: Place = Place.__new__(Place)
        if doubt.pair.end:
            pair = cython.address(doubt.pair)
            place.readings = respacings(self.lexicon, pair, text, start, token.end)
        else:
            place.readings, place.respaced = self.corrections(doubt, text), doubt.respaced
        place.start, place.end, place.seen, place.language = start, end, doubt.passage, ""
        place.before = text[max(start - NEARBY, doubt.start) : start].replace("\xa0", " ")
        place.after = text[end : min(end + NEARBY, doubt.end)].replace("\xa0", " ")
        place.foreign, place.contest, place.is_quoted = token.foreign, token.contest, token.quoted
        return place

    def decode(self, texts: tuple, censuses: list | None = None) -> tuple:
        """The doubtful places of each text that has any, by its index, and the census of all.

        Each text's own census is added to `censuses`.
        """
        count: cython.Py_ssize_t = len(texts)
        is_apart: cython.bint = censuses is not None
        views = cython.cast(cython.pointer[Text], malloc((count + 1) * cython.sizeof(Text)))
        totals = cython.cast(
            cython.pointer[Tallies], calloc(1 + count * is_apart, cython.sizeof(Tallies))
        )
        work = cython.cast(cython.pointer[Workspace], malloc(cython.sizeof(Workspace)))
        i: cython.Py_ssize_t
        fits: cython.bint = views != cython.NULL and totals != cython.NULL and work != cython.NULL
        if work:
            work.doubts, work.quoted = Doubts(cython.NULL, 0, 0), False
        try:
            for i in range(count if fits else 0):
                views[i] = text_of(texts[i])
            with cython.nogil:
                for i in range(count if fits else 0):
                    work.total = totals + (i + 1) * is_apart
                    fits = fits and self.decode_text(work, views + i, i)
            if not fits:
                raise MemoryError
            lattices = {}
            for i in range(work.doubts.count):
                doubt = work.doubts.each + i
                lattices.setdefault(doubt.text, []).append(self.place(doubt, texts[doubt.text]))
            for i in range(1, 1 + count * is_apart):
                censuses.append(as_census(totals + i))
                add(totals, totals + i)
            return lattices, as_census(totals)
        finally:
            if work:
                free(work.doubts.each)
            free(work)
            free(totals)
            free(views)
