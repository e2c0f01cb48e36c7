"""What each correction would cost if the word was right. The harder to notice, the dearer."""

from likelier.spelling.evidence import Evidence
from likelier.spelling.lattice import Place, Trait
from likelier.spelling.rescoring.words import SMALL_WORD

# Powers of the cost of breaking a word, which is 4 by default.
NEW_GRAMMAR = 1.5  # 8: one small word becomes another
NEW_MEANING = 2.0  # 16: the text reads well, and says something else
NEW_NAME = 3.25  # 90: the text speaks of another person, drug, product or function
# Priors. A rarer known word is seldom what anyone meant, and a rarer name keeps its capital.
RARE_WORD, RARE_NAME = -12.0, -15.0
OWN_TERM = 3  # sentences; a word in so many may be the name that its writers gave something


def raise_stakes(place: Place, evidence: Evidence) -> None:
    """Set each reading's stakes. This reads the decoder's own priors, so it comes first."""
    typed, *others = place.readings
    is_name = bool(typed.traits & Trait.NAME)
    use = evidence.use(typed.word)
    is_own = use.sentences >= OWN_TERM or (use.names and not typed.traits & Trait.LISTED)
    for reading in others:
        if typed.traits & Trait.KNOWN:
            if typed.prior > RARE_WORD and not reading.traits & Trait.MIX_UP:
                has_content = min(typed.prior, reading.prior) < SMALL_WORD
                reading.stakes = NEW_MEANING if has_content else NEW_GRAMMAR
        elif is_own and not reading.traits & Trait.APOSTROPHE:
            reading.stakes = NEW_NAME
        elif typed.word.islower():
            if is_name and typed.prior > RARE_NAME:
                reading.stakes = NEW_NAME
        elif is_name or not typed.traits & Trait.LISTED:
            reading.stakes = NEW_NAME if is_name or reading.capitals > 0.5 else NEW_MEANING
