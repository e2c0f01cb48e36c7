"""Applies every rescorer to a place. Each changes the place's readings.

First come the fitted factors, each a sum of weights times features. Then come the hypotheses under
which a word is left alone, whatever it looks like.
"""

import cython
from cython.cimports.likelier.spelling.kernel.common import KNOWN
from cython.cimports.likelier.spelling.kernel.places import Place
from cython.cimports.likelier.spelling.rescoring.forms import (
    keep_whole_words,
    mark_apostrophes,
    move_apostrophe,
)
from cython.cimports.likelier.spelling.rescoring.known import weigh_known
from cython.cimports.likelier.spelling.rescoring.sparing import (
    spare_dialect,
    spare_forms,
    spare_mentions,
    spare_misplaced_spaces,
    spare_other_languages,
    spare_spaces,
    spare_surnames,
    weigh_variants,
)
from cython.cimports.likelier.spelling.rescoring.stakes import is_rare, raise_stakes
from cython.cimports.likelier.spelling.rescoring.style import (
    Style,
    follow_dialect,
    infer,
    set_error_rate,
)
from cython.cimports.likelier.spelling.rescoring.unknown import weigh_unknown
from cython.cimports.likelier.spelling.rescoring.usage import Usage, weigh_phrases

from likelier.spelling.decision import BEST_GUESS
from likelier.spelling.rescoring import searches


class Rescorer:
    """The rescoring of one model."""

    def __init__(self, weights, language) -> None:
        self.language, self.possessive, self.search = language, language.possessive, weights.search
        self.variants = [pair.partition("/")[::2] for pair in language.variants]
        self.prior, self.foreign_start = weights.prior.prior, weights.foreign.foreign_start
        self.known, self.unknown = weights.known._asdict(), weights.unknown._asdict()
        self.known_rate = weights.known_rate._asdict()
        self.unknown_rate = weights.unknown_rate._asdict()
        self.known_phrases = weights.known_phrases._asdict()
        self.unknown_phrases = weights.unknown_phrases._asdict()
        self.dialect = weights.dialect._asdict()

    def rescore(self, place: Place, usage: Usage, refused: cython.int) -> bool:
        """False if the word is by then known to be more likely right than wrong.

        `refused` is the trait of a dialect that is not wanted.
        """
        if place.is_final:
            return True
        if place.is_pair:
            spare_spaces(place)
            spare_mentions(place, self.language)
            spare_other_languages(place, usage, self.foreign_start)
            return True
        keep_whole_words(place)
        move_apostrophe(place, self.possessive)
        mark_apostrophes(place)
        was_rare: cython.bint = is_rare(place.reading(0))
        found = searches.matches(place, usage.vocabulary) if usage.has_vocabulary else None
        raise_stakes(place, usage, bool(found))
        self.weigh(place, usage)
        if found:
            searches.favour(place, found, self.search)
        follow_dialect(place, usage, refused)
        if place.posterior(0) > BEST_GUESS and not refused:
            return False  # the rest can only favour it more
        weigh_variants(place, self.variants, refused)
        spare_mentions(place, self.language)
        spare_forms(place, was_rare)
        spare_surnames(place)
        spare_misplaced_spaces(place)
        spare_dialect(place, usage, cython.address(self.dialect))
        spare_other_languages(place, usage, self.foreign_start)
        return True

    def weigh(self, place: Place, usage: Usage):
        """Apply the fitted factors. What they add is linear in their weights."""
        style: Style = infer(place, usage)
        if place.reading(0).traits & KNOWN:
            weigh_known(place, usage, style.informality, cython.address(self.known), self.prior)
            weigh_phrases(place, usage, cython.address(self.known_phrases))
            set_error_rate(place, style, cython.address(self.known_rate))
        else:
            weigh_unknown(place, usage, style.informality, cython.address(self.unknown), self.prior)
            weigh_phrases(place, usage, cython.address(self.unknown_phrases))
            set_error_rate(place, style, cython.address(self.unknown_rate))
