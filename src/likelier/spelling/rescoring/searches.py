"""A few words, one of which a collection lacks, are someone's search of it.

The collection then says what was meant, and nothing of how it was typed: its titles were edited,
and a search was not.
"""

from math import exp, log, log1p
from operator import mul

from likelier.spelling.kernel.distance import is_one_slip
from likelier.spelling.language import folded
from likelier.spelling.lattice import RAREST, TINY, Place, Trait
from likelier.spelling.model.weights import SearchWeights
from likelier.spelling.vocabulary import SHORTEST_TERM, Vocabulary

MOST_WORDS = 8  # a longer text shows its own style
PRIOR_WORDS = 100  # added to the collection's, since a few titles say little of frequencies


def matches(place: Place, vocabulary: Vocabulary) -> dict[int, SearchWeights]:
    """If a place is in a search, the features of its readings that the collection has, by index.

    This reads the decoder's own scores, so it comes before any fitted factor.
    """
    typed = place.readings[0]
    if not vocabulary.tokens or place.passage.words > MOST_WORDS or typed.traits & Trait.KNOWN:
        return {}
    if len(word := folded(typed.word)) < SHORTEST_TERM or not vocabulary.lacks(word):
        return {}
    return {
        i: SearchWeights(
            base=1,
            prior=log(times / (vocabulary.tokens + PRIOR_WORDS)),
            likelihood=reading.likelihood,
            context=reading.context - typed.context,
            size=log1p(vocabulary.tokens / PRIOR_WORDS),
            typed_prior=max(typed.prior, RAREST),
            letters=log(len(word)),
            attested=bool(typed.traits & (Trait.TERM | Trait.NAME)),
            far=not is_one_slip(word, meant),
            first_letter=word[0] != meant[0],
            ending=word.startswith(meant) or meant.startswith(word),
        )
        for i, reading in enumerate(place.readings)
        if (times := vocabulary.times.get(meant := folded(reading.word)))
    }


def favour(place: Place, found: dict[int, SearchWeights], weights: SearchWeights) -> None:
    """Raise those readings to the odds that they have in a search."""
    typed = place.readings[0].score()
    gain = 0.0
    for i, features in found.items():
        reading = place.readings[i]
        lift = max(typed + sum(map(mul, weights, features)) - reading.score(), 0)
        reading.prior += lift
        gain = max(gain, lift + log(max(place.posteriors()[i], TINY)))
    # Two typos look like another language, but less so once both are likelier as typos.
    place.foreign *= exp(-gain)
