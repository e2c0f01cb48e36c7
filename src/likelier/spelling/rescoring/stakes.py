"""What each correction would cost if the word was right. The harder to notice, the dearer."""

from math import log1p

from likelier.spelling.evidence import Evidence
from likelier.spelling.kernel.distance import is_one_slip, shared_start
from likelier.spelling.language import SHORTEST_STEM
from likelier.spelling.lattice import Error, Place, Reading, Trait
from likelier.spelling.rescoring.known import SMALL_WORD

# Powers of the cost of breaking a word, which is 4 by default.
NEW_GRAMMAR = 1.5  # 8: one small word becomes another
NEW_MEANING = 2.0  # 16: the text reads well, and says something else
NEW_NAME = 3.25  # 90: the text speaks of another person, drug, product or function
# Priors. A rarer known word is seldom what anyone meant, and a rarer name keeps its capital.
RARE_WORD, RARE_NAME = -12.0, -15.0
SUPPORT = 2.0  # nats; with less lift from both models, two changes in five were wrong
UNREAD = 10_000  # tokens; nobody rereads a much longer text, so its stakes rise by 1
OWN_TERM = 3  # sentences; a word in so many may be the name that its writers gave something


def raise_stakes(place: Place, evidence: Evidence, is_search: bool) -> None:
    """Set each reading's stakes. This reads the decoder's own priors, so it comes first."""
    typed, *others = place.readings
    use, is_listed = evidence.use(typed.word), typed.traits & Trait.LISTED
    is_own = use.sentences >= OWN_TERM or (use.names and not is_listed)
    for reading in others:
        if typed.traits & Trait.KNOWN:
            reading.stakes = _of_known(typed, reading)
        elif is_own and not reading.traits & Trait.APOSTROPHE:
            reading.stakes = NEW_NAME + log1p(use.names)  # each name would lose its mention
        else:
            reading.stakes = _of_unknown(typed, reading)
        if typed.other_context and not (is_listed or is_search):
            reading.stakes += evidence.tokens / (evidence.tokens + UNREAD)


def _of_known(typed: Reading, rival: Reading) -> float:
    if rival.error and max(rival.context, rival.other_context) < SUPPORT:
        return NEW_NAME  # the phrase is strange either way, so it may be jargon
    if rival.traits & Trait.MIX_UP:
        return 1
    if rival.error:
        are_terms = max(typed.prior, rival.prior) < RARE_WORD and rival.error < Error.NUMBER
        return NEW_NAME if are_terms else NEW_GRAMMAR
    if typed.prior <= RARE_WORD:
        return 1
    return NEW_MEANING if min(typed.prior, rival.prior) < SMALL_WORD else NEW_GRAMMAR


def _of_unknown(typed: Reading, meant: Reading) -> float:
    word, is_lower = typed.word, typed.word.islower()
    if typed.traits & Trait.NAME and not (is_lower and typed.prior <= RARE_NAME):
        return NEW_NAME
    if typed.traits & Trait.LISTED:
        return 1
    if not is_lower:
        return NEW_NAME if meant.capitals > 0.5 else NEW_MEANING
    if not typed.other_context:
        return 1  # the weights of a model without the network are cautious enough
    # One term for another: a rare word that is far off, or another stem under the same ending.
    if meant.prior < RARE_WORD and not is_one_slip(word, meant.word.lower()):
        return NEW_NAME
    if (
        typed.traits & Trait.INFLECTED
        and shared_start(word, meant.word) < len(word) - SHORTEST_STEM
    ):
        return NEW_NAME
    return NEW_MEANING if meant.capitals == 1 else 1
