"""A factor's log likelihoods, worked out once for every key, so that predicting only looks up."""

from collections.abc import Callable
from itertools import repeat

import numpy as np

from likelier.classify.stats.events import Events
from likelier.classify.stats.factors import Factor
from likelier.classify.stats.likelihoods import Likelihood, Scored, Terms
from likelier.classify.stats.tally import Tally
from likelier.runtime.arrays import Ints, run_starts


class LookupTable:
    """Column 0 of its terms is for every key that training never saw."""

    def __init__(
        self, factor: Factor, tally: Tally, n_keys: int, likelihood: Callable[[Events], Likelihood]
    ) -> None:
        """`n_keys` is how many keys have a likelihood even without counts, as bins do."""
        keys = np.arange(n_keys) if n_keys else tally.keys[run_starts(tally.keys)]
        scored = likelihood(Events(1, np.zeros_like(keys), keys)).scored(factor)
        table = np.pad(scored.terms.table[:, scored.indices], ((0, 0), (1, 0)))
        self.factor, self.terms = factor, Terms(np.ascontiguousarray(table), scored.terms.absent)
        self.by_key = np.zeros(keys.max(initial=0) + 2, dtype=np.int32)
        self.by_key[keys] = np.arange(1, len(keys) + 1)
        words = [] if tally.words is None else tally.words.gather(keys).to_list()
        self.by_word = dict(zip(words, range(1, len(words) + 1), strict=True))

    def scored(self, events: Events) -> Scored:
        terms, indices = self.terms, events.keys
        if events.words is not None:
            found = map(self.by_word.get, events.words, repeat(0))
            indices = np.fromiter(found, np.int64, len(events.words)).take(indices)
        elif events.pieces is not None:
            word_ids, hashes = events.pieces
            terms = terms.of_words(self._columns(hashes), word_ids, events.n_keys)
        else:
            indices = self._columns(indices)
        return Scored(self.factor, events, terms, indices)

    def _columns(self, keys: Ints) -> Ints:
        return self.by_key.take(keys, mode="clip").astype(np.int64)
