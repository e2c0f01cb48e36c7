"""A language's letters, capitals, elisions and equivalent spellings, from its dictionary."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from unicodedata import category

from likelier.spelling.dictionary import Hunspell
from likelier.spelling.language import Language, capitals_of, folded, unmarked
from likelier.spelling.training.channel.letters import Letters, letter_uses
from likelier.spelling.training.hunspell.rules import Rules

# TRY may leave letters out, so these are added: those that this share of stems and affixes have.
USUAL_LETTER = 0.002
LATIN = range(0x180)  # of the accents that writers reach for by mistake, nearly all are in these
_ELISION = re.compile(r"[^\W\d_]+'")
_CLITIC = re.compile(r"'[^\W\d_]+")


def own_letters(rules: Rules) -> set[str]:
    """The letters of the language, in lower case."""
    parts = [stem for stem, _ in rules.stems] + rules.affixes("PFX") + rules.affixes("SFX")
    parts = parts[:: len(parts) // 50_000 + 1]
    counts = Counter(letter for part in parts for letter in set(part))
    usual = [letter for letter, count in counts.items() if count >= USUAL_LETTER * len(parts)]
    letters = folded(" ".join([*rules.written(rules.value("TRY")), *usual]))
    return {letter for letter in letters if category(letter)[0] in "LM"}


def profile(rules: Rules, code: str, own: set[str]) -> Language:
    """The profile of a dictionary's language."""
    language = Language(code, capitals_of("".join(own)))
    fold = language.folded

    def commonest(affixes: Iterable[re.Match[str] | None]) -> tuple[str, ...]:
        return tuple(a for a, _ in Counter(match[0] for match in affixes if match).most_common())

    rewrites = [map(fold, map(rules.written, row)) for row in rules.table("REP", 2)]
    pairs = [(typed.replace("_", " "), meant.replace("_", " ")) for typed, meant in rewrites]
    pairs += [(a, b) for group in groups(rules, language) for a in group for b in group]
    marked = {letter for letter in map(chr, LATIN) if letter.islower() and unmarked(letter) in own}
    return language._replace(
        clitics=commonest(map(_CLITIC.fullmatch, ["'s", *map(fold, rules.affixes("SFX"))])),
        elisions=commonest(map(_ELISION.match, map(fold, rules.affixes("PFX")))),
        digraphs=tuple(
            fold(pair) for _, pair in rules.table("OCONV", 2) if len(pair) == 2 and pair.isupper()
        ),
        rewrites=tuple(dict.fromkeys(f"{a}/{b}" for a, b in pairs if a != b and "/" not in a + b)),
        borrowed=tuple(sorted(marked - own)),
        withheld=_withheld(rules, language),
    )


def groups(rules: Rules, language: Language) -> list[list[str]]:
    """The groups of MAP: letters, or sequences in brackets, that are written for each other."""
    return [
        [*dict.fromkeys(language.folded(a + b) for a, b in re.findall(r"\(([^)]+)\)|(.)", group))]
        for (group,) in rules.table("MAP")
    ]


def alphabet(shares: Mapping[str, float], own: set[str], language: Language) -> Letters:
    """The alphabet of words with these shares. A wrong accent does not make a word foreign."""
    uses, borrowed = letter_uses(shares), language.borrowed
    ranked = sorted({*own, *borrowed, "'"}, key=lambda c: (c in borrowed, c == "'", -uses[c], c))
    return Letters("".join(ranked), len(ranked))


def _withheld(rules: Rules, language: Language) -> tuple[str, ...]:
    """The words that are not to be suggested, unless another stem spells them too."""
    words, rest = rules.unsuggested()
    if not words:
        return ()
    accepts = Hunspell(rest).accepts
    lowered = {language.folded(word) for word in words}
    return tuple(sorted(word for word in lowered if not accepts(language.capitalised(word))))
