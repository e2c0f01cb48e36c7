"""The n-gram engine, overruled by the model's Hunspell dictionary.

What the dictionary accepts is never changed, but for a common word that has lost its accent.
What it refuses gets the readings of proposals.py.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from operator import mul
from typing import Any, NamedTuple

from likelier.spelling.dictionary import Dictionary
from likelier.spelling.engines.hunspell.formation import TERM
from likelier.spelling.engines.hunspell.proposals import UNLISTED, Proposal, Proposer, is_stripped
from likelier.spelling.engines.ngram import Candidate, NgramEngine
from likelier.spelling.language import unmarked
from likelier.spelling.lattice import Census, Decoded, Place, Reading, Trait
from likelier.spelling.model.weights import MeantWeights, TypedWeights
from likelier.spelling.results import Hypothesis

CACHED_VERDICTS, CACHED_PROPOSALS = 1 << 15, 1 << 11  # in words
READINGS = 7  # kept for a place, besides the word as typed
PRUNING_MARGIN = 6.0  # nats behind the word as typed; no rescoring makes up for more
PLAIN_TYPO_MARGIN = 4.0  # nats ahead of it, at which a typo counts in the census
ELISION_COST = 4.0  # the cost of a word that cannot follow the elision before it
LONE_WORD_COST = 5.0  # the cost of a word that is asked about on its own being right
REFUSED_WHOLE_COST = 6.0  # that of a hyphenated word being right, if only an accent makes it so
NATIVE_SHARE = 0.7  # of the words beside it; with fewer, they are in another language
NEARBY = 60  # characters on each side that a place carries
SHORTEST_PART = 4  # letters, of each half of a compound that is written apart
_NEXT_WORD = re.compile(rf" ([^\W\d_]{{{SHORTEST_PART},}})")
OPTIONAL_ACCENTS = {"fr": str.maketrans("îû", "iu")}  # since 1990, though a dictionary may insist
_WORD = re.compile(r"[^\W\d_]+")
_HYPHENATED = re.compile(  # between spaces or punctuation, and so in no path
    r"""(?<![^\s("“«])[^\W\d_]++(?:-[^\W\d_]++){1,2}+(?=[.,;:!?…)"”»]*+(?!\S))"""
)
_NAME_BEFORE = re.compile(r"[^\s.!?:]\s+([^\W\d_])[^\W\d_]*\.?[ -]$")


class Case(NamedTuple):
    """How a word was typed. In lower case, none of these holds."""

    opening: bool = False  # with a capital that the start of a sentence explains
    capital: bool = False  # with one that it does not
    beside_name: bool = False  # and so is a word next to it


class HunspellEngine:
    """Under a classic rule, a word that the dictionary refuses keeps the n-grams' readings."""

    is_parallel = False

    def __init__(self, ngrams: NgramEngine, dictionary: Dictionary) -> None:
        model = ngrams.model
        self.ngrams, self.search, self.language = ngrams, ngrams.search, model.language
        self.weights, self.is_learned = model.weights, ngrams.is_learned
        self.dictionary = dictionary
        self.proposer = Proposer(model, dictionary, self.search, ngrams.words)
        self.letters = frozenset(model.alphabet.letters[: model.alphabet.native])
        self._marked: dict[str, list[str]] = {}
        for letter in sorted(self.letters.difference(self.language.borrowed)):
            if (plain := unmarked(letter)) != letter:
                self._marked.setdefault(plain, []).append(letter)
        self._accented = lru_cache(CACHED_VERDICTS)(self._accepted_with_accent)
        self.accepts = lru_cache(CACHED_VERDICTS)(dictionary.accepts)
        self._knows = lru_cache(CACHED_VERDICTS)(self._is_known)
        self.as_typed = lru_cache(CACHED_VERDICTS)(self.proposer.as_typed)
        self.proposals = lru_cache(CACHED_PROPOSALS)(self.proposer.proposals)

    def knows(self, word: str) -> bool:
        """Whether a word is the model's or the dictionary's. A missing capital is no typo."""
        return self._knows(word)

    def _is_known(self, word: str) -> bool:
        return self.search.knows(self.language.elided(word)[1]) or self._is_accepted(word)

    def best(self, words: tuple[str, ...]) -> list[str]:
        return [self.candidates(word, 1, 0)[0][0] for word in words]

    def explain(self, word: str) -> list[Hypothesis]:
        return self.ngrams.hypotheses(word, self.candidates, self.knows)

    def progress(self, texts: Sequence[Any]) -> AbstractContextManager[object]:
        return nullcontext()

    def candidates(self, word: str, limit: int, beam: float) -> list[Candidate]:
        """Up to `limit` of (text, channel cost, whole cost), within `beam` of the best."""
        head, stem = self.language.elided(word)
        if self.knows(word) or not self.is_learned or not self._is_correctable(stem):
            rows = self.search.candidates(stem, limit + 1, beam)
            rows = [(head + text, slip, cost) for text, slip, cost in rows if text or not stem]
            if self.is_learned or self._is_accepted(word):
                rows = _typed_first(word, rows, self.weights.lone.mistaken)
            return rows[:limit]
        readings = self.readings(stem, Case(opening=not stem.islower()), head, capitals=True)
        readings[0].prior -= LONE_WORD_COST
        readings.sort(key=Reading.score, reverse=True)
        return [
            (head + reading.word, -reading.likelihood, -reading.score())
            for reading in readings[:limit]
            if readings[0].score() - reading.score() <= beam
        ]

    def decode(self, texts: tuple[str, ...]) -> Decoded:
        found, census = self.ngrams.decode(texts)
        kept: dict[int, list[Place]] = {}
        for number, places in found.items():
            # The kernel took each word that it does not know for a typo or a novelty.
            typos: Counter[Census] = Counter()
            novelties: Counter[Census] = Counter()
            for place in places:
                word = place.readings[0].word
                if place.is_pair:
                    if self._allows_respacing(place):
                        kept.setdefault(number, []).append(place)
                    continue
                passage, before = place.passage, _counted(place)
                is_word = self.is_accepted_in(place.before, word, place.after)
                if is_word and self.is_learned and self.proposer.lacks_accent(word):
                    self._propose(place)
                    _keep_accented(place)
                elif is_word or self._starts_compound(place) or _is_cut_short(place):
                    del place.readings[1:]
                elif self.is_learned:
                    self._propose(place)
                after = (0, 0) if is_word else _counted(place)
                typos[passage] += after[0] - before[0]
                novelties[passage] += after[1] - before[1]
                if len(place.readings) > 1:
                    kept.setdefault(number, []).append(place)
            for place in kept.get(number, ()):
                shift = Census(typos=typos[place.passage], unknown=novelties[place.passage])
                place.passage = place.passage.plus(shift)
            census = census.plus(Census(typos=typos.total(), unknown=novelties.total()))
        for number, text in enumerate(texts) if self.is_learned else ():
            if places := [*self._hyphenated(text, kept.get(number, []))]:
                kept[number] = sorted(places + kept.get(number, []), key=lambda place: place.start)
        return kept, census

    def features(self, word: str, case: Case) -> tuple[TypedWeights, list[Proposal]]:
        """The features of a refused word as it stands, and its proposals, in the typed case."""
        typed = self.language.folded(word)
        proposals = [
            p._replace(meant=_in_case(p, case))
            for p in self.proposals(typed)
            if "'" in p.word or "'" not in typed  # it may join a name to its ending
        ]
        own, may_be_name = self.as_typed(typed), case.opening or case.capital
        if not may_be_name and any(is_stripped(typed, own, p) for p in proposals):
            # However many type it, and whatever it could be formed from, it is no word.
            own = own._replace(seen=0, frequency=0, formed=0, borrowed=0, borrowed_lead=0)
            if own.english_frequency <= UNLISTED - TERM:  # English drops the accents of names
                own = own._replace(english=0, english_frequency=0)
        own = own._replace(
            opening=case.opening,
            capital=case.capital,
            beside_name=case.beside_name,
            name_letters=may_be_name * own.letters,
            name_length=may_be_name * own.length,
            name_foreign=may_be_name * own.foreign,
        )
        return own, proposals

    def readings(self, word: str, case: Case, head: str, *, capitals: bool) -> list[Reading]:
        """The word as typed, and the others. With `capitals`, one that needs a capital gets it."""
        as_typed, proposals = self.features(word, case)
        readings = [Reading(word, _dot(self.weights.typed, as_typed), 0, 0)]
        for proposal in proposals:
            reading = Reading(
                self._written(proposal, word, capitals),
                _dot(self.weights.meant, proposal.meant),
                _dot(self.weights.slip, proposal.slip),
                0,
                proposal.traits,
                float(bool(proposal.traits & Trait.NAME)),
            )
            if head and not self.accepts(head + reading.word):
                reading.likelihood -= ELISION_COST
            if self.proposer.is_taboo(proposal):  # a misspelled profanity becomes no other word
                readings[0].prior = max(readings[0].prior, reading.score() + LONE_WORD_COST)
            elif self._is_needless(word, proposal):
                readings[0].prior = max(readings[0].prior, reading.score())
            else:
                readings.append(reading)
        return readings

    def case_at(self, place: Place) -> Case:
        """How the word of a place was typed."""
        word, before = place.readings[0].word, place.before.rstrip(" \t\xa0")
        if word.islower():
            return Case()
        opening = word.isupper() or not (before[-1:].isalnum() or before.endswith((",", ";", "-")))
        opening &= not self._elision_before(place)
        earlier = _NAME_BEFORE.search(place.before)
        beside = place.after[1:2].isupper() or bool(earlier and earlier[1].isupper())
        return Case(opening, not opening, beside and not word.isupper())

    def _propose(self, place: Place) -> None:
        old, passage = place.readings[0], place.passage
        capitals = passage.capitals > 0 and not passage.lapses
        case = self.case_at(place)
        typed, *others = self.readings(
            old.word, case, self._elision_before(place), capitals=capitals
        )
        contexts = {r.word.lower(): r.context for r in place.readings if r.word}
        for reading in (typed, *others):
            reading.context = contexts.get(reading.word.lower(), min(contexts.values()))
            if "’" in place.before + old.word + place.after:
                reading.word = reading.word.replace("'", "’")
        others = [r for r in others if r.score() > typed.score() - PRUNING_MARGIN]
        others.sort(key=Reading.score, reverse=True)
        is_plain = bool(others) and others[0].score() > typed.score() + PLAIN_TYPO_MARGIN
        typed.word, typed.traits = old.word, old.traits & Trait.SEEN | Trait.PLAIN_TYPO * is_plain
        place.readings = [typed, *others[:READINGS]]

    def _hyphenated(self, text: str, places: list[Place]) -> Iterator[Place]:
        """The kernel reads each part alone, but the whole may need an accent: `compra-la`."""
        doubted = {place.start for place in places}
        for match in _HYPHENATED.finditer(text) if "-" in text else ():
            start, end = match.span()
            if doubted.isdisjoint(range(start, end)) and (words := self._accented(match[0])):
                before = text[max(start - NEARBY, 0) : start].rpartition("\n")[2]
                after = text[end : end + NEARBY].partition("\n")[0]
                beside = _WORD.findall(f"{before} {after}")
                if sum(map(self.knows, beside)) < NATIVE_SHARE * len(beside):
                    continue
                readings = [Reading(word, -UNLISTED, 0, 0) for word in (match[0], *words)]
                readings[0].prior -= REFUSED_WHOLE_COST
                passage = Census(words=len(beside) + 1)
                yield Place(start, end, readings, before, after, passage)

    def _accepted_with_accent(self, whole: str) -> list[str]:
        """The accepted strings that have one more accent than a refused one of known parts."""
        parts = self.language.folded(whole).split("-")
        if self.accepts(whole) or self.ngrams.words >= {*parts} or not all(map(self.knows, parts)):
            return []
        strings = (
            whole[:at] + marked + whole[at + 1 :]
            for at, letter in enumerate(whole)
            for marked in self._marked.get(letter, ())
        )
        return [*filter(self.dictionary.accepts, strings)]

    def _is_needless(self, typed: str, proposal: Proposal) -> bool:
        """Whether it is an English term, of which there are many alike, or only a variant."""
        optional = OPTIONAL_ACCENTS.get(self.language.code, {})
        is_variant = proposal.word.translate(optional) == self.language.folded(typed)
        return is_variant or bool(proposal.meant.english and proposal.meant.refused)

    def _written(self, proposal: Proposal, typed: str, capitals: bool) -> str:
        word = proposal.word.replace("'", "’") if "’" in typed else proposal.word
        if typed.isupper():
            return self.language.upper(word)
        is_proper = capitals and proposal.capitals == 1
        return self.language.capitalised(word) if is_proper or not typed.islower() else word

    def _is_correctable(self, word: str) -> bool:
        """Whether a string is one word, in one case, in the language's letters."""
        is_cased = word.isupper() or word[1:] == word[1:].lower()
        return bool(word) and is_cased and self.letters.issuperset(self.language.folded(word))

    def _is_accepted(self, word: str) -> bool:
        return self.accepts(word) or (
            word.islower() and self.accepts(self.language.capitalised(word))
        )

    def _allows_respacing(self, place: Place) -> bool:
        """Whether either of two words is refused. The kernel respaces only into known words."""
        first, second = place.readings[0].word.split()
        return not (
            (self.knows(first) or self.is_accepted_in(place.before, first, ""))
            and (self.knows(second) or self.is_accepted_in("", second, place.after))
        )

    def is_accepted_in(self, before: str, word: str, after: str) -> bool:
        """Whether a word is accepted alone or with what is attached to it, or is part of one.

        A part cannot be corrected by itself, whatever Hunspell says of the whole.
        """
        dictionary = self.dictionary
        if self._is_accepted(word) or any(map(dictionary.continues, (before[::-1], after))):
            return True
        return any(self.accepts(a + word + b) for a, b in dictionary.extensions(before, after))

    def _starts_compound(self, place: Place) -> bool:
        """Whether a word is right if joined to the next, as `beveiligings risico` is in Dutch."""
        word, following = place.readings[0].word, _NEXT_WORD.match(place.after)
        if len(word) < SHORTEST_PART or not following:
            return False
        return self._is_accepted(word + self.language.folded(following[1]))

    def _elision_before(self, place: Place) -> str:
        if not place.before.endswith(("'", "’")):
            return ""
        return self.language.elided("".join(re.findall(r"\w+.$", place.before)) + " ")[0]


def _keep_accented(place: Place) -> None:
    """A word that the dictionary accepts may lack an accent, and nothing else."""
    typed, *others = place.readings
    place.readings[1:] = [r for r in others if unmarked(r.word).lower() == typed.word.lower()]
    typed.traits &= ~Trait.PLAIN_TYPO


def _is_cut_short(place: Place) -> bool:
    """Whether an ellipsis stands for the rest of a word, as in a long title."""
    typed, *others = (reading.word for reading in place.readings)
    return place.after.startswith(("...", "…")) and any(word.startswith(typed) for word in others)


def _counted(place: Place) -> tuple[int, int]:
    """Whether the census counts a place as a typo, and as an unknown word."""
    typed = place.readings[0]
    is_typo = bool(typed.traits & Trait.PLAIN_TYPO)
    return is_typo, not is_typo and not typed.traits & Trait.KNOWN and typed.word.islower()


def _in_case(proposal: Proposal, case: Case) -> MeantWeights:
    is_lower = not (case.opening or case.capital)
    return proposal.meant._replace(
        lowered=is_lower * proposal.capitals,
        raised=case.capital * (1 - proposal.capitals),
        renamed=not is_lower and bool(proposal.traits & Trait.NAME),
    )


def _typed_first(word: str, rows: list[Candidate], lead: float) -> list[Candidate]:
    """The rows, with the word itself in front."""
    if rows and rows[0][0] == word:
        return rows
    return [(word, 0, rows[0][2] - lead if rows else 0), *(row for row in rows if row[0] != word)]


def _dot(weights: Iterable[float], features: Iterable[float]) -> float:
    return float(sum(map(mul, weights, features)))
