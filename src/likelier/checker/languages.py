"""Recognises a page in another language than the model's, and spares its words."""

import re
from pathlib import Path

from likelier.io.walk import absolute
from likelier.spelling.lattice import Census, Place

# The share of foreign words that makes a page a translation, if only a partial one.
TRANSLATED, TRANSLATED_BY_PATH = 0.25, 0.1
FEWEST_FOREIGN = 3  # a typo or two may look foreign
FEWEST_KNOWN = 3  # words, by which a line of a translation shows that it is not translated
SAMPLE = 2**14  # characters that show a text's script

# Languages in Latin script, as in docs/fr/ or README.pt-BR.md. Only their words look like typos.
_LANGUAGE_IN_PATH = re.compile(
    r"(?i)[/._-](af|ca|cs|cy|da|de|en|eo|es|et|eu|fi|fr|ga|gl|hr|hu|id|it|lt|lv|ms|nb|nl|nn|no|pl"
    r"|pt|ro|sk|sl|sq|sv|tr|vi)(?:[-_][a-z]{2})?(?=[/.].)"
)
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u2e80-\ud7ff]+")


def is_mostly_foreign(census: Census, mask: str, language: str) -> bool:
    """The census overlooks words in another script, so an English model also counts letters."""
    if census.foreign > max(census.words / 2, FEWEST_FOREIGN):
        return True
    sample = mask[:SAMPLE]
    if language != "en" or sample.isascii() or not (runs := _OTHER_SCRIPT.findall(sample)):
        return False
    # In bytes, a Chinese character weighs about as much as the letters that would translate it.
    return len("".join(runs).encode()) > len(re.sub("[^A-Za-z]+", "", sample))


def untranslated(places: list[Place], census: Census, path: Path, language: str) -> list[Place]:
    """The places of a document that are worth judging.

    A heading or a cell is too short to show its language, so it takes that of its page.
    """
    share = census.foreign / max(census.words, 1)
    is_translation = (share >= TRANSLATED and census.foreign >= FEWEST_FOREIGN) or (
        share >= TRANSLATED_BY_PATH and _names_other_language(path, language)
    )
    if not is_translation:
        return places
    return [p for p in places if p.passage.known - p.passage.foreign >= FEWEST_KNOWN]


def _names_other_language(path: Path, language: str) -> bool:
    codes = _LANGUAGE_IN_PATH.findall(absolute(path).as_posix())
    return bool(codes) and codes[-1].lower() != language
