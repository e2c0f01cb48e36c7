"""What Word's and LibreOffice's formats share: paragraphs of runs, each a span of an XML part."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from io import BytesIO
from itertools import accumulate
from typing import IO, NamedTuple

from likelier.errors import LikelierError
from likelier.io import xml_parts
from likelier.io.package import Package
from likelier.io.xml_parts import Splice
from likelier.prose.masks import OBJECT, Change, Guard, Prose, merge_objects, second_opinion
from likelier.prose.office import TYPESCRIPT_SHARE, Extract
from likelier.prose.safety.markup import unsafe_in_markup
from likelier.prose.safety.regions import is_in_sentence
from likelier.prose.safety.rereading import applied

NOUN = "document"
AUTHOR = b"Likelier"  # of tracked changes
BODY = "paragraph"
PLACES = BODY, "text box", "shape", "image", "footnote", "endnote", "header", "footer", "comment"
# LibreOffice shows both the old word and the new of a tracked change in a comment.
UNTRACKABLE = "comment", "image", "shape"
TRACKED = "it touches a tracked change"
# Word keeps its encrypted files in the container of its old format.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# These make up about a fifth of English, and next to none of any other language.
_ENGLISH = re.compile(r"(?i)\b(?:the|and|of|to|that|with|which|this|from|you|it|have|are)\b")
ENGLISH_SHARE, FEWEST_WORDS = 0.1, 50
_SPACES = str.maketrans("\n\r\ufeff", "  \u2060")  # a line of the text is a paragraph


class Run(NamedTuple):
    """Text of one format. One with no `span` stands for an element, such as a tab."""

    text: str
    filler: str = ""  # what masks it, if it is not prose
    language: str = ""  # if it is marked as being in one
    monospaced: bool = False
    obstacle: str = ""  # why it may not be changed
    span: tuple[int, int] | None = None  # in its part
    markup: tuple[tuple[int, int], ...] = ()  # the spans of the tags that give it its format


THING, TAB, BREAK = Run("□", OBJECT), Run("\t", "\n"), Run(" ", "\n")
DELETION = Run("", obstacle=TRACKED)


@dataclass(eq=False, slots=True)
class Paragraph:
    """Its `place` is a kind, such as "footnote", and the offset of the element of that kind."""

    part: str
    place: tuple[str, int]
    runs: list[Run] = field(default_factory=list)
    copies: list["Paragraph"] = field(default_factory=list)  # kept for older programs

    @property
    def text(self) -> str:
        return "".join([run.text for run in self.runs]).translate(_SPACES)


class Cut(NamedTuple):
    """The share of a correction that falls to one run. Its offsets are in the run's text."""

    run: Run
    start: int
    end: int
    new: str

    @property
    def old(self) -> str:
        return self.run.text[self.start : self.end]


Correction = list[Cut]
Writer = Callable[[bytes, Sequence[Correction]], Iterable[Splice]]  # takes the XML of a part
Reader = Callable[[Package], list[Paragraph]]


def unpacked(source: IO[bytes]) -> Package:
    """The package in a file. Use it inside `reading`."""
    head = source.read(2**16)
    if head.startswith(COMPOUND_FILE):
        raise LikelierError(
            "The document is encrypted, or in Word's old format. Save a .docx without a password."
        )
    if not head.startswith(b"PK"):
        cause = "it is not the zip file that its name promises" if head else "the file is empty"
        raise LikelierError(f"The document cannot be read: {cause}.")
    return Package(source, NOUN)


def extracted(paragraphs: Sequence[Paragraph]) -> Extract:
    """The text and prose of a document's paragraphs."""
    prose = [run for paragraph in paragraphs for run in paragraph.runs if not run.filler]
    typed = sum(len(run.text) for run in prose if run.monospaced)
    is_typescript = typed > TYPESCRIPT_SHARE * sum(len(run.text) for run in prose)
    unmarked = "", _mistaken_language(prose)
    pieces, at = list[str](), 0
    languages, obstacles = list[Guard](), defaultdict[str, list[tuple[int, int]]](list)
    for paragraph in paragraphs:
        for run in paragraph.runs:
            start, at = at, at + len(run.text)
            filler = run.filler or OBJECT * (run.monospaced and not is_typescript)
            pieces.append(filler * len(run.text) or run.text.translate(_SPACES))
            if run.obstacle or not run.span:
                span = (start, at) if run.text else (start - 1, at + 1)
                obstacles[run.obstacle or "it holds a special character"].append(span)
            if run.language not in unmarked and not filler:
                if languages and (languages[-1].end, languages[-1].language) == (
                    start,
                    run.language,
                ):
                    start = languages.pop().start
                languages.append(Guard(start, at, "", language=run.language))
        pieces.append("\n")
        at += 1
    text, mask = _text(paragraphs), merge_objects("".join(pieces))
    guards = [Guard(0, at, why, veto=partial(_overlapping, its)) for why, its in obstacles.items()]
    guards.append(second_opinion(at, partial(_unsafe, text, mask, is_typescript)))
    lines = {n for n, paragraph in enumerate(paragraphs, 1) if paragraph.place[0] in UNTRACKABLE}
    return Extract(text, Prose(mask, (*languages, *guards)), list(_places(paragraphs)), lines)


def in_order(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    """The body comes first, so that the number of its paragraph is that of the line."""
    return sorted(paragraphs, key=lambda paragraph: PLACES.index(paragraph.place[0]))


def rewritten(
    package: Package, read: Reader, changes: Sequence[Change], retype: Writer, track: Writer | None
) -> bytes:
    """The document after changes to its extracted text. It is read back first."""
    paragraphs = read(package)
    starts = [0, *accumulate(len(paragraph.text) + 1 for paragraph in paragraphs)]
    by_paragraph = defaultdict[Paragraph, list[Change]](list)
    for change in changes:
        index = bisect_right(starts, change.start) - 1
        for paragraph in (paragraphs[index], *paragraphs[index].copies):
            by_paragraph[paragraph].append(change.moved(-starts[index]))
    by_part = defaultdict[str, defaultdict[Writer, list[Correction]]](lambda: defaultdict(list))
    for paragraph, own in by_paragraph.items():
        write = track if track and paragraph.place[0] not in UNTRACKABLE else retype
        by_part[paragraph.part][write] += _corrections(paragraph, own)
    parts = {}
    for part, work in by_part.items():
        xml = package.read(part)
        splices = (splice for write, its in work.items() for splice in write(xml, its))
        parts[part] = xml_parts.spliced(xml, splices)
    intended = applied(_text(paragraphs), changes)
    package.rewrite(sink := BytesIO(), parts, lambda new: _text(read(new)) == intended)
    return sink.getvalue()


def new_texts(corrections: Iterable[Correction]) -> Iterator[tuple[Run, str]]:
    """Each run that changes, with its new text."""
    changes = defaultdict[Run, list[Change]](list)
    for cut in (cut for correction in corrections for cut in correction):
        changes[cut.run].append(Change(*cut[1:]))
    for run, own in changes.items():
        if (new := applied(run.text, own)) != run.text:
            yield run, new


def around(marks: Mapping[Cut, bytes]) -> Iterator[tuple[Run, list[str], list[bytes]]]:
    """Each run with the texts that its cuts leave, and the markup that goes between those."""
    cuts = defaultdict[Run, list[Cut]](list)
    for cut in marks:
        cuts[cut.run].append(cut)
    for run, own in cuts.items():
        gaps = zip([0, *(cut.end for cut in own)], [*(cut.start for cut in own), None], strict=True)
        yield run, [run.text[start:end] for start, end in gaps], [marks[cut] for cut in own]


def tags(xml: bytes, run: Run) -> bytes:
    """The markup that opens a run."""
    return b"".join(xml[start:end] for start, end in run.markup)


def timestamp() -> bytes:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ").encode()


def _corrections(paragraph: Paragraph, changes: Iterable[Change]) -> Iterator[Correction]:
    runs = [run for run in paragraph.runs if run.text]
    starts = [0, *accumulate(len(run.text) for run in runs)]
    for start, end, new in changes:
        first = min(bisect_right(starts, start), len(runs)) - 1
        last = max(bisect_right(starts, end - 1), first + 1)
        cuts = [
            Cut(run, max(start - at, 0), min(end - at, len(run.text)), "")
            for run, at in zip(runs[first:last], starts[first:last], strict=True)
        ]
        if not all(cut.run.span for cut in cuts):
            raise LikelierError(f"“{new}” would replace a special character. Type it yourself.")
        shares = xml_parts.split_like([cut.old for cut in cuts], new)
        yield [cut._replace(new=share) for cut, share in zip(cuts, shares, strict=True)]


def _mistaken_language(prose: Sequence[Run]) -> str:
    """The language of most of a document, if that is English all the same.

    Those who write it as a second language often leave their program's setting as it is.
    """
    lengths = Counter[str]()
    for run in prose:
        lengths[run.language] += len(run.text)
    if not (main := max(lengths, key=lengths.__getitem__, default="")) or main == "en":
        return ""
    text = " ".join([run.text for run in prose if run.language == main])
    words = len(text.split())
    is_english = words >= FEWEST_WORDS and len(_ENGLISH.findall(text)) > ENGLISH_SHARE * words
    return main * is_english


def _text(paragraphs: Iterable[Paragraph]) -> str:
    return "".join([f"{paragraph.text}\n" for paragraph in paragraphs])


def _places(paragraphs: Iterable[Paragraph]) -> Iterator[str]:
    numbers = defaultdict[str, dict[tuple[str, int], int]](dict)
    for paragraph in paragraphs:
        kind, offset = paragraph.place
        yield f"{kind} {numbers[kind].setdefault((paragraph.part, offset), len(numbers[kind]) + 1)}"


def _overlapping(spans: Sequence[tuple[int, int]], changes: Sequence[Change]) -> Iterator[Change]:
    for change in changes:
        before = bisect_right(spans, (change.end,))
        if any(end > change.start for _, end in spans[max(before - 2, 0) : before]):
            yield change


def _unsafe(text: str, mask: str, is_typescript: bool, changes: Sequence[Change]) -> set[Change]:
    """Code is often pasted with no style. In a typescript, even its font does not show it."""
    loose = (change for change in changes if is_typescript and not is_in_sentence(mask, change))
    return {*unsafe_in_markup("office", text, mask, changes), *loose}
