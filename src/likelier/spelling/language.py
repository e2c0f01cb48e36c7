"""How a language is written, beyond its letters and words. Each model stores its own profile."""

from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self
from unicodedata import category, combining, normalize

COMMONEST = 30  # words of a model, among which its language's own commonest are looked for
SHORTEST_STEM = 3
FEWEST_MARKERS = 3  # of a language's eight commonest words; neighbouring languages share two


class Language(NamedTuple):
    """The defaults suit a language of which nothing is known. Everything is in lower case."""

    code: str = ""  # ISO 639
    capitals: tuple[str, ...] = ()  # a letter and its capital, where Unicode's rule is wrong
    clitics: tuple[str, ...] = ("'s",)  # endings that any word can take
    inflections: tuple[str, ...] = ()  # endings, and after a slash the letter that one replaces
    clipped_ends: tuple[str, ...] = ()  # before an apostrophe, these mark a shortened word
    clipped_starts: tuple[str, ...] = ()  # after an apostrophe, these mark a shortened word
    titles: tuple[str, ...] = ("dr", "prof", "st")  # a name follows, however much like a typo
    connectives: tuple[str, ...] = ()  # between a typo that is only mentioned and its correction
    mentions: tuple[str, ...] = ()  # before a colon or a bracket, these announce such a typo
    variants: tuple[str, ...] = ()  # suffixes that any stem may take either way: British/American
    compounds: tuple[str, ...] = ()  # function words that writers often split in two
    possessive: str = ""  # a clitic that is just an apostrophe after its own last letter
    elisions: tuple[str, ...] = ()  # short words that join the next, such as "l'"
    digraphs: tuple[str, ...] = ()  # two letters that take a capital together, such as "ij"
    rewrites: tuple[str, ...] = ()  # letters as typed, a slash, and as meant; ^ and $ anchor
    vowels: tuple[str, ...] = ()
    borrowed: tuple[str, ...] = ()  # letters with marks that the language does not use
    withheld: tuple[str, ...] = ()  # words that its dictionary says never to suggest

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """The inverse of `_asdict`. Raises KeyError, TypeError or ValueError for anything else."""
        language = cls(**fields)
        lists = {
            name: tuple(value)
            for name, value in fields.items()
            if name not in ("code", "possessive")
        }
        strings = [language.code, language.possessive, *chain(*lists.values())]
        if {*map(type, strings)} - {str} or {*map(len, lists["capitals"])} - {2}:
            raise ValueError("the language's profile is malformed")
        return language._replace(**lists)  # type: ignore[arg-type]

    def folded(self, word: str) -> str:
        """`folded`, by this language's capitals.

        >>> Language(capitals=capitals_of("iı")).folded("IŞIK İyi")
        'ışık iyi'
        """
        for pair in self.capitals:
            word = normalize("NFC", word).replace(pair[1], pair[0])
        return folded(word)

    def elided(self, word: str) -> tuple[str, str]:
        """A word's elision, or "", and the rest of it.

        >>> Language(elisions=("l'",)).elided("L’arbre")
        ('L’', 'arbre')
        """
        cut = word.replace("’", "'").find("'") + 1
        is_elided = 0 < cut < len(word) and self.folded(word[:cut]) in self.elisions
        return (word[:cut], word[cut:]) if is_elided else ("", word)

    def stems(self, word: str) -> list[str]:
        """What a word would be without each regular ending that it has.

        >>> ENGLISH.stems("rebased")
        ['rebas', 'rebase']
        """
        return [
            word.removesuffix(ending) + lost
            for ending, _, lost in _endings(self.inflections, word[-1:])
            if word.endswith(ending) and len(word) - len(ending) >= SHORTEST_STEM
        ]

    def capitalised(self, word: str) -> str:
        """A word in lower case, with its first letter as a capital."""
        first = next((pair for pair in self.digraphs if word.startswith(pair)), word[:1])
        return self.upper(first) + word[len(first) :]

    def upper(self, word: str) -> str:
        """A word in capitals."""
        for pair in self.capitals:
            word = word.replace(pair[0], pair[1])
        return word.upper()


# Not "maybe", "anyone" or "everybody", which are as often right in two words.
_COMPOUNDS = """
    someone something somewhere somehow somewhat sometimes anything anywhere anyhow everything
    everywhere elsewhere another myself yourself himself herself itself ourselves yourselves
    themselves without within throughout instead outside alongside beforehand afterwards meanwhile
    otherwise likewise however whenever wherever whichever whoever whatever whereas whereby
    therefore thereby furthermore moreover although because already tomorrow
"""
ENGLISH = Language(
    code="en",
    clitics=("'s", "'d", "'ll", "'re", "'ve", "'ed", "'ing"),
    inflections=("s", "es", "ies/y", "ed", "ed/e", "ied/y", "ing", "ing/e", "er/e", "ers/e"),
    clipped_ends=("in",),  # goin'
    clipped_starts=("ti", "tw"),  # 'tis, 'twere
    titles=("mr", "mrs", "ms", "mx", "miss", "dr", "prof", "professor", "sir", "st", "rev", "sen"),
    connectives=("to", "into", "with", "for", "as", "not", "should be", "instead of", "vs", "vs."),
    mentions=("typo", "typos", "spelling", "misspelling", "misspellings", "misspelled", "misspelt"),
    variants=("ise/ize", "isi/izi", "isa/iza"),
    compounds=tuple(_COMPOUNDS.split()),
    possessive="'s",
)
CHINESE = Language(code="zh")


def profile(commonest: Collection[str], letters: str) -> Language:
    """The profile for a model with these commonest words and native letters."""
    code = _recognise(commonest)
    language = ENGLISH if code == ENGLISH.code else Language(code)
    return language._replace(capitals=capitals_of(letters))


def capitals_of(letters: str) -> tuple[str, ...]:
    """In an alphabet with a dotless i, the other keeps its dot as a capital."""
    return ("iİ", "ıI") if {"i", "ı"} <= {*letters} else ()


def taboo(commonest: Collection[str], code: str = "") -> list[str]:
    """The slurs and obscenities that a model with these commonest words must never write."""
    return _lists()[_recognise(commonest) or (code if code in _lists() else "en")][1].split()


def _recognise(commonest: Collection[str]) -> str:
    markers = {code: len({*commonest} & {*words.split()}) for code, (words, _) in _lists().items()}
    code = max(markers, key=markers.__getitem__)
    return code if markers[code] >= FEWEST_MARKERS else ""


@cache
def _lists() -> dict[str, tuple[str, str]]:
    """Each language's commonest words and taboo words. models/taboo.py writes them."""
    lines = Path(__file__).with_name("taboo.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {code: (commonest, words) for code, commonest, words in rows}


@lru_cache(2**10)
def _endings(inflections: tuple[str, ...], last: str) -> list[tuple[str, str, str]]:
    return [rule.partition("/") for rule in inflections if last in rule]


def folded(word: str) -> str:
    """A word as models store it: in lower case, with composed accents and a plain apostrophe."""
    if word.isascii():
        return word.lower()
    # Python lowers İ to an i and a second dot.
    return normalize("NFC", word).replace("İ", "i").lower().replace("’", "'")


def parts(phrase: str) -> list[str]:
    """The words that a folded name such as "scikit-learn" is checked as."""
    spaced = "".join(c if c == "'" or category(c)[0] in "LM" else " " for c in phrase)
    return [word for part in spaced.split() if (word := part.strip("'"))]


def unmarked(word: str) -> str:
    """A word without its accents."""
    if word.isascii():
        return word
    return "".join(letter for letter in normalize("NFD", word) if not combining(letter))
