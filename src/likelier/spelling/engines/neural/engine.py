"""Engines whose prior is a masked language model."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from heapq import nlargest
from math import exp
from typing import TYPE_CHECKING, Any

from likelier.errors import ModelError
from likelier.prose import streams
from likelier.spelling.engines import Engine, decode_pieces
from likelier.spelling.engines.neural import hub
from likelier.spelling.engines.neural.characters import characters
from likelier.spelling.engines.neural.chinese import CharacterPrior
from likelier.spelling.engines.neural.lines import decode_lines, shared_progress
from likelier.spelling.engines.neural.words import WordPrior
from likelier.spelling.lattice import Decoded
from likelier.spelling.model import Model
from likelier.spelling.results import Hypothesis

if TYPE_CHECKING:
    from likelier.spelling.engines.neural.network import Network

# A network knows a language if it has one token each for this share of its commonest words.
COMMONEST, COVERAGE = 200, 0.7


class WordEngine:
    """A network rescores the lattices of a `wide` engine. Single words go to the `plain` one."""

    is_parallel = True

    def __init__(
        self,
        name: str,
        model: Model,
        plain: Engine,
        wide: Engine,
        words: frozenset[str],
        refused: int,
    ) -> None:
        lexicon = model.lexicon
        common = [" " + lexicon.text(number) for number in range(1, min(COMMONEST, lexicon.known))]
        network = _network_for(name, common)
        self.prior = WordPrior(wide.decode, network, words, refused, model.weights)
        self.plain = plain

    def decode(self, texts: tuple[str, ...]) -> Decoded:
        return decode_lines(self.prior, texts)

    def knows(self, word: str) -> bool:
        return self.plain.knows(word)

    def best(self, words: tuple[str, ...]) -> list[str]:
        return self.plain.best(words)

    def explain(self, word: str) -> list[Hypothesis]:
        return self.plain.explain(word)

    def progress(self, texts: Sequence[Any]) -> AbstractContextManager[object]:
        return shared_progress(texts)


class ChineseEngine:
    """Replaces characters that sound or look like the right ones. It has no tables of words."""

    is_parallel = True

    def __init__(self, name: str | None, words: frozenset[str]) -> None:
        hub.require_extra()
        self._name, self._words = name or hub.CHINESE, words
        # A wrong name fails at once. The default model waits, since another may yet replace it.
        if name:
            self.prior  # noqa: B018

    @cached_property
    def prior(self) -> CharacterPrior:
        common = nlargest(COMMONEST, characters(), key=lambda c: characters()[c].uses)
        return CharacterPrior(_network_for(self._name, common), self._words)

    def decode(self, texts: tuple[str, ...]) -> Decoded:
        return decode_lines(lambda lines: self.prior(lines), texts)

    def knows(self, word: str) -> bool:
        return self.explain(word)[0].word == word

    def best(self, words: tuple[str, ...]) -> list[str]:
        return [self.explain(word)[0].word for word in words]

    def explain(self, word: str) -> list[Hypothesis]:
        """The word as typed, and with each other reading of its most doubtful character."""
        places = decode_pieces(self, (mask for _, mask in streams.pieces([word]))).places
        place = min(places, key=lambda p: p.posteriors()[0], default=None)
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

    def progress(self, texts: Sequence[Any]) -> AbstractContextManager[object]:
        return shared_progress(texts)


def _network_for(name: str, commonest: list[str]) -> "Network":
    """The named network, if it knows the language that has these commonest words."""
    network = hub.network(name)
    if sum(network.token(word) is not None for word in commonest) < COVERAGE * len(commonest):
        raise ModelError(f"{name} does not know this language. Name a neural model that does.")
    return network
