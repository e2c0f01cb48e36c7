"""From a document to its typos. Every command and server goes this way.

A text is first scanned by itself: masked, decoded, and searched by the rules. Its
lattice is then judged with the evidence of its project, and the findings are located in the file.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from likelier.checker import conventions
from likelier.checker.document import Document
from likelier.checker.languages import (
    for_document,
    is_mostly_foreign,
    untranslated,
    with_repeats,
    without_marked,
)
from likelier.checker.links import LinkedWords
from likelier.checker.names import ProjectNames
from likelier.checker.rules import RuleFinding, code
from likelier.checker.rules.grammar import grammar_findings
from likelier.checker.rules.identifiers import Use
from likelier.checker.rules.strict import unknown_words
from likelier.checker.rules.suspects import ProjectParts
from likelier.checker.typos import (
    IDENTIFIER,
    MISSPELLING,
    UNKNOWN_WORD,
    Typo,
    edits_of,
    locate_typos,
    with_explanations,
)
from likelier.io.files import STDIN
from likelier.io.settings import Settings
from likelier.prose import ProseReader
from likelier.prose.masks import Guard, Prose
from likelier.spelling import Corrector, Finding
from likelier.spelling.evidence import Evidence, count_uses
from likelier.spelling.explanation import explanations
from likelier.spelling.lattice import Census, Lattice, Place


class Review:
    """What was found in one file, or why it was skipped. A binary file has no document."""

    def __init__(
        self,
        path: Path,
        document: Document | None = None,
        typos: Iterable[Typo] = (),
        skipped: str | None = None,
    ) -> None:
        self.path, self.document, self.typos, self.skipped = path, document, list(typos), skipped

    def fixed(self) -> bytes:
        """The file with the corrections that are safe."""
        assert self.document
        return self.document.edited(edits_of(self.typos))


class Draft(NamedTuple):
    """A document that is ready to be decoded."""

    document: Document
    reader: ProseReader
    guards: tuple[Guard, ...]
    corrector: Corrector
    whole: str | None = None  # its mask, unless it declares another language
    mask: str = ""  # that less what is marked as being in one
    readable: str = ""  # the text in which to look for sentences outside its prose


class Decoded(NamedTuple):
    """A draft's lattice, the sentences outside its prose, and their lattice."""

    lattice: Lattice
    sentences: code.Sentences
    of_sentences: Lattice


class Scan(NamedTuple):
    """What a document shows by itself. Offsets are those of its normalised text."""

    document: Document
    guards: tuple[Guard, ...]
    lattice: Lattice
    rule_findings: list[RuleFinding]
    is_foreign: bool  # it declares another language, or is mostly in one
    reader: ProseReader
    strings: Lattice = Lattice([], Census())  # of the sentences outside its prose
    mask_sample: str = ""  # a whole mask would take too much memory
    uses: list[Use] | None = None  # of suspect parts, once `with_uses` has found them

    @property
    def places(self) -> list[Place]:
        return self.lattice.places + self.strings.places


class Context(NamedTuple):
    """What a project's texts show. With no evidence, each line is judged by itself."""

    evidence: Evidence | None = None
    linked: Container[str] = ()  # the words that links to headings spell out
    names: ProjectNames | None = None
    confirm: bool = True  # get the slow second opinion, without which no correction may be written
    parts: ProjectParts | None = None  # without which no name is judged
    around: tuple[str, str] = ("", "")  # in a stream, the texts before and after this one


def decode_drafts(drafts: Sequence[Draft]) -> list[Decoded]:
    """Nearly all of this needs no GIL."""
    decoded: list[Decoded] = []
    for corrector, group in groupby(drafts, attrgetter("corrector")):
        own = list(group)
        masks = [draft.mask for draft in own]
        found = list(code.sentences_in([draft.readable for draft in own], masks))
        lattices = corrector._lattices(masks + [sentences.mask for sentences in found])
        decoded += map(Decoded, lattices, found, lattices[len(own) :])
    return decoded


def gather_context(scans: Iterable[Scan], texts: Sequence[str]) -> Context:
    """Count once, in all of a project's texts, the words that these scans have in doubt."""
    places = [place for scan in scans for place in scan.places]
    evidence = with_repeats(count_uses(places, texts), places, texts)
    return Context(evidence, LinkedWords(texts), ProjectNames(texts))


class Pipeline:
    """A corrector and the optional rules. The language server caches the last seven methods."""

    def __init__(
        self,
        corrector: Corrector,
        identifiers: bool = False,
        strict: bool = False,
        explains: bool = False,
        settings: Settings = Settings(),  # noqa: B008
    ) -> None:
        """The `settings` give its corrections and exemptions."""
        self.corrector, self.identifiers, self.strict = corrector, identifiers, strict
        self.explains, self.settings = explains, settings

    def changed(self, **options: Any) -> "Pipeline":
        """A pipeline with some other options."""
        return Pipeline(**vars(self) | options)

    def scan(self, document: Document, reader: ProseReader) -> Scan:
        """The stages that need no other file."""
        draft = self.draft(document, reader)
        [found] = code.sentences_in([draft.readable], [draft.mask])
        [of_sentences] = draft.corrector._lattices([found.mask])
        lattice = of_sentences if draft.whole is None else self.decode(draft.corrector, draft.mask)
        return self.scanned(draft, Decoded(lattice, found, of_sentences))

    def draft(self, document: Document, reader: ProseReader) -> Draft:
        """The stages of a scan before decoding."""
        text, language = document.normalised, self.corrector.language
        whole, guards = self.mask(text, reader)
        if language == "en" and any(guard.foreign for guard in guards):
            return Draft(document, reader, guards, self.corrector)
        mask = without_marked(whole, guards, language)
        readable = code.readable(document.path, text, language) if self.identifiers else ""
        corrector = for_document(self.corrector, document.path, mask, guards)
        return Draft(document, reader, guards, corrector, whole, mask, readable)

    def scanned(self, draft: Draft, decoded: Decoded) -> Scan:
        """The stages after it."""
        document, reader, guards, corrector, whole, mask, _ = draft
        lattice, sentences, of_sentences = decoded
        if whole is None:
            return Scan(document, guards, lattice, [], True, reader)
        found = conventions.corrections(self.settings, document.normalised, mask)
        is_foreign = is_mostly_foreign(lattice.census, mask, corrector.language)
        is_foreign |= mask is not whole and len(whole.split()) > 2 * lattice.census.words
        if not (is_foreign and corrector.language == "en"):
            english = corrector._only("en", mask)
            found += self.grammar(document.normalised, english) if english else ()
        if self.strict:
            found += ((UNKNOWN_WORD, word) for word in self.unknown_words(mask))
        strings, slips = code.scan_sentences(corrector, sentences, of_sentences)
        sample = whole[:: code.STRIDE] if self.identifiers else ""
        return Scan(document, guards, lattice, found + slips, is_foreign, reader, strings, sample)

    def typos(self, scan: Scan, context: Context) -> list[Typo]:
        """The stages that follow a scan. Evidence matters only if the scan has places."""
        found = self.findings(scan, context)
        found = conventions.applied(self.settings, scan.document, found, context.around)
        guards = [guard for guard in scan.guards if context.confirm or not guard.veto]
        names = context.names if context.confirm else None
        typos = locate_typos(scan.document, _apart(found), guards, context.linked, names)
        return self._explained(typos, scan, found) if self.explains and typos else typos

    def _explained(self, typos: list[Typo], scan: Scan, found: list[RuleFinding]) -> list[Typo]:
        from likelier.checker.rules.explanations import grammar_explanations

        text, confidence = scan.document.normalised, self.corrector.confidence
        why = explanations((finding for _, finding in found), scan.places, confidence)
        if scan.rule_findings and "en" in self.corrector.language.split(","):
            why += grammar_explanations(text, self.mask(text, scan.reader).mask, confidence)
        return with_explanations(typos, scan.document, why)

    def path_typos(self, path: Path, context: Context, folders: set[Path]) -> list[Typo]:
        """Those of a file's name, and of its folders that are new to `folders`."""
        if not (self.identifiers and context.parts) or path == STDIN:
            return []
        found = code.path_typos(self.corrector, context.parts, path, folders)
        return conventions.kept_in_path(self.settings, path, found)

    def with_uses(self, scan: Scan, parts: ProjectParts) -> Scan:
        """The first step of judging names. It needs no evidence, so it may be taken early."""
        if scan.uses is not None or not self.identifiers:
            return scan
        return scan._replace(uses=code.code_uses(parts, scan.document, self.corrector.language))

    def _in_code(
        self, scan: Scan, evidence: Evidence, parts: ProjectParts, taken: set[int]
    ) -> Iterator[Finding]:
        """The findings outside the prose, but for those at starts that are `taken`."""
        text, uses, mask = scan.document.normalised, self.with_uses(scan, parts).uses or [], ""
        judged = self.judge_strings(scan, evidence) if scan.strings.places else []
        in_sentences, in_parts = code.code_findings(self.corrector, parts, text, uses, judged)
        yield from in_sentences
        taken = taken.union(finding.start for finding in in_sentences)
        for finding in in_parts:
            if finding.start in taken:
                continue
            if code.may_be_prose(scan.mask_sample, finding.start, finding.word):
                mask = mask or self.mask(text, scan.reader).mask
                if code.is_prose(mask, finding.start, finding.word):
                    continue
            yield finding

    def typos_alone(self, document: Document, reader: ProseReader) -> list[Typo]:
        """Every stage, for a text that has no project."""
        scan = self.scan(document, reader)
        return self.typos(scan, gather_context([scan], [document.text]))

    def judge_places(self, path: Path, places: list[Place], evidence: Evidence) -> list[Finding]:
        """The findings at some places of the document whose census the evidence holds."""
        places = untranslated(places, evidence.census, path, self.corrector.language)
        return self.corrector.judge(places, evidence)

    def findings(self, scan: Scan, context: Context) -> list[RuleFinding]:
        findings = self.judge(scan, context.evidence) if scan.lattice.places else []
        found = [*((MISSPELLING, finding) for finding in findings), *scan.rule_findings]
        if self.identifiers and context.parts:
            taken = {finding.start for _, finding in found}
            in_code = self._in_code(scan, context.evidence or Evidence(), context.parts, taken)
            found += ((IDENTIFIER, finding) for finding in in_code)
        return found

    def grammar(self, text: str, mask: str) -> Iterable[RuleFinding]:
        return grammar_findings(text, mask, self.corrector.confidence)

    def mask(self, text: str, reader: ProseReader) -> Prose:
        return reader.read(text)

    def decode(self, corrector: Corrector, mask: str) -> Lattice:
        return corrector.lattice(mask, masked=True)

    def unknown_words(self, mask: str) -> Iterable[Finding]:
        return unknown_words(self.corrector, mask)

    def judge_strings(self, scan: Scan, evidence: Evidence) -> list[Finding]:
        places, census = scan.strings
        return self.judge_places(scan.document.path, places, evidence._replace(census=census))

    def judge(self, scan: Scan, evidence: Evidence | None) -> list[Finding]:
        places, census = scan.lattice
        if evidence is None:
            return self.corrector.judge(places)
        # A project shares its terms, but each file has its own writer.
        return self.judge_places(scan.document.path, places, evidence._replace(census=census))


def _apart(found: list[RuleFinding]) -> list[RuleFinding]:
    """The findings in order. Of two that overlap, the one that came first is kept."""
    kept, taken = [], set[int]()
    for rule, finding in found:
        if taken.isdisjoint(span := range(finding.start, max(finding.end, finding.start + 1))):
            taken.update(span)
            kept.append((rule, finding))
    return sorted(kept, key=lambda pair: pair[1].start)
