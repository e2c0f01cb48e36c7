"""A few words, one of which a collection lacks, are someone's search of it.

The collection then says what was meant, and nothing of how it was typed: its titles were edited,
and a search was not.
"""

from math import exp, log, log1p
from operator import mul
from typing import NamedTuple

from likelier.spelling.language import folded
from likelier.spelling.lattice import Place, Trait
from likelier.spelling.rescoring.sparing import TINY
from likelier.spelling.rescoring.words import RAREST, is_one_slip
from likelier.spelling.vocabulary import SHORTEST_TERM, Vocabulary

MOST_WORDS = 8  # a longer text shows its own style
PRIOR_WORDS = 100  # added to the collection's, since a few titles say little of frequencies


class Factors(NamedTuple):
    """What the log odds of a correction, against the word as typed, are a weighted sum of."""

    base: float
    prior: float  # of the correction, by the collection
    likelihood: float
    context: float
    size: float  # of the collection: the larger, the fewer new words are still to come
    typed_prior: float
    letters: float
    attested: float  # the word as typed is a term or a name somewhere
    far: float  # the correction is more than one slip away
    first_letter: float  # the correction has another
    ending: float  # one word is the start of the other


# Fitted by `benchmarks/queries.py --fit`.
WEIGHTS = Factors(
    base=4.28,
    prior=0.74,
    likelihood=0.68,
    context=0.22,
    size=0.26,
    typed_prior=-0.58,
    letters=-0.45,
    attested=-2.45,
    far=-4.75,
    first_letter=-0.53,
    ending=-1.84,
)


def matches(place: Place, vocabulary: Vocabulary) -> dict[int, Factors]:
    """If a place is in a search, its readings that the collection has, by their positions.

    This reads the decoder's own scores, so it comes before any fitted factor.
    """
    typed = place.readings[0]
    if not vocabulary.tokens or place.passage.words > MOST_WORDS or typed.traits & Trait.KNOWN:
        return {}
    if len(word := folded(typed.word)) < SHORTEST_TERM or not vocabulary.lacks(word):
        return {}
    return {
        i: Factors(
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


def favour(place: Place, found: dict[int, Factors]) -> None:
    """Raise those readings to the odds that they have in a search."""
    typed = place.readings[0].score()
    gain = 0.0
    for i, factors in found.items():
        reading = place.readings[i]
        lift = max(typed + sum(map(mul, WEIGHTS, factors)) - reading.score(), 0)
        reading.prior += lift
        gain = max(gain, lift + log(max(place.posteriors()[i], TINY)))
    # Two typos look like another language, but less so once both are likelier as typos.
    place.foreign *= exp(-gain)
