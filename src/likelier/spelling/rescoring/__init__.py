"""Adjusts a lattice by what the decoder cannot see. Each rescorer changes a place's readings.

First come the fitted factors, each a sum of weights times features. Then come the hypotheses under
which a word is left alone, whatever it looks like.
"""

from likelier.spelling.decision import BEST_GUESS
from likelier.spelling.evidence import Evidence
from likelier.spelling.language import Language
from likelier.spelling.lattice import Place, Trait
from likelier.spelling.model.weights import Weights
from likelier.spelling.rescoring import (
    forms,
    known,
    searches,
    sparing,
    stakes,
    style,
    unknown,
    usage,
)


def rescore(
    place: Place, evidence: Evidence, weights: Weights, language: Language, refused: int = 0
) -> bool:
    """Apply every rescorer. False if the word is by then known to be more likely right than wrong.

    `refused` is the trait of a dialect that is not wanted.
    """
    if isinstance(place, searches.Searched):
        return True
    if place.is_pair:
        sparing.spare_spaces(place, evidence, weights.foreign, language)
        return True
    forms.keep_whole_words(place)
    forms.move_apostrophe(place, language)
    forms.mark_apostrophes(place)
    is_rare = place.readings[0].prior < stakes.RARE_WORD
    found = searches.matches(place, evidence.vocabulary)
    stakes.raise_stakes(place, evidence, is_search=bool(found))
    weigh(place, evidence, weights)
    if found:
        searches.favour(place, found, weights.search)
    style.follow_dialect(place, evidence, refused)
    if place.posteriors()[0] > BEST_GUESS and not refused:
        return False  # the rest can only favour it more
    sparing.weigh_variants(place, language, refused)
    sparing.spare_mentions(place, language)
    sparing.spare_forms(place, is_rare)
    sparing.spare_surnames(place)
    sparing.spare_misplaced_spaces(place)
    sparing.spare_dialect(place, evidence, weights.dialect)
    sparing.spare_other_languages(place, evidence, weights.foreign)
    return True


def weigh(place: Place, evidence: Evidence, weights: Weights) -> None:
    """Apply the fitted factors. What they add is linear in their weights."""
    inferred = style.infer(place, evidence)
    if place.readings[0].traits & Trait.KNOWN:
        known.weigh_known(place, evidence, inferred, weights.known, weights.prior)
        rates, phrases = weights.known_rate, weights.known_phrases
    else:
        unknown.weigh_unknown(place, evidence, inferred, weights.unknown, weights.prior)
        rates, phrases = weights.unknown_rate, weights.unknown_phrases
    usage.weigh_phrases(place, evidence, phrases)
    style.set_error_rate(place, inferred, rates)
