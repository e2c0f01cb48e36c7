"""What a project decides for itself, whatever the model finds: corrections, and what to spare.

Nothing is searched or imported until a text has a finding, so a clean file costs nothing.
"""

from collections.abc import Iterable
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.rules import RuleFinding
from likelier.checker.typos import MISSPELLING, Typo
from likelier.io.settings import Settings
from likelier.prose.spans import mask_each
from likelier.spelling import Finding

_OWN = "correction"  # the rule of the user's own, until `applied` has put them in place
_CELL = Path("a cell")


def corrections(settings: Settings, text: str, mask: str) -> list[RuleFinding]:
    """What the user's own corrections find in the prose of a normalised text."""
    if not settings.corrections:
        return []
    from likelier.checker.conventions.replacements import replacements_of

    return [(_OWN, found) for found in replacements_of(settings.corrections).findings(text, mask)]


def applied(
    settings: Settings,
    document: Document,
    found: list[RuleFinding],
    around: tuple[str, str] = ("", ""),
) -> list[RuleFinding]:
    """The findings that nothing spares. A user's correction displaces any that it overlaps."""
    return found and _applied(settings, document.path, document.normalised, found, around)


def in_cell(settings: Settings, value: str, findings: Iterable[Finding]) -> list[Finding]:
    """The findings of a table's cell, given those of the model."""
    found = [(MISSPELLING, finding) for finding in findings]
    found += corrections(settings, value, mask_each([value])[0])
    return sorted(finding for _, finding in found and _applied(settings, _CELL, value, found))


def _applied(
    settings: Settings,
    path: Path,
    text: str,
    found: list[RuleFinding],
    around: tuple[str, str] = ("", ""),
) -> list[RuleFinding]:
    from likelier.checker.conventions.exemptions import Exemptions

    exempt = Exemptions(settings, path, text, around)
    own = [finding for rule, finding in found if rule == _OWN]
    taken = {at for finding in own for at in range(finding.start, finding.end)}
    return [(MISSPELLING, finding) for finding in own if not exempt.covers(finding)] + [
        (rule, finding)
        for rule, finding in found
        if taken.isdisjoint(range(finding.start, finding.end)) and not exempt.spares(finding)
    ]


def kept_in_path(settings: Settings, path: Path, typos: Iterable[Typo]) -> list[Typo]:
    """Of the typos in the names of a file and its folders, those that nothing spares."""
    if not settings.file_names or not (typos := list(typos)):
        return []
    from likelier.checker.conventions.exemptions import Exemptions

    def is_spared(word: str) -> bool:
        name = next((name for name in reversed(path.absolute().parts) if word in name), word)
        at = name.index(word)
        return Exemptions(settings, path, name).spares(
            Finding(at, at + len(word), word, [], 1, None)
        )

    return [typo for typo in typos if not is_spared(typo.word)]
