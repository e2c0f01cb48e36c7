"""What `identifiers` adds: typos outside a file's prose, and in its path. None is ever written."""

import os
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from likelier.checker.document import Document
from likelier.checker.rules import RuleFinding, english
from likelier.checker.rules.grammar import grammar_findings
from likelier.checker.rules.identifiers import SURE, Use, part_findings, suspect_uses
from likelier.checker.rules.suspects import ProjectParts, parts_of
from likelier.checker.rules.translations import catalogue_messages, is_other_locale
from likelier.checker.typos import FILE_NAME, Typo, moved
from likelier.io.walk import is_catalogue
from likelier.prose import spans
from likelier.spelling import Corrector, Finding
from likelier.spelling.kernel.runs import sentences
from likelier.spelling.kernel.tokens import split
from likelier.spelling.lattice import Lattice, Place

KNOWN_SHARE = 0.7  # of the other words of a sentence; a list of names or a command has fewer
# Strings are full of terms and test data. So the decoder must be more certain there than in prose,
# and a short unknown word must be a plausible typo as the part of a name too.
SURE_IN_SENTENCE, PLAUSIBLE = 0.8, 0.05
SHORT = 8  # letters; a longer term is seldom near a word by chance
TINY = 4  # letters; in a name, such a typo as "teh" passes for an abbreviation
REACH = 100  # characters of the chunk that holds a part
STRIDE = 4  # a sample of a mask has one character in so many


class Sentences(NamedTuple):
    """Those outside a text's prose, as in strings and in the comments of examples."""

    spans: list[tuple[int, int]]
    lines: str  # with a blank one between
    mask: str  # of the lines


def readable(path: Path, text: str, language: str) -> str:
    """A normalised text, without what it switches off and what it has in other languages."""
    text = spans.switched(text, text)[0]
    if is_catalogue(path):
        return catalogue_messages(text, language)
    return "" if is_other_locale(path, language) else text


def sentences_in(texts: list[str], masks: list[str]) -> Iterator[Sentences]:
    """Those of each readable text, each as a line of prose."""
    for text, found in zip(texts, sentences(texts, masks), strict=True):
        lines = "\n\n".join([text[start:end] for start, end in found])
        yield Sentences(found, lines, lines and spans.finish(lines))


def scan_sentences(
    corrector: Corrector, found: Sentences, lattice: Lattice
) -> tuple[Lattice, list[RuleFinding]]:
    """The lattice of their mask, and what the rules find, with the offsets of their text."""
    if not found.spans:
        return lattice, []
    starts = [0, *accumulate([end - start + 2 for start, end in found.spans])]

    def shift(at: int) -> int:
        line = bisect_right(starts, at) - 1
        return found.spans[line][0] - starts[line]

    places = list(filter(_is_in_sentence, lattice.places))
    for place in places:
        by = shift(place.start)
        place.start, place.end = place.start + by, place.end + by
    english = corrector._only("en", found.mask)
    slips = grammar_findings(found.lines, english, 1, in_code=True) if english else ()
    moved_slips = [(rule, moved(slip, shift(slip.start))) for rule, slip in slips]
    return Lattice(places, lattice.census), moved_slips


def code_uses(project: ProjectParts, document: Document, language: str) -> list[Use]:
    """Each use of a part that may be a typo. Those include the words of the prose."""
    path = document.path
    if not (is_catalogue(path) or project.may_have_typos(document.text)):
        return []
    if not (text := readable(path, document.normalised, language)):
        return []
    with project.holding(text if is_catalogue(path) else document.text) as parts:
        return list(suspect_uses(project, path, text, parts))


def code_findings(
    corrector: Corrector,
    project: ProjectParts,
    text: str,
    uses: list[Use],
    in_sentences: list[Finding],
) -> tuple[list[Finding], list[Finding]]:
    """Of the decoder's findings in sentences, the sure ones, and then the typos among the uses."""
    sure = [f._replace(correction=None) for f in in_sentences if f.probability >= SURE_IN_SENTENCE]
    in_parts = list(part_findings(corrector, project, text, uses, PLAUSIBLE if sure else SURE))
    doubted = {finding.start for finding in in_parts}
    sure = [f for f in sure if f.start in doubted or not _may_be_term(corrector, f)]
    return sure, [finding for finding in in_parts if finding.probability >= SURE]


def _may_be_term(corrector: Corrector, finding: Finding) -> bool:
    """Whether it is a short unknown word that lacks more than an apostrophe."""
    word, meant = finding.word, finding.suggestions[0].word
    is_plain = corrector.language == "en" and word.isascii() and word.isalpha()
    if not is_plain or len(word) > SHORT or word in corrector:
        return False
    return meant.replace("'", "") != word and not (len(word) <= TINY and english.is_listed(word))


def may_be_prose(sample: str, start: int, part: str) -> bool:
    """Whether the sample of a mask agrees with a part."""
    return sample.startswith(part[-start % STRIDE :: STRIDE], -(-start // STRIDE))


def is_prose(mask: str, start: int, part: str) -> bool:
    """Whether the decoder has had its say on a part. It skips names and lone words in capitals."""
    if part.isupper() or not mask.startswith(part, start):
        return False
    head = mask[max(start - REACH, 0) : start + 1].split()[-1]
    chunk = head[:-1] + mask[start : start + REACH].split()[0]
    return any(word.lstrip("^").split("'")[0].split("’")[0] == part for word in split(chunk))


def path_typos(
    corrector: Corrector, project: ProjectParts, path: Path, folders: set[Path]
) -> Iterator[Typo]:
    """Those of the `names_in_path`."""
    for name in names_in_path(path, folders):
        uses = suspect_uses(project, Path("/", name), name, parts_of(name))
        for f in part_findings(corrector, project, name, uses):
            yield Typo(0, 0, 1, 1, f.word, f.suggestions, f.probability, None, None, FILE_NAME)


def names_in_path(path: Path, folders: set[Path]) -> list[str]:
    """Those of each folder below the working one that is new to `folders`, and then the file's."""
    if (folder := path.parent) in folders:
        return [path.name]
    real, here, above = Path(os.path.realpath(folder)), Path.cwd().resolve().parts, list[Path]()
    while real.parts[:-1][: len(here)] == here and real not in folders:
        above.insert(0, real)
        real = real.parent
    folders.update(above, [folder])
    return [each.name for each in (*above, path)]


def _is_in_sentence(place: Place) -> bool:
    passage = place.passage
    return passage.known >= max(KNOWN_SHARE * (passage.words - 1), 2)
