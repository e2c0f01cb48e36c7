"""Recognises a page in another language than the model's, and spares its words.

A `language` is a corrector's, so several models give their codes with commas between.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from likelier.io.walk import absolute
from likelier.prose.masks import HAN, OBJECT, Guard, merge_objects
from likelier.runtime.regex import lazy_regex
from likelier.spelling import Corrector
from likelier.spelling.evidence import Evidence
from likelier.spelling.lattice import Census, Lattice, Place

# The share of foreign words that makes a page a translation, if only a partial one.
TRANSLATED, TRANSLATED_BY_PATH = 0.25, 0.1
FEWEST_FOREIGN = 3  # a typo or two may look foreign
FEWEST_KNOWN = 3  # words, by which a line of a translation shows that it is not translated
SAMPLE = 2**14  # characters that show a text's script

# Languages in Latin script, as in docs/fr/ or README.pt-BR.md. Only their words look like typos.
_LANGUAGE_IN_PATH = lazy_regex(
    r"(?i)[/._-](af|ca|cs|cy|da|de|en|eo|es|et|eu|fi|fr|ga|gl|hr|hu|id|it|lt|lv|ms|nb|nl|nn|no|pl"
    r"|pt|ro|sk|sl|sq|sv|tr|vi)(?:[-_][a-z]{2})?(?=[/.].)"
)
# Greek to Hangul, less symbols. A class that lists these is slow to compile.
_OTHER_SCRIPT = "[^\0-\u036f\u1e00-\u2e7f\ud800-\U0010ffff]+"


def is_mostly_foreign(census: Census, mask: str, language: str) -> bool:
    """The census overlooks words in another script, so an English model also counts letters."""
    if census.foreign > max(census.words / 2, FEWEST_FOREIGN):
        return True
    sample = mask[:SAMPLE].replace(OBJECT, "")
    if language != "en" or sample.isascii() or not (runs := re.findall(_OTHER_SCRIPT, sample)):
        return False
    # In bytes, a Chinese character weighs about as much as the letters that would translate it.
    return len("".join(runs).encode()) > len(re.findall("[A-Za-z]", sample))


def for_document(corrector: Corrector, path: Path, mask: str, guards: Sequence[Guard]) -> Corrector:
    """With several models, one that expects the language that a document shows or declares."""
    if "," not in corrector.language:
        return corrector
    lengths = Counter[str]()
    for guard in guards:
        lengths[guard.language] += guard.end - guard.start
    marked = (code for code, length in lengths.items() if code and 2 * length > len(mask))
    return corrector._for_document(mask, next(marked, "") or _named_by(path))


def with_repeats(evidence: Evidence, places: Iterable[Place], texts: Iterable[str]) -> Evidence:
    """The evidence, and what the texts show of any places in Chinese, which has no spaces."""
    if not (chinese := [place for place in places if _is_chinese(place)]):
        return evidence
    from likelier.spelling.engines.neural.repeats import count_repeats

    return evidence._replace(uses={**evidence.uses, **count_repeats(texts, chinese).uses})


def without_marked(mask: str, guards: Sequence[Guard], language: str) -> str:
    """The mask less the spans that the document marks as being in other languages."""
    own, marked = language.split(","), [g for g in guards if g.language and not g.foreign]
    if len(own) > 1 and marked:
        mask = _on_own_lines(mask, marked)
    others = sorted(guard[:2] for guard in marked if guard.language not in own)
    pieces, done = list[str](), 0
    for start, end in others:
        pieces += mask[done:start], re.sub(r"\S", OBJECT, mask[max(start, done) : end])
        done = max(done, end)
    return merge_objects("".join([*pieces, mask[done:]])) if others else mask


def untranslated(places: list[Place], census: Census, path: Path, language: str) -> list[Place]:
    """The places of a document that are worth judging.

    A heading or a cell is too short to show its language, so it takes that of its page.
    """
    is_hinted = census.foreign > TRANSLATED_BY_PATH * census.words
    if not (_is_translation(census) or (is_hinted and _names_other_language(path, language))):
        return places
    return [place for place in places if _shows_its_language(place)]


def untranslated_so_far(
    lattice: Lattice, mask: str, seen: Census, corrector: Corrector
) -> list[Place]:
    """`untranslated` for a stretch of a stream, of which `seen` counts what came before.

    Only the lines above a place count, so where the stream was cut makes no difference.
    """
    if seen.foreign + lattice.census.foreign < max(FEWEST_FOREIGN, TRANSLATED * seen.words):
        return lattice.places  # no line of it can be in a translation
    kept, done = [], 0
    for place in lattice.places:
        if not _shows_its_language(place):
            if (start := mask.rfind("\n", done, place.start) + 1) > done:
                seen, done = (
                    seen.plus(corrector.lattice(mask[done:start], masked=True).census),
                    start,
                )
            if _is_translation(seen):
                continue
        kept.append(place)
    return kept


def _on_own_lines(mask: str, spans: Sequence[Guard]) -> str:
    """So that each span is a passage, and does not take the language of its sentence."""
    characters = list(mask)
    for start, end, *_ in spans:
        for at in mask.rfind(" ", max(start - 2, 0), start + 1), mask.find(" ", end - 1, end + 2):
            if at >= 0:
                characters[at] = "\n"
    return "".join(characters)


def _shows_its_language(place: Place) -> bool:
    return _is_chinese(place) or place.passage.known - place.passage.foreign >= FEWEST_KNOWN


def _is_chinese(place: Place) -> bool:
    return HAN[0] <= place.readings[0].word[:1] <= HAN[-1]


def _is_translation(census: Census) -> bool:
    return census.foreign >= max(FEWEST_FOREIGN, TRANSLATED * census.words)


def _names_other_language(path: Path, language: str) -> bool:
    return _named_by(path) not in ("", *language.split(","))


def _named_by(path: Path) -> str:
    return "".join(_LANGUAGE_IN_PATH.findall(absolute(path).as_posix())[-1:]).lower()
