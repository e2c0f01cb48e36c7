"""Findings in a document's mask, placed in the document, with the corrections that are safe."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from likelier.checker.document import Document
from likelier.checker.links import is_linked
from likelier.io.decoding import BOM
from likelier.prose.masks import HAN, Guard
from likelier.prose.spans import IGNORE
from likelier.spelling import Finding, Suggestion
from likelier.spelling.results import Edit

LINE_END = r"\r\n?|\n"

# The rules that a typo may break. Only the first is ever fixed.
MISSPELLING, IDENTIFIER, FILE_NAME = "misspelling", "identifier", "file-name"
UNKNOWN_WORD, DOUBLED, ARTICLE = "unknown-word", "doubled-word", "article"

# What may touch a word in a legacy encoding. Anything else suggests bytes that were misread.
_LEGACY_NEIGHBOURS = re.compile(r"[\0-\x7f“”‘’„«»–—…¡¿\xa0，。、！？：；（）]*")


class Typo(NamedTuple):
    """A finding in a document. Lines and columns start at 1, and columns count characters."""

    start: int
    end: int
    line: int
    column: int
    word: str
    suggestions: list[Suggestion]
    probability: float
    correction: str | None  # what fix writes, if anything
    obstacle: str | None  # why a likely correction is not safe to write
    rule: str = MISSPELLING
    field: str | None = None  # a table's column. The line is then a row, and offsets are in `cell`
    cell: str = ""


def edits_of(typos: Iterable[Typo]) -> list[Edit]:
    """The corrections that are safe to write."""
    return [Edit(typo.start, typo.end, typo.correction) for typo in typos if typo.correction]


def doubtful(typos: Iterable[Typo]) -> int:
    """How many are probably wrong, but have no correction that is sure enough."""
    return sum(not typo.correction and not typo.obstacle for typo in typos)


def normalised(document: Document) -> str:
    """The text that readers see: no byte order mark, and one kind of line end."""
    text = document.text.removeprefix(BOM)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def place_typos(
    document: Document, findings: Sequence[Finding], guards: Sequence[Guard], linked: Container[str]
) -> Iterator[Typo]:
    """Findings and guards have offsets in the normalised text. `linked` words are in anchors."""
    if not findings:
        return
    text = normalised(document)
    marks = [match.start() for match in re.finditer(IGNORE, text)]
    lines = _lines_and_columns(text, [*marks, *(finding.start for finding in findings)])
    first = len(BOM) * document.text.startswith(BOM)
    originals = None
    if len(text) != len(document.text):
        originals = [first, *(match.end() for match in re.finditer(LINE_END, document.text))]
    ignored = {lines[mark][0] for mark in marks}
    guarding = _guards_by_finding(findings, guards)
    growth: Counter[Guard] = Counter()
    for index, finding in enumerate(findings):
        word, correction = finding.word, finding.correction
        line, column = lines[finding.start]
        start = originals[line - 1] + column if originals else finding.start
        if line in ignored or not _is_whole(document, start, word):
            continue
        active = [g for g in guarding.get(index, ()) if correction and _holds(g, word, linked)]
        obstacle = _obstacle(document, active, growth, word, correction) if correction else None
        yield Typo(
            start=start,
            end=start + len(word),
            line=line,
            column=column + 1,
            word=word,
            suggestions=finding.suggestions,
            probability=finding.probability,
            correction=None if obstacle else correction,
            obstacle=obstacle,
        )


def _lines_and_columns(text: str, offsets: Iterable[int]) -> dict[int, tuple[int, int]]:
    """Counting between a few offsets is far quicker than listing every line."""
    found, line, start, done = {}, 1, 0, 0
    for offset in sorted(offsets):
        if ends := text.count("\n", done, offset):
            line, start = line + ends, text.rfind("\n", done, offset) + 1
        found[offset], done = (line, offset - start), offset
    return found


def _guards_by_finding(
    findings: Sequence[Finding], guards: Sequence[Guard]
) -> dict[int, list[Guard]]:
    starts = [finding.start for finding in findings]
    guarding = defaultdict(list)
    for guard in guards:
        for index in range(bisect_left(starts, guard.start), bisect_left(starts, guard.end)):
            guarding[index].append(guard)
    return guarding


def _holds(guard: Guard, word: str, linked: Container[str]) -> bool:
    if guard.if_linked:
        return any(is_linked(part, linked) for part in word.split())
    return guard.only is None or any(part in guard.only for part in word.split())


def _is_whole(document: Document, start: int, word: str) -> bool:
    """Whether the word stands there in the file, and is no fragment of a misread one."""
    end = start + len(word)
    neighbours = document.text[max(start - 1, 0) : start] + document.text[end : end + 1]
    trusted = (
        document.codec.name.startswith("utf")
        or _LEGACY_NEIGHBOURS.fullmatch(neighbours)
        or re.match(f"[{HAN}]", word)  # it is found only in a sentence that reads well
    )
    return bool(trusted) and document.text.startswith(word, start)


def _obstacle(
    document: Document, guards: list[Guard], growth: Counter[Guard], word: str, correction: str
) -> str | None:
    if not document.codec.can_encode(correction):
        return document.codec.refusal
    change = len(correction) - len(word)
    for guard in guards:
        adds_banned = any(correction.count(mark) > word.count(mark) for mark in guard.banned)
        if adds_banned or growth[guard] + change not in guard.growth:
            return guard.reason
    growth.update(dict.fromkeys(guards, change))
    return None


def moved(finding: Finding, by: int) -> Finding:
    return Finding(finding.start + by, finding.end + by, *finding[2:])
