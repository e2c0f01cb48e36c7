"""Findings in a document's mask, located in the document, with the corrections that are safe."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from likelier.checker.document import Document
from likelier.checker.links import is_linked
from likelier.checker.names import ProjectNames
from likelier.io.decoding import BOM
from likelier.prose.masks import HAN, Change, Guard, inside, vetoed
from likelier.prose.spans import IGNORE
from likelier.runtime.regex import lazy_regex
from likelier.spelling import Finding, Suggestion
from likelier.spelling.explanation import Explanation
from likelier.spelling.results import Edit

LINE_END = r"\r\n?|\n"

# The rules that a typo may break. Only misspellings and the last three are ever fixed.
MISSPELLING, IDENTIFIER, FILE_NAME = "misspelling", "identifier", "file-name"
UNKNOWN_WORD, DOUBLED, ARTICLE, ORDINAL = "unknown-word", "doubled-word", "article", "ordinal"
UNUSED_WORD = "unused-word"

# What may touch a word in a legacy encoding. Anything else suggests bytes that were misread.
_LEGACY_NEIGHBOURS = lazy_regex(r"[\0-\x7f“”‘’„«»–—…¡¿\xa0，。、！？：；（）]*")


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
    explanation: Explanation | None = None  # if one was asked for, and a lattice decided


def edits_of(typos: Iterable[Typo]) -> list[Edit]:
    """The corrections that are safe to write."""
    return [Edit(typo.start, typo.end, typo.correction) for typo in typos if typo.correction]


def doubtful(typos: Iterable[Typo]) -> int:
    """How many are probably wrong, but have no correction that is sure enough."""
    return sum(not typo.correction and not typo.obstacle for typo in typos)


def locate_typos(
    document: Document,
    found: Sequence[tuple[str, Finding]],
    guards: Sequence[Guard],
    linked: Container[str],
    names: ProjectNames | None = None,
) -> list[Typo]:
    """Each finding comes with its rule, and has offsets in the normalised text, as guards do.

    `linked` words are in anchors.
    """
    rules = {finding.start: rule for rule, finding in found}
    located = list(_located(document, [finding for _, finding in found])) if found else []
    writes = {
        Change(finding.start, finding.end, finding.correction): finding.word
        for finding, *_ in located
        if finding.correction
    }
    obstacles = _obstacles(document, writes, guards, linked, names) if writes else {}
    return [
        Typo(
            start=start,
            end=start + len(finding.word),
            line=line,
            column=column + 1,
            word=finding.word,
            suggestions=finding.suggestions,
            probability=finding.probability,
            correction=None if finding.start in obstacles else finding.correction,
            obstacle=obstacles.get(finding.start),
            rule=rules[finding.start],
        )
        for finding, start, line, column in located
    ]


def with_explanations(
    typos: list[Typo], document: Document, explanations: Sequence[Explanation]
) -> list[Typo]:
    """Give each typo the explanation of its finding."""
    located = _located(document, [explanation.finding for explanation in explanations])
    starts = {finding.start: start for finding, start, *_ in located}
    found = {(starts.get(why.start), *why.suggestions): why for why in explanations}
    return [typo._replace(explanation=found.get((typo.start, *typo.suggestions))) for typo in typos]


def _located(
    document: Document, findings: Sequence[Finding]
) -> Iterator[tuple[Finding, int, int, int]]:
    """Each finding that counts, with its offset, line and column in the document."""
    text = document.normalised
    marks = [match.start() for match in re.finditer(IGNORE, text)]
    lines = _lines_and_columns(text, [*marks, *(finding.start for finding in findings)])
    first = len(BOM) * document.text.startswith(BOM)
    dropped, originals = len(document.text) - first - len(text), None
    if 0 < dropped < text.count("\n"):  # only some lines end in two characters
        originals = [first, *(match.end() for match in re.finditer(LINE_END, document.text))]
    ignored = {lines[mark][0] for mark in marks}
    for finding in findings:
        line, column = lines[finding.start]
        shift = first + (line - 1 if dropped else 0)
        start = originals[line - 1] + column if originals else finding.start + shift
        is_real = _is_whole(document, start, finding.word) and document.bears_out(finding)
        if is_real and line not in ignored:
            yield finding, start, line, column


def _lines_and_columns(text: str, offsets: Iterable[int]) -> dict[int, tuple[int, int]]:
    """Counting between a few offsets is far quicker than listing every line."""
    found, line, start, done = {}, 1, 0, 0
    for offset in sorted(offsets):
        if ends := text.count("\n", done, offset):
            line, start = line + ends, text.rfind("\n", done, offset) + 1
        found[offset], done = (line, offset - start), offset
    return found


def _obstacles(
    document: Document,
    words: Mapping[Change, str],
    guards: Sequence[Guard],
    linked: Container[str],
    names: ProjectNames | None,
) -> dict[int, str]:
    """Why each unsafe change is so, by its start. The slow tests get only what the quick leave."""
    found: dict[int, str] = {}

    def left() -> list[Change]:
        return [change for change in words if change.start not in found]

    for change in words:
        if not document.codec.can_encode(change.text):
            found[change.start] = document.codec.refusal
    found |= _guarded(left(), words, guards, linked)
    changes = left()
    for guard in guards:
        if guard.veto:
            unsafe = vetoed(guard.veto, changes, guard.start, guard.end)
            found |= {change.start: guard.reason for change in unsafe}
    for change in left():
        if names and names.has(words[change], document):
            found[change.start] = "the project has this name"
    # A change that is now left out may have made the room for another.
    return found | _guarded(left(), words, guards, linked)


def _guarded(
    changes: Sequence[Change],
    words: Mapping[Change, str],
    guards: Sequence[Guard],
    linked: Container[str],
) -> dict[int, str]:
    """The reason for each change that adds a banned character or outgrows its span."""
    guarding = defaultdict(list)
    for guard in guards:
        for change in inside(changes, guard.start, guard.end):
            if _holds(guard, words[change], linked):
                guarding[change].append(guard)
    found, growth = {}, Counter[Guard]()
    for change in changes:
        word, active = words[change], guarding[change]
        longer = len(change.text) - len(word)
        for guard in active:
            adds_banned = any(change.text.count(mark) > word.count(mark) for mark in guard.banned)
            if adds_banned or growth[guard] + longer not in guard.growth:
                found[change.start] = guard.reason
                break
        else:
            growth.update(dict.fromkeys(active, longer))
    return found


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


def moved(finding: Finding, by: int) -> Finding:
    return Finding(finding.start + by, finding.end + by, *finding[2:])
