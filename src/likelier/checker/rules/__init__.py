"""What `--identifiers` and `--strict` add to one text, for `check` and for editors."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.files.project import Project
from likelier.checker.files.triage import TABLE, UNKNOWN
from likelier.checker.review import Draft, is_foreign, judge
from likelier.checker.typos import FILE_NAME, IDENTIFIER, Typo, normalised, place_typos
from likelier.io.walk import BOILERPLATE, absolute, is_translation
from likelier.prose import ProseReader, spans
from likelier.prose.masks import Span
from likelier.spelling import Corrector, Finding

DATA_SUFFIXES = (".arb", ".strings", ".xlf", ".xliff", ".resx", ".ftl")  # translations


def typos_alone(
    document: Document, reader: ProseReader, corrector: Corrector, *, strict: bool
) -> list[Typo]:
    """What `check` reports of a text that has no project and no name."""
    draft = Draft(document, reader, corrector)
    if draft.places:
        judge([draft], Project(None))
    found = strict_rule_findings(corrector, normalised(document), reader) if strict else []
    return with_findings(draft.review.typos, document, found)


def is_data(path: Path, skipped: str) -> bool:
    """Whether `identifiers` reads a file that is skipped for this reason."""
    is_messages = is_translation(path) or path.suffix.lower() in DATA_SUFFIXES
    return skipped == TABLE or (is_messages and skipped in (UNKNOWN, BOILERPLATE))


def identifier_findings(
    corrector: Corrector, path: Path, text: str, reader: ProseReader | str
) -> list[tuple[str, Finding]]:
    """Those of a normalised text. A file with no reader is data."""
    from likelier.checker.rules.identifiers import code_findings
    from likelier.checker.rules.translations import catalogue_spans, is_other_locale

    parts: Iterable[Span]
    if is_translation(path):
        parts = catalogue_spans(text, corrector.language)
    elif is_other_locale(path, corrector.language):
        parts = ()
    elif isinstance(reader, str):
        parts = (Span(*line.span(), "string") for line in re.finditer(r".+", text))
    else:
        parts = reader.code(text)
    shown = spans.switched(text, text)[0]
    sure = code_findings(corrector, shown, parts, bilingual=is_translation(path))
    return [(IDENTIFIER, finding) for finding in sure]


def strict_rule_findings(
    corrector: Corrector, text: str, reader: ProseReader
) -> list[tuple[str, Finding]]:
    """Those of a normalised text, unless it declares another language."""
    from likelier.checker.rules.strict import strict_findings

    mask, guards = reader.read(text)
    return [] if is_foreign(guards, corrector) else list(strict_findings(corrector, text, mask))


def with_findings(
    old: list[Typo], document: Document, found: list[tuple[str, Finding]]
) -> list[Typo]:
    """Some typos, and the findings of rules on the words that they leave, in order."""
    if not found:
        return old
    taken = {at for typo in old for at in range(typo.start, typo.end)}
    added = []
    for rule in dict.fromkeys(rule for rule, _ in found):
        findings = [finding for its, finding in found if its == rule]
        for typo in place_typos(document, findings, (), ()):
            if typo.start not in taken:
                taken.add(typo.start)
                added.append(typo._replace(rule=rule))
    return sorted(old + added, key=lambda typo: typo.start)


def name_typos(corrector: Corrector, path: Path, folders: set[Path]) -> Iterator[Typo]:
    """Those of a file's name, and of each folder below the working one that is new to `folders`."""
    from likelier.checker.rules.identifiers import code_findings

    place, here = absolute(path), Path.cwd().resolve()
    above = [p for p in reversed(place.parents) if here in p.parents and p not in folders]
    folders.update(above)
    for name in (each.name for each in (*above, place)):
        for f in code_findings(corrector, name, [Span(0, len(name), "name")]):
            yield Typo(0, 0, 1, 1, f.word, f.suggestions, f.probability, None, None, FILE_NAME)
