"""What `--identifiers` and `--strict` add. A rule's module is imported only when it is on."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from likelier.checker.typos import FILE_NAME, IDENTIFIER, Typo
from likelier.io.walk import absolute, is_catalogue
from likelier.prose import ProseReader, spans
from likelier.prose.masks import Span
from likelier.spelling import Corrector, Finding

RuleFinding = tuple[str, Finding]  # with the name of its rule


class Switches(NamedTuple):
    """Which rules are on. None leaves one to each file's settings."""

    identifiers: bool | None = None
    strict: bool | None = None


SPELLING_ONLY, BY_SETTINGS = Switches(False, False), Switches()


def identifier_findings(
    corrector: Corrector, path: Path, text: str, reader: ProseReader
) -> list[RuleFinding]:
    """The sure typos in the strings and names of a normalised text."""
    from likelier.checker.rules.identifiers import code_findings
    from likelier.checker.rules.translations import catalogue_spans, is_other_locale

    parts: Iterable[Span]
    if is_catalogue(path):
        parts = catalogue_spans(text, corrector.language)
    else:
        parts = () if is_other_locale(path, corrector.language) else reader.code(text)
    shown = spans.switched(text, text)[0]
    sure = code_findings(corrector, shown, parts, bilingual=is_catalogue(path))
    return [(IDENTIFIER, finding) for finding in sure]


def name_typos(corrector: Corrector, path: Path, folders: set[Path]) -> Iterator[Typo]:
    """Those of a file's name, and of each folder below the working one that is new to `folders`."""
    from likelier.checker.rules.identifiers import code_findings

    path, here = absolute(path), Path.cwd().resolve()
    above = [p for p in reversed(path.parents) if here in p.parents and p not in folders]
    folders.update(above)
    for name in (each.name for each in (*above, path)):
        for f in code_findings(corrector, name, [Span(0, len(name), "name")]):
            yield Typo(0, 0, 1, 1, f.word, f.suggestions, f.probability, None, None, FILE_NAME)
