"""Whether the words round a typo mark it as only mentioned."""

import re
from functools import cache

from likelier.runtime.regex import lazy_regex
from likelier.spelling.language import Language
from likelier.spelling.lattice import Place

QUOTES = "\"'“”‘’«»„"
_GAP, _WORD = rf"[\s{QUOTES},*_]", r"([^\W\d_]+(?:['’][^\W\d_]+)?)"
_ARROWS = "->", "-->", "=>", "==>", "→"
_SIC = lazy_regex(rf"(?i){_GAP}*(?:[\w'’]++{_GAP}*+){{0,2}}[\[(][*_]?sic\b")


def is_marked_sic(place: Place) -> bool:
    return bool(_SIC.match(place.after))


def is_announced(place: Place, language: Language) -> bool:
    """As in "Fix a typo: recieve"."""
    return bool(_pattern(r"\s*[:(]\s*", language.mentions, r"\b", -1).match(place.before[::-1]))


def is_beside(correction: str, place: Place, language: Language) -> bool:
    """As in "Change adress to address". The correction is in lower case."""
    for step, side in (1, place.after), (-1, place.before):
        pattern = _pattern(f"{_GAP}+", language.connectives + _ARROWS, f"{_GAP}+{_WORD}", step)
        if (found := pattern.match(side[::step])) and found[1][::step].lower() == correction:
            return True
    return False


@cache
def _pattern(head: str, phrases: tuple[str, ...], tail: str, step: int) -> re.Pattern[str]:
    """What comes before a word is matched backwards, so that no pattern has to search."""
    either = "|".join(re.escape(phrase[::step]) for phrase in phrases) or "(?!)"
    return re.compile(f"{head}(?:{either}){tail}", re.IGNORECASE)
