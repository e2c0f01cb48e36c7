"""Hypotheses under which a word stays as typed, however wrong it looks."""

import cython
from cython.cimports.libc.math import exp, log1p, sqrt
from cython.cimports.likelier.spelling.kernel.common import AMERICAN, BRITISH, KNOWN, LISTED, NAME
from cython.cimports.likelier.spelling.kernel.places import NUMBER_ERROR, Place, Reading
from cython.cimports.likelier.spelling.kernel.strings import at, last_mark, lowered
from cython.cimports.likelier.spelling.rescoring.usage import Usage
from cython.cimports.likelier.spelling.rescoring.weights import DialectWeights

from likelier.spelling.decision import BEST_GUESS, NEW_MEANING
from likelier.spelling.lattice import TINY
from likelier.spelling.rescoring.mentions import QUOTES, is_announced, is_beside, is_marked_sic

MENTIONED = 1000.0  # the odds that a typo is quoted on purpose, where the text shows that it is
SURNAME = 1.0  # the odds that it is one, against all else
REFUSED_VARIANT = 3.0  # nats; writing the other dialect's ending takes no slip
RARE_FORM = 0.2  # the odds that it is meant: enough that it is reported, and not changed
VARIABLE = 3.0  # nats for a lone letter that names something, as in "the element s"
WHOLE_WORD = cython.declare(cython.int, 4)  # letters; a shorter word may be in another by chance
# A document is taken to have this many more words in the model's language.
FOREIGN_WORDS = cython.declare(cython.int, 20)


def spare_other_languages(place: Place, usage: Usage, start_cost: float):
    """The word may be right in another language, the more so if much of its document is in one."""
    whole = cython.address(usage.census)
    prior: float = whole.foreign / (whole.words - whole.foreign + FOREIGN_WORDS)
    odds: float = place.foreign * max(prior * exp(min(start_cost, 50)), 1)
    if odds > 1e-4:
        spare(place, odds)


def spare_dialect(place: Place, usage: Usage, w: cython.pointer[cython.const[DialectWeights]]):
    """A typist slips as often outside quotation marks. What those hold beyond that is meant."""
    if not place.is_quoted:
        return
    whole = cython.address(usage.census)
    outside: float = whole.suspects - whole.quoted_suspects + 1
    slips: float = whole.quoted * outside / (whole.words - whole.quoted + w.words)
    meant: float = whole.quoted_suspects - 1 - slips - w.deviations * sqrt(slips)
    if meant > 0:
        spare(place, w.odds * meant / slips)


def spare_spaces(place: Place):
    """For two words whose space is in doubt. The fitted factors suit one word."""
    typed: Reading = place.reading(0)
    place.reading(1).stakes = NEW_MEANING
    short, long = sorted(map(len, typed.word.split()))
    if typed.traits & KNOWN and short == 1 and long >= WHOLE_WORD:
        typed.prior += VARIABLE


def spare_surnames(place: Place):
    """A known name that follows another capital is a person's, even if it is a popular typo."""
    typed: Reading = place.reading(0)
    if typed.traits & (NAME | KNOWN) == NAME and typed.word.istitle():
        given, _, gap = place.before[-20:].rpartition(" ")
        if not gap and (word := given.rpartition(" ")[2]).isalpha() and word.istitle():
            spare(place, SURNAME)


def spare_misplaced_spaces(place: Place):
    """If a space is what is wrong, any change to the letters makes it worse."""
    if place.respaced > 1e-4:
        spare(place, place.respaced)


def weigh_variants(place: Place, variants: list, refused: cython.int):
    """No list has every "tokenise" for each "tokenize" that it has. It is right unless refused."""
    if not place.reading(0).traits & (KNOWN | LISTED):
        for british, american in variants:
            weigh_variant(place, british, american, refused == BRITISH)
            weigh_variant(place, american, british, refused == AMERICAN)


@cython.cfunc
def weigh_variant(place: Place, own: str, other: str, is_refused: cython.bint):
    word: str = lowered(place.reading(0).word)
    if word.find(own, WHOLE_WORD) < 0:
        return
    twin: str = word[:WHOLE_WORD] + word[WHOLE_WORD:].replace(own, other)
    reading: Reading
    for reading in place.readings[1:]:
        if lowered(reading.word) == twin:
            if is_refused:
                reading.likelihood += REFUSED_VARIANT
            elif place.posterior(0) <= BEST_GUESS:
                spare(place, MENTIONED)


def spare_forms(place: Place, is_rare: cython.bint):
    """A verb may have two past forms, as in "spelt", and a rare form may just be unfamiliar."""
    word: str = place.reading(0).word
    has_forms: cython.bint = False
    reading: Reading
    for reading in place.readings:
        if reading.error >= NUMBER_ERROR:
            has_forms, stem = True, word[:-1]
            if at(word, -1) == "t" and reading.word in (f"{stem}ed", f"{stem}{stem[-1:]}ed"):
                spare(place, MENTIONED)
                return
    if has_forms and is_rare:
        spare(place, RARE_FORM)


def spare_mentions(place: Place, language):
    """A typo may be marked [sic], quoted alone, or set beside its correction."""
    if is_quoted_alone(place.before, place.after) or is_mentioned(place, language):
        spare(place, MENTIONED)


@cython.cfunc
def is_quoted_alone(before: str, after: str) -> cython.bint:
    is_french: cython.bint = at(before, -1 - at(before, -1).isspace()) == "«"
    if is_french and at(after, at(after, 0).isspace()) == "»":  # with spaces inside
        before, after = before.rstrip(), after.lstrip()
    quotes: str = QUOTES
    return at(before, -1) in quotes and at(after, 0) in quotes and not at(after, 1).isalpha()


@cython.cfunc
def is_mentioned(place: Place, language) -> cython.bint:
    """Each pattern is tried only where its sign is."""
    before, after = lowered(place.before), lowered(place.after)
    if "sic" in after and is_marked_sic(place):
        return True
    if last_mark(before) in ":(" and is_announced(place, language):
        return True
    reading: Reading
    for reading in place.readings[1:]:
        word: str = lowered(reading.word)
        if (word in before or word in after) and is_beside(word, place, language):
            return True
    return False


@cython.cfunc
def spare(place: Place, odds: float):
    """Add a hypothesis that has these odds against all the readings, and changes nothing."""
    least: float = TINY
    typed: Reading = place.reading(0)
    typed.context += log1p(odds / max(place.posterior(0), least))
