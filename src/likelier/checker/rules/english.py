"""The bundled English model, as the rules ask it.

Code is written in English whatever its comments are in, and the rules' weights suit this model.
"""

from functools import cache
from math import log

from likelier.spelling.kernel.name_parts import traits
from likelier.spelling.kernel.ngrams import Ngrams
from likelier.spelling.kernel.search import Search
from likelier.spelling.lattice import Trait
from likelier.spelling.model import bundled

RAREST = 18.0  # the cost of a word that the model lacks


@cache
def search() -> Search:
    return bundled().search("learned")


def cost(word: str) -> float:
    """-log P(word)."""
    number = _number(word)
    return RAREST if number < 0 else min(float(bundled().arrays["priors"][number]), RAREST)


def is_word(word: str) -> bool:
    return _number(word) > 0


def is_listed(word: str) -> bool:
    """Whether it is a popular misspelling."""
    return bool(traits(search(), word.lower()) & Trait.LISTED)


def log_lifts(*words: str) -> list[float]:
    """How much likelier each word is after those before it than anywhere."""
    return [log(max(lift, 1e-9)) for lift in _ngrams().lifts(list(map(_number, words)))]


def _number(word: str) -> int:
    lexicon = bundled().lexicon
    number = lexicon.number(word)
    return number if 0 < number < lexicon.known else -1


@cache
def _ngrams() -> Ngrams:
    model = bundled()
    return Ngrams(model.lexicon, model.arrays, model.weights.flat())
