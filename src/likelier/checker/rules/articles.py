"""A or an, by the sound that spelling suggests. Where speakers differ, both are right."""

import re
from collections.abc import Container, Iterator

_PAIR = re.compile(
    r"""(?<![^\s("“])([Aa]n?)[ \t]*+\n?[ \t]*+(?<=\s)"""
    r"""(?=([A-Za-z]++|[1-9]\d*+(?:,\d{3})*+)(?![\w(/]|\.\w))"""
)
_EITHER = re.compile(
    r"herb|histor|homage|h[oô]tel|habitual|hero|hyster|horr[ei]|hors$|humble|ukul|uku|uber|uy|ur[iu]"
    r"|ubun|unar[yi]|unid|unim|ouij|oax|euler|yt|x"
)
_VOWEL = re.compile(
    r"hour|hon(?:est|ou?r)|heir"
    r"|(?!e[uw]|onc?e(?!r|i)|u(?:biq|[fgkstv][aeiou]|r[aeo]|nanim|ni(?!n|ro|ss|gn)|kr))[aeiou]"
)
# After these, "a" is a letter or a variable: a or b, if a is empty.
_NO_NOUN = re.compile("an?|and|are|as|at|if|in|into|is|its?|of|on|or|else|equals|unless|until|also")
_VOWEL_LETTERS = "aefhilmnorsx"  # by their names
_SAYABLE = re.compile(r".{0,2}[aeiouy]|s[cnqt]")  # may be read as a word, like SQL


def articles_for(word: str, known: Container[str]) -> set[str]:
    """The articles that may stand before a word or a number.

    >>> [articles_for(word, {"hour", "user"}) for word in ("hour", "user", "HTML", "18")]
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
    is_plain = (
        word[1:].islower() and word in known and len(word) > 3 - (lower[0] in "aeio") and onset
    )
    return spoken if is_plain and not re.match("u[drstu][bcdfilp]", lower) else spoken | spelled


def wrong_articles(mask: str, known: Container[str]) -> Iterator[tuple[int, str, str, int]]:
    """Where each starts, what it is, what it should be, and where the next word starts."""
    for pair in _PAIR.finditer(mask):
        article, word = pair.groups()
        before = mask[max(pair.start() - 40, 0) : pair.start()].rstrip(' \t("“')
        is_letter = article == "A" and before[-1:] not in ("", "\n", ".", "!", "?")
        in_list = len(word) == 1 and word.isalpha() and not mask.startswith("-", pair.end(2))
        if is_letter or in_list or _NO_NOUN.fullmatch(word.lower()):
            continue
        if article.lower() not in articles_for(word, known):
            yield pair.start(), article, article[0] + "n" * (len(article) == 1), pair.start(2)
