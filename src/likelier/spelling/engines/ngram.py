"""The kernel's search and trigram decoder, over a model's own words."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from unicodedata import normalize

from likelier.spelling.engines import MAX_SUGGESTIONS
from likelier.spelling.kernel.decoder import Decoder
from likelier.spelling.kernel.scorer import Scorer
from likelier.spelling.lattice import Census, Decoded, Lattice
from likelier.spelling.model import Model, network
from likelier.spelling.results import Hypothesis

Candidate = tuple[str, float, float]  # a word, its channel cost, and its whole cost

BEAM = 25.0  # nats behind the best reading: a probability of 1e-11
CLASSIC_BEAM = 500.0  # reaches every word that a classic rule considers


class NgramEngine:
    """Also accepts the personal `words`. `refused` is the trait of a dialect that is not wanted."""

    is_parallel = False

    def __init__(self, model: Model, channel: str, words: frozenset[str], refused: int) -> None:
        self.model, self.words, self.is_learned = model, words, channel == "learned"
        self.search = model.search(channel, words)
        weights = model.weights.network
        has_network = weights.enabled and self.is_learned and model.language.code == "en"
        scorer = Scorer(network(), self.search, weights) if has_network else None
        self.decoder = Decoder(self.search, model.arrays, refused, scorer)

    def decode(self, texts: tuple[str, ...]) -> Decoded:
        return self.decoder.decode(texts)

    def lattices(self, texts: tuple[str, ...]) -> list[Lattice]:
        """That of each masked text. The GIL is released once for all."""
        places, _ = self.decoder.decode(texts, censuses := list[Census]())
        return [Lattice(places.get(at, []), census) for at, census in enumerate(censuses)]

    def knows(self, word: str) -> bool:
        return self.search.knows(word)

    def best(self, words: tuple[str, ...]) -> list[str]:
        return self.search.best(words)

    def explain(self, word: str) -> list[Hypothesis]:
        return self.hypotheses(word, self.search.candidates, self.knows)

    def progress(self, texts: Sequence[Any]) -> AbstractContextManager[object]:
        return nullcontext()

    def hypotheses(
        self,
        word: str,
        candidates: Callable[[str, int, float], list[Candidate]],
        knows: Callable[[str], bool],
    ) -> list[Hypothesis]:
        """Bayes' rule over a word's `candidates`, and over the words too far off to be found."""
        weights, learned = self.model.weights, self.is_learned
        scale = weights.lone.temperature if learned else weights.prior.prior
        found = candidates(word, MAX_SUGGESTIONS + 1, BEAM if learned else CLASSIC_BEAM)
        readings = [(text, channel / scale, cost / scale) for text, channel, cost in found]
        unfound = weights.lone.wild * (len(word) + 3) / scale if learned else math.inf
        lowest = min([unfound, *(cost for *_, cost in readings)])
        joints = [math.exp(lowest - cost) for *_, cost in readings]
        evidence = sum(joints) + math.exp(lowest - unfound)
        is_known = self.model.language.folded(word) in self.words or knows(normalize("NFC", word))
        return [
            Hypothesis(
                text,
                math.exp(min(channel - cost, 0)),
                math.exp(min(-channel, 0)),
                joint / evidence,
                text != word or is_known,
            )
            for (text, channel, cost), joint in zip(readings, joints, strict=True)
        ]
