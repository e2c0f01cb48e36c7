"""What each correction would cost if the word was right. The harder to notice, the dearer."""

import cython
from cython.cimports.libc.math import log1p
from cython.cimports.likelier.spelling.kernel.common import (
    ADDS_APOSTROPHE,
    INFLECTED,
    KNOWN,
    LISTED,
    MIX_UP,
    NAME,
)
from cython.cimports.likelier.spelling.kernel.distance import is_one_slip, shared_start
from cython.cimports.likelier.spelling.kernel.places import NUMBER_ERROR, Place, Reading
from cython.cimports.likelier.spelling.kernel.strings import lowered
from cython.cimports.likelier.spelling.rescoring.known import SMALL_WORD
from cython.cimports.likelier.spelling.rescoring.usage import Usage

from likelier.spelling import decision, language

NEW_GRAMMAR = cython.declare(cython.double, decision.NEW_GRAMMAR)
NEW_MEANING = cython.declare(cython.double, decision.NEW_MEANING)
NEW_NAME = cython.declare(cython.double, decision.NEW_NAME)
SHORTEST_STEM = cython.declare(cython.int, language.SHORTEST_STEM)
# Priors. A rarer known word is seldom what anyone meant, and a rarer name keeps its capital.
RARE_WORD = cython.declare(cython.double, -12)
RARE_NAME = cython.declare(cython.double, -15)
# In nats. With less lift from both models, two changes in five were wrong.
SUPPORT = cython.declare(cython.double, 2)
# In tokens. Nobody rereads a much longer text, so its stakes rise by 1.
UNREAD = cython.declare(cython.double, 10_000)
# A word in so many sentences may be the name that its writers gave something.
OWN_TERM = cython.declare(cython.int, 3)


def is_rare(reading: Reading) -> cython.bint:
    return reading.prior < RARE_WORD


def raise_stakes(place: Place, usage: Usage, is_search: cython.bint):
    """Set each reading's stakes. This reads the decoder's own priors, so it comes first."""
    typed: Reading = place.reading(0)
    use, is_listed = usage.use(typed.word), typed.traits & LISTED
    is_own: cython.bint = use.sentences >= OWN_TERM or (use.names > 0 and not is_listed)
    reading: Reading
    for reading in place.readings[1:]:
        if typed.traits & KNOWN:
            reading.stakes = of_known(typed, reading)
        elif is_own and not reading.traits & ADDS_APOSTROPHE:
            reading.stakes = NEW_NAME + log1p(use.names)  # each name would lose its mention
        else:
            reading.stakes = of_unknown(typed, reading)
        if typed.other_context and not (is_listed or is_search):
            reading.stakes += usage.tokens / (usage.tokens + UNREAD)


@cython.cfunc
@cython.exceptval(check=False)
def of_known(typed: Reading, rival: Reading) -> float:
    if rival.error and max(rival.context, rival.other_context) < SUPPORT:
        return NEW_NAME  # the phrase is strange either way, so it may be jargon
    if rival.traits & MIX_UP:
        return 1
    if rival.error:
        are_terms: cython.bint = is_rare(typed) and is_rare(rival) and rival.error < NUMBER_ERROR
        return NEW_NAME if are_terms else NEW_GRAMMAR
    if typed.prior <= RARE_WORD:
        return 1
    return NEW_MEANING if min(typed.prior, rival.prior) < SMALL_WORD else NEW_GRAMMAR


@cython.cfunc
def of_unknown(typed: Reading, meant: Reading) -> float:
    word: str = typed.word
    is_lower: cython.bint = word.islower()
    if typed.traits & NAME and not (is_lower and typed.prior <= RARE_NAME):
        return NEW_NAME
    if typed.traits & LISTED:
        return 1
    if not is_lower:
        return NEW_NAME if meant.capitals > 0.5 else NEW_MEANING
    if not typed.other_context:
        return 1  # the weights of a model without the network are cautious enough
    # One term for another: a rare word that is far off, or another stem under the same ending.
    if is_rare(meant) and not is_one_slip(word, lowered(meant.word)):
        return NEW_NAME
    if typed.traits & INFLECTED and shared_start(word, meant.word) < len(word) - SHORTEST_STEM:
        return NEW_NAME
    return NEW_MEANING if meant.capitals == 1 else 1
