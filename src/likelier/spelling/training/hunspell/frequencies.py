"""How common strings are, in a dictionary's language and in others, by wordfreq's lists.

The lists are of everything that people write, so they hold names and typos. Their case is folded,
which also turns ß into ss.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Any

from likelier.runtime.extras import needing
from likelier.spelling.dictionary import EXTRA

# A dictionary must accept this share of a list's commonest words. Unless it is named after the
# list's language it needs more, as neighbouring languages share many.
SAMPLE, IF_NAMED, IF_UNNAMED = 300, 0.5, 0.85
LOANWORD_SOURCE = "en"  # whose words and names turn up in every language
LOANWORDS, FOREIGN_WORDS = 150_000, 5_000  # words of that language, and of each other language


def commonest(code: str, wordlist: str = "best") -> Iterator[tuple[str, float]]:
    """A language's strings and their shares, commonest first."""
    wordfreq = _wordfreq()
    for centibels, words in enumerate(wordfreq.read_cBpack(_lists(wordlist)[code])):
        share = wordfreq.cB_to_freq(-centibels)
        yield from ((word, share) for word in words)


def matching_list(code: str, accepts: Callable[[str], bool]) -> str:
    """The language of the list that fits a dictionary with this code, or "" if none does."""

    def fit(other: str) -> float:
        words = (word for word, _ in commonest(other, "small") if len(word) > 2 and word.isalpha())
        return (
            sum(accepts(word) or accepts(word.title()) for word in islice(words, SAMPLE)) / SAMPLE
        )

    if code in _lists("small") and fit(code) >= IF_NAMED:
        return code
    share, best = max((fit(other), other) for other in _lists("small"))
    return best if share >= IF_UNNAMED else ""


def foreign_frequencies(code: str, is_spelled: Callable[[str], object]) -> dict[str, float]:
    """The share that strings have in the likeliest language but this."""
    shares: dict[str, float] = {}
    for other in sorted(_lists("small").keys() - {code}):
        wordlist, size = (
            ("best", LOANWORDS) if other == LOANWORD_SOURCE else ("small", FOREIGN_WORDS)
        )
        for word, share in islice(commonest(other, wordlist), size):
            if share > shares.get(word, 0) and is_spelled(word):
                shares[word] = share
    return shares


@cache
def _lists(wordlist: str) -> dict[str, str]:
    return dict(_wordfreq().available_languages(wordlist))


def _wordfreq() -> Any:
    with needing(EXTRA, "Building a model from a Hunspell dictionary"):
        import wordfreq
    return wordfreq
