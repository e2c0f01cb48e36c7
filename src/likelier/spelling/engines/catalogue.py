"""A real word in a search, which a collection lacks, may be a slip for one of its own.

The decoder knows "sonny" and "cannon", so it seldom doubts them. Whether "sony" or "canon" was
meant shows in the texts that hold the search's other words.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from math import log, log1p
from operator import mul
from typing import Any

from likelier.runtime.regex import lazy_regex
from likelier.spelling.decision import BEST_GUESS, NEW_MEANING, NEW_NAME
from likelier.spelling.engines import Engine
from likelier.spelling.language import folded
from likelier.spelling.lattice import Decoded, Place, Reading, Trait
from likelier.spelling.model import Model
from likelier.spelling.model.weights import CatalogueWeights
from likelier.spelling.rescoring.searches import MOST_WORDS, PRIOR_WORDS
from likelier.spelling.vocabulary import SHORTEST_TERM, Vocabulary, words_in

_SEARCH = lazy_regex(rf"^(?:[^\S\n]*+\S++){{1,{MOST_WORDS}}}+[^\S\n]*+$", re.MULTILINE)
_WORD = lazy_regex(rf"(?<!\S)[^\W\d_]{{{SHORTEST_TERM},}}+(?=[,.?!]?(?!\S))")
SMOOTHING = 2  # texts, in which a word comes at its rate in the whole collection
CACHED = 1 << 14  # words

Rivals = dict[str, CatalogueWeights]  # the collection's words, with their features


class Catalogue:
    """An engine that also doubts the real words of searches. The rest is the other engine's."""

    def __init__(
        self, engine: Engine, model: Model, vocabulary: Vocabulary, words: frozenset[str]
    ) -> None:
        """The personal `words` are never doubted."""
        self._engine, self._model, self._vocabulary, self._words = engine, model, vocabulary, words
        self._near = lru_cache(CACHED)(self._one_slip_from)
        self._texts = lru_cache(CACHED)(lambda word: frozenset(vocabulary.postings.get(word, ())))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._engine, name)

    def decode(self, texts: tuple[str, ...]) -> Decoded:
        found, census = self._engine.decode(texts)
        for index, text in enumerate(texts):
            places = [self._place(word, rivals) for word, rivals in self.doubts(text)]
            if new := [place for place in places if place.posteriors()[0] <= BEST_GUESS]:
                others = (
                    old
                    for old in found.get(index, [])
                    if all(old.end <= place.start or place.end <= old.start for place in new)
                )
                found[index] = sorted([*new, *others], key=lambda place: place.start)
        return found, census

    def doubts(self, text: str) -> Iterator[tuple[re.Match[str], Rivals]]:
        """The real words of a text's short lines that may stand for words of the collection."""
        for line in _SEARCH.finditer(text):
            for match in _WORD.finditer(text, *line.span()):
                if self._vocabulary.lacks(word := folded(match[0])) and (near := self._near(word)):
                    others = {w for token in line[0].split() for w in words_in(token)} - {word}
                    if near := {m: cost for m, cost in near.items() if m not in others}:
                        yield match, {m: self._features(word, m, near[m], others) for m in near}

    def _one_slip_from(self, word: str) -> dict[str, float]:
        """With the cost of each slip. Its forms are no slips: "cables" is a right search."""
        from likelier.choices.typos import typo_cost, within

        if (
            word in self._words
            or not 0 <= self._model.lexicon.number(word) < self._model.lexicon.known
        ):
            return {}
        lengths = range(len(word) - 1, len(word) + 2)
        near = (m for n in lengths for m, _, _ in within(1, word, self._by_length.get(n, [])))
        return {
            meant: typo_cost(word, meant)
            for meant in near
            if meant not in self._withheld and not _are_forms(word, meant)
        }

    def _features(self, word: str, meant: str, cost: float, others: set[str]) -> CatalogueWeights:
        vocabulary, typed_prior = self._vocabulary, self._prior(word)
        # The rarest of the other words says most about which texts are sought.
        companies = list(filter(None, map(self._texts, sorted(others))))
        company = min(companies, key=len, default=frozenset())
        holding = self._texts(meant)
        share = (len(holding) + 1) / (vocabulary.sampled + 2)
        together = len(holding & company)
        return CatalogueWeights(
            base=1,
            prior=log(vocabulary.times[meant] / (vocabulary.tokens + PRIOR_WORDS)),
            likelihood=-cost,
            context=log((together + SMOOTHING * share) / (len(company) + SMOOTHING) / share),
            together=bool(together),
            apart=sum(holding.isdisjoint(lines) for lines in companies),
            alone=not others,
            strangers=sum(map(vocabulary.lacks, others)),
            size=log1p(vocabulary.tokens / PRIOR_WORDS),
            typed_prior=typed_prior,
            letters=log(len(word)),
            ending=word[:-1] in (meant, meant[:-1]) or word == meant[:-1],
        )

    def _place(self, match: re.Match[str], rivals: Rivals) -> Place:
        language, weights, typed = self._model.language, self._model.weights.catalogue, match[0]
        readings = [Reading(typed, own := self._prior(folded(typed)), 0, 0, Trait.KNOWN)]
        for word, f in rivals.items():
            odds = sum(map(mul, weights, f))
            if typed.isupper():
                word = language.upper(word)
            elif typed[0].isupper():
                word = language.capitalised(word)
            stakes = NEW_MEANING if f.together else NEW_NAME
            context = own + odds - f.prior - f.likelihood
            readings.append(Reading(word, f.prior, f.likelihood, context, stakes=stakes))
        return Place(*match.span(), readings, is_final=True)

    def _prior(self, word: str) -> float:
        return -self._model.arrays["priors"][self._model.lexicon.number(word)]

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        words = defaultdict(list)
        terms = set(self._vocabulary.terms)
        for word, times in self._vocabulary.times.items():
            if times and (word in terms or self._engine.knows(word)):
                words[len(word)].append(word)
        return words

    @cached_property
    def _withheld(self) -> frozenset[str]:
        return frozenset(self._model.taboo())


def _are_forms(a: str, b: str) -> bool:
    return f"{a}s" == b or f"{b}s" == a
