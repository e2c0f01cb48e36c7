"""A or an, by the sound that spelling suggests. Where speakers differ, both are right."""

import re
from functools import lru_cache

from likelier.checker.rules import english
from likelier.runtime.regex import lazy_regex

_EITHER = lazy_regex(
    r"herb|histor|homage|h[oô]tel|habitual|hero|hyster|horr[ei]|hors$|humble|ukul|uku|uber|uy|ur[iu]"
    r"|ubun|unar[yi]|unid|unim|ouij|oax|euler|yt|x"
)
_VOWEL = lazy_regex(
    r"hour|hon(?:est|ou?r)|heir"
    r"|(?!e[uw]|onc?e(?!r|i)|u(?:biq|[fgkstv][aeiou]|r[aeo]|nanim|ni(?!n|ro|ss|gn)|kr))[aeiou]"
)
EVERYDAY = 10.5  # the cost of a word such as "row"
_VOWEL_LETTERS = "aefhilmnorsx"  # by their names
_SAYABLE = lazy_regex(r".{0,2}[aeiouy]|s[cnqt]")  # may be read as a word, like SQL


@lru_cache(2**12)
def articles_for(word: str) -> set[str]:
    """The articles that may stand before a word or a number.

    >>> [articles_for(word) for word in ("hour", "user", "HTML", "18")]
    [{'an'}, {'a'}, {'an'}, {'an'}]
    """
    lower = word.lower()
    if word[0].isdigit():
        digits = word.replace(",", "")
        if digits[:2] in ("11", "18") and len(word) == 4:  # eighteen hundred, or a thousand
            return {"a", "an"}
        return {
            "an" if word[0] == "8" or (digits[:2] in ("11", "18") and len(digits) % 3 == 2) else "a"
        }
    spelled = {"an" if lower[0] in _VOWEL_LETTERS else "a"}
    spoken = {"a", "an"} if _EITHER.match(lower) else {"an" if _VOWEL.match(lower) else "a"}
    if len(word) == 1 or (word.isupper() and not _SAYABLE.match(lower)):
        return spelled
    if lower[0] == "u" and word[:2].isupper() and lower[1] not in "np":  # URL, UDP and UUID
        return spelled
    onset = re.match(r"[aeiou]|.[aeiouy]|[^lmnr][hlrw][aeiouy]|s[ckmnpqt]", lower)
    onset = onset if re.search("[aeiouy]", lower) else None  # smtp
    is_short = len(word) <= 3 - (lower[0] in "aeio")  # enough to be an abbreviation
    is_word = english.cost(word) < EVERYDAY if is_short else english.is_word(word)
    is_plain = word[1:].islower() and len(word) > 2 and is_word and onset
    return spoken if is_plain and not re.match("u[drstu][bcdfilp]", lower) else spoken | spelled
