"""From a document to its typos. Every command and server goes this way.

A text is first scanned by itself: masked, decoded, and searched by the optional rules. Its
lattice is then judged with the evidence of its project, and the findings are located in the file.
"""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from likelier.checker import conventions, rules
from likelier.checker.document import Document
from likelier.checker.languages import is_mostly_foreign, untranslated, without_marked
from likelier.checker.links import LinkedWords
from likelier.checker.names import ProjectNames
from likelier.checker.rules import RuleFinding
from likelier.checker.typos import (
    MISSPELLING,
    Typo,
    edits_of,
    locate_typos,
    normalised,
    with_explanations,
)
from likelier.io.settings import Settings
from likelier.prose import ProseReader
from likelier.prose.masks import Guard, Prose
from likelier.spelling import Corrector, Finding
from likelier.spelling.evidence import Evidence, count_uses
from likelier.spelling.explanation import explanations
from likelier.spelling.lattice import Census, Lattice, Place


@dataclass
class Review:
    """What was found in one file, or why it was skipped. A binary file has no document."""

    path: Path
    document: Document | None = None
    typos: list[Typo] = field(default_factory=list)
    skipped: str | None = None

    def fixed(self) -> bytes:
        """The file with the corrections that are safe."""
        assert self.document
        return self.document.edited(edits_of(self.typos))


class Scan(NamedTuple):
    """What a document shows by itself. Offsets are those of its normalised text."""

    document: Document
    guards: tuple[Guard, ...]
    lattice: Lattice
    rule_findings: list[RuleFinding]
    is_foreign: bool  # it declares another language, or is mostly in one


class Context(NamedTuple):
    """What a project's texts show. With no evidence, each line is judged by itself."""

    evidence: Evidence | None = None
    linked: Container[str] = ()  # the words that links to headings spell out
    names: ProjectNames | None = None
    confirm: bool = True  # get the slow second opinion, without which no correction may be written
    around: tuple[str, str] = ("", "")  # in a stream, the texts before and after this one


def gather_context(scans: Iterable[Scan], texts: Sequence[str]) -> Context:
    """Count once, in all of a project's texts, the words that these scans have in doubt."""
    places = (place for scan in scans for place in scan.lattice.places)
    return Context(count_uses(places, texts), LinkedWords(texts), ProjectNames(texts))


@dataclass
class Pipeline:
    """A corrector and the optional rules. The language server caches the last four methods."""

    corrector: Corrector
    identifiers: bool = False
    strict: bool = False
    explains: bool = False
    settings: Settings = field(default_factory=Settings)  # for its corrections and exemptions

    def scan(self, document: Document, reader: ProseReader) -> Scan:
        """The stages that need no other file."""
        text, found = normalised(document), list[RuleFinding]()
        mask, guards = self.mask(text, reader)
        if self.identifiers:
            found += rules.identifier_findings(self.corrector, document.path, text, reader)
        if self.corrector.language == "en" and any(guard.foreign for guard in guards):
            return Scan(document, guards, Lattice([], Census()), found, is_foreign=True)
        whole, mask = mask, without_marked(mask, guards, self.corrector.language)
        found += conventions.corrections(self.settings, text, mask)
        lattice = self.decode(text, mask)
        if self.strict:
            found += self.strict_findings(text, mask)
        is_foreign = is_mostly_foreign(lattice.census, mask, self.corrector.language)
        is_foreign |= mask is not whole and len(whole.split()) > 2 * lattice.census.words
        return Scan(document, guards, lattice, found, is_foreign)

    def typos(self, scan: Scan, context: Context) -> list[Typo]:
        """The stages that follow a scan. The context matters only if the lattice has places."""
        findings = self.judge(scan, context.evidence) if scan.lattice.places else []
        found = [*((MISSPELLING, finding) for finding in findings), *scan.rule_findings]
        found = conventions.applied(self.settings, scan.document, found, context.around)
        findings = sorted(finding for rule, finding in found if rule == MISSPELLING)
        scan = scan._replace(rule_findings=[each for each in found if each[0] != MISSPELLING])
        guards = [guard for guard in scan.guards if context.confirm or not guard.veto]
        names = context.names if context.confirm else None
        typos = locate_typos(scan.document, findings, guards, context.linked, names)
        if self.explains:
            why = explanations(findings, scan.lattice.places, self.corrector.confidence)
            typos = with_explanations(typos, scan.document, why)
        return _with_rule_findings(typos, scan)

    def typos_alone(self, document: Document, reader: ProseReader) -> list[Typo]:
        """Every stage, for a text that has no project."""
        scan = self.scan(document, reader)
        return self.typos(scan, gather_context([scan], [document.text]))

    def judge_places(self, path: Path, places: list[Place], evidence: Evidence) -> list[Finding]:
        """The findings at some places of the document whose census the evidence holds."""
        places = untranslated(places, evidence.census, path, self.corrector.language)
        return self.corrector.judge(places, evidence)

    def mask(self, text: str, reader: ProseReader) -> Prose:
        return reader.read(text)

    def decode(self, text: str, mask: str) -> Lattice:
        return self.corrector.lattice(mask, masked=True)

    def strict_findings(self, text: str, mask: str) -> Iterable[RuleFinding]:
        from likelier.checker.rules.strict import strict_findings

        return strict_findings(self.corrector, text, mask)

    def judge(self, scan: Scan, evidence: Evidence | None) -> list[Finding]:
        places, census = scan.lattice
        if evidence is None:
            return self.corrector.judge(places)
        # A project shares its terms, but each file has its own writer.
        return self.judge_places(scan.document.path, places, evidence._replace(census=census))


def _with_rule_findings(typos: list[Typo], scan: Scan) -> list[Typo]:
    """A word gets one typo: a misspelling, or else that of the first rule to find it."""
    if not scan.rule_findings:
        return typos
    taken = {at for typo in typos for at in range(typo.start, typo.end)}
    for rule in dict.fromkeys(rule for rule, _ in scan.rule_findings):
        findings = [finding for its_rule, finding in scan.rule_findings if its_rule == rule]
        for typo in locate_typos(scan.document, findings, (), ()):
            if typo.start not in taken:
                taken.add(typo.start)
                typos.append(typo._replace(rule=rule))
    return sorted(typos, key=lambda typo: typo.start)
