"""Gives each passage to the engine of its language, which is opened when the first one comes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from math import exp
from threading import Lock
from typing import Any, NamedTuple, Self

from rapidfuzz.distance import OSA

from likelier.io.model_names import ModelName
from likelier.spelling.engines import Engine
from likelier.spelling.engines.multilingual.identifier import (
    HAN_CHARACTER,
    WORD,
    WORDS,
    Identifier,
    Passage,
    Profile,
    profiles,
)
from likelier.spelling.language import CHINESE, folded
from likelier.spelling.lattice import Census, Decoded, Place, Trait
from likelier.spelling.model import Model
from likelier.spelling.results import Hypothesis

# Costs by which models are compared, since each has its own scale: an unlisted word, and an edit.
UNLISTED, EDIT = 19.0, 6.0
MOST_COMPARED = 12  # words of a passage


class Member(NamedTuple):
    """One of the models, and the trait of the dialect that its name refuses."""

    model: Model | None
    refused: int
    engine: Engine


class MultilingualEngine:
    """`models` has a name or a model for each language, and `engine_for` gives one its engine."""

    def __init__(
        self,
        models: Mapping[str, ModelName | Model],
        open_model: Callable[[ModelName], tuple[Model | None, int]],
        engine_for: Callable[[str, Model | None, int], Engine],
    ) -> None:
        self._models, self._open_model, self._engine_for = models, open_model, engine_for
        self._members: dict[str, Member] = {}
        self._opening = Lock()
        self._expected: str | None = None
        # A language that the table lacks is known by its own model's words.
        others = (code for code in models if code not in profiles() and code != CHINESE.code)
        more = {code: _profile(model) for code in others if (model := self.member(code).model)}
        self.identifier = Identifier(list(models), more)

    @property
    def is_parallel(self) -> bool:
        return CHINESE.code in self._models

    def expecting(self, language: str) -> Self:
        """For the parts of a document in this language. Otherwise each text is a document."""
        other = copy(self)
        other._expected = language
        return other

    def member(self, language: str) -> Member:
        with self._opening:
            if language not in self._members:
                given = self._models[language]
                opened = (given, 0) if isinstance(given, Model) else self._open_model(given)
                self._members[language] = Member(*opened, self._engine_for(language, *opened))
            return self._members[language]

    def member_at(self, place: Place) -> Member:
        return self.member(place.language)

    def only(self, language: str, text: str) -> str:
        """A masked text, less the passages that are in other languages."""
        return _only(text, (p for p in self._passages(text) if p.language == language))

    def decode(self, texts: tuple[str, ...]) -> Decoded:
        passages = defaultdict[str, defaultdict[int, list[Passage]]](lambda: defaultdict(list))
        census, found = Census(), defaultdict[int, list[Place]](list)
        for number, text in enumerate(texts):
            for passage in self._passages(text):
                if passage.language not in self._models:
                    words = len(WORD.findall(text, passage.start, passage.end))
                    census = census.plus(Census(words=words, foreign=words))
                elif passage.language != CHINESE.code:
                    passages[passage.language][number].append(passage)
            # Its script shows Chinese wherever it is, and no other model reads that.
            if CHINESE.code in self._models and HAN_CHARACTER.search(text):
                passages[CHINESE.code][number].append(Passage(0, len(text), CHINESE.code))
        for language, by_text in passages.items():
            numbers = list(by_text)
            masks = tuple(_only(texts[number], by_text[number]) for number in numbers)
            decoded, counted = self.member(language).engine.decode(masks)
            for at, places in decoded.items():
                found[numbers[at]] += (_in_language(place, language) for place in places)
            census = census.plus(counted)
        return {n: sorted(row, key=lambda place: place.start) for n, row in found.items()}, census

    def knows(self, word: str) -> bool:
        return any(self.member(code).engine.knows(word) for code in self._spellers(word))

    def best(self, words: tuple[str, ...]) -> list[str]:
        return [self.explain(word)[0].word for word in words]

    def explain(self, word: str) -> list[Hypothesis]:
        """The readings in each language, weighed by how likely its best is. A known word stays."""
        codes = self._spellers(word)
        for code in codes:
            if (engine := self.member(code).engine).knows(word):
                return engine.explain(word)
        shares = {code: exp(-min(self._cost(code, word), 500)) for code in codes}
        merged: dict[str, Hypothesis] = {}
        for code, share in shares.items():
            for row in self.member(code).engine.explain(word):
                posterior = row.posterior * share / sum(shares.values())
                first = merged.setdefault(row.word, row._replace(posterior=0))
                merged[row.word] = first._replace(posterior=first.posterior + posterior)
        rows = sorted(merged.values(), key=lambda row: -row.posterior)
        return rows or [Hypothesis(word, 1, 1, 1, False)]

    def progress(self, texts: Sequence[Any]) -> AbstractContextManager[object]:
        return nullcontext()  # a slow engine shows its own, for the passages that it gets

    def _spellers(self, word: str) -> list[str]:
        return [code for code in self._models if self.identifier.can_spell(code, word)]

    def _passages(self, text: str) -> Iterator[Passage]:
        if (expected := self._expected) is None:
            expected = self.identifier.language_of(text) if "\n" in text.strip() else ""
        for passage in self.identifier.passages(text, expected):
            is_asked = passage.language in self._models and passage.language != CHINESE.code
            yield self._settled(passage, text) if passage.rivals and is_asked else passage

    def _settled(self, passage: Passage, text: str) -> Passage:
        """Where a few words leave their language in doubt, and it matters, the models decide."""
        words = text[passage.start : passage.end]
        places = self.member(passage.language).engine.decode((words,))[0].get(0, [])
        if all(place.readings[0].traits & Trait.KNOWN for place in places):
            return passage
        compared = WORD.findall(words)[:MOST_COMPARED]
        costs = {
            code: sum(self._cost(code, word) for word in compared)
            for code in (passage.language, *passage.rivals)
            if code != CHINESE.code
        }
        return passage._replace(language=min(costs, key=costs.__getitem__))

    def _cost(self, language: str, word: str) -> float:
        """That of the likeliest word of a language that may have been meant, and of its edits."""
        model, _, engine = self.member(language)
        meant, word = folded(engine.best((word,))[0]), folded(word)
        if meant == word and not engine.knows(word):
            return UNLISTED + 2 * EDIT
        entry = model.lexicon.number(meant) if model else -1
        prior = min(model.arrays["priors"][entry], UNLISTED) if model and entry > 0 else UNLISTED
        return float(prior + EDIT * OSA.distance(word, meant))


def _profile(model: Model) -> Profile:
    letters = model.alphabet.letters[: model.alphabet.native].casefold()
    numbers = range(1, min(model.lexicon.known, WORDS))
    return Profile(letters, [model.lexicon.text(number).casefold() for number in numbers])


def _only(text: str, passages: Iterable[Passage]) -> str:
    """The text with line ends in place of all else, so that no passage runs into another."""
    pieces, done = list[str](), 0
    for start, end, *_ in passages:
        gap = text[done:start]
        pieces += gap if gap.isspace() else "\n" * len(gap), text[start:end]
        done = end
    return "".join(pieces).ljust(len(text), "\n")


def _in_language(place: Place, language: str) -> Place:
    place.language = language
    return place
