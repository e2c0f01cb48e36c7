"""Correctors whose prior is a masked language model."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property
from heapq import nlargest
from math import exp
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from likelier.errors import LikelierError, ModelError
from likelier.io.files import StrPath
from likelier.runtime.cluster import is_dask_collection
from likelier.spelling.batches import as_list
from likelier.spelling.corrector import Corrector
from likelier.spelling.decision import CONFIDENCE, checked_confidence, decide
from likelier.spelling.engines.neural import hub
from likelier.spelling.engines.neural.characters import characters
from likelier.spelling.engines.neural.chinese import CharacterPrior
from likelier.spelling.engines.neural.lines import LineDecoder, reading
from likelier.spelling.engines.neural.words import WordPrior, widened
from likelier.spelling.evidence import Evidence
from likelier.spelling.lattice import Lattice, Place
from likelier.spelling.model import Model
from likelier.spelling.results import Finding, Hypothesis

if TYPE_CHECKING:
    from likelier.spelling.engines.neural.network import Network

ENGLISH, CHINESE = "distilbert/distilroberta-base", "google-bert/bert-base-chinese"
COMMONEST, WHOLE = 200, 0.7  # a language's model has a token for this share of its commonest words


class Neural(Corrector):
    """Torch uses every core by itself, so the work stays on one thread, under one progress bar."""

    def lattice(self, text: str, *, masked: bool = False) -> Lattice:
        with reading(_size([text])):
            return super().lattice(text, masked=masked)

    def fix(self, text: str) -> str:
        with reading(_size([text])):
            return super().fix(text)

    def _map(
        self, batch: Callable[..., Any], texts: Any, threads: int | None, long: Callable[..., Any]
    ) -> list[Any]:
        with reading(_size(texts := as_list(texts))):
            return super()._map(batch, texts, 1 if threads is None else min(threads, 1), long)


class NeuralCorrector(Neural):
    """A plain corrector, whose lattices a network rescores. Lone words have no use for it."""

    def __init__(self, plain: Corrector, name: str | None) -> None:
        if plain._channel != "learned":
            raise LikelierError(f"A neural prior needs the learned channel, not {plain._channel}.")
        vars(self).update(vars(plain))
        self._plain, self._name = plain, located(name or ENGLISH)
        network, lexicon = hub.network(self._name), self._model.lexicon
        common = [" " + lexicon.text(number) for number in range(1, min(COMMONEST, lexicon.known))]
        _require_tokens(network, self._name, common)
        own = self._words.union(self._evidence.vocabulary.terms)
        wide = Corrector(widened(self._model), words=own, refused=self._refused)
        self._decoder = LineDecoder(WordPrior(wide._decoder.decode, network, own, self._refused))

    def with_neural(self, model: StrPath | None = None) -> Corrector:
        return self._plain.with_neural(model)

    def with_words(self, words: Iterable[str]) -> Self:
        return type(self)(self._plain.with_words(words), self._name)

    def adapt(self, texts: Iterable[Any], *, searches: bool = True) -> Self:
        return type(self)(self._plain.adapt(texts, searches=searches), self._name)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._plain, self._name)

    def __repr__(self) -> str:
        return f"{repr(self._plain)[:-1]}, {self._name}>"


class ChineseCorrector(Neural):
    """Replaces characters that sound or look like the right ones. It has no tables of words."""

    def __init__(
        self, name: str = CHINESE, words: Iterable[str] = (), confidence: float | None = None
    ) -> None:
        hub.require_extra()
        self._name, self._words = located(name), frozenset(words)
        self._confidence = CONFIDENCE if confidence is None else checked_confidence(confidence)
        self._decoder = LineDecoder(lambda lines: self._prior(lines))

    @cached_property
    def _prior(self) -> CharacterPrior:
        """Made on first use, so that `with_neural` can name another model and fetch only that."""
        network = hub.network(self._name)
        common = nlargest(COMMONEST, characters(), key=lambda c: characters()[c].uses)
        _require_tokens(network, self._name, common)
        return CharacterPrior(network, self._words)

    @property
    def language(self) -> str:
        return "zh"

    @property
    def _model(self) -> Model:  # type: ignore[override]
        raise LikelierError("zh is a neural model alone: it cannot be saved, trained or segment.")

    def with_neural(self, model: StrPath | None = None) -> Self:
        named = type(self)(os.fspath(model or self._name), self._words, self._confidence)
        named._prior  # noqa: B018  # a wrong name fails here
        return named

    def with_words(self, words: Iterable[str]) -> Self:
        if isinstance(words, str):
            raise TypeError("Expected several words, not one. Put it in a list.")
        added = {word.strip().lower() for word in words} - {""}
        return type(self)(self._name, self._words | added, self._confidence)

    def adapt(self, texts: Iterable[Any], *, searches: bool = True) -> Self:
        return self  # it infers no style, and counts no words

    def judge(self, places: Iterable[Place], evidence: Evidence | None = None) -> list[Finding]:
        return [finding for place in places if (finding := decide(place, self._confidence))]

    def explain(self, word: str) -> list[Hypothesis]:
        """The word as typed, and with each other reading of its most doubtful character."""
        place = min(self.lattice(word).places, key=lambda p: p.posteriors()[0], default=None)
        if place is None:
            return [Hypothesis(word, 1, 1, 1, True)]
        rows = [
            Hypothesis(
                word[: place.start] + meant.word + word[place.end :],
                exp(min(meant.context, 0)),
                exp(min(meant.likelihood, 0)),
                share,
                True,
            )
            for meant, share in zip(place.readings, place.posteriors(), strict=True)
        ]
        return sorted(rows, key=lambda row: -row.posterior)

    def correct(self, word: str) -> str:
        return self.explain(word)[0].word

    def correct_many(self, words: Any, *, threads: int | None = None) -> Any:
        if is_dask_collection(words):
            return super().correct_many(words, threads=threads)
        return self._map(lambda batch: [*map(self.correct, batch)], words, threads, self.correct)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.correct(word) == word

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._name, sorted(self._words), self._confidence)

    def __repr__(self) -> str:
        return f"<Corrector: Chinese, {len(self._words):,} personal, {self._name}>"


def _require_tokens(network: "Network", name: str, commonest: list[str]) -> None:
    if sum(network.token(word) is not None for word in commonest) < WHOLE * len(commonest):
        raise ModelError(f"{name} does not know this language. Name a neural model that does.")


def located(name: str) -> str:
    """A folder's name that holds in any working folder."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def _size(texts: list[Any]) -> int:
    return sum(len(text) for text in texts if isinstance(text, str))
