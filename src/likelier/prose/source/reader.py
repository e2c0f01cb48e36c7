"""The prose of source code, and its strings and names, from the spans that a lexer finds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

from likelier.prose.kernel.characters import Prefiltered
from likelier.prose.markup.comments import read_comment
from likelier.prose.masks import (
    OBJECT,
    Change,
    Guard,
    Lexer,
    Prose,
    Span,
    assemble,
    inside,
    merge_objects,
    quoted,
    second_opinion,
    vetoed,
)

_MARKER = re.compile(
    r"(\n[ \t]*+(?:#+[:!'|=]?|//[/!]?<?|/\*+!?|\*+(?=\s|$)|<!--|<#|\{-|\(\*+|--\[\[|--+|;+|%+|!+"
    r"|=(?:begin|end)\b|'(?= )|\"(?= )|(?i:rem)\b))",
    re.M,
)
_CLOSER = Prefiltered(r"(?:\*/|-->|-\}|\*\)|#>)[ \t]*+$|=#", "*/", "-->", "-}", "*)", "#>", "=#")
_QUOTES = re.compile(r"""("{3}|'{3}|"|')""")
_BETWEEN_LINES = re.compile(r"\n?[ \t]*+")
_CGO = re.compile(r'\s{0,80}(?:import[ \t]*+(?:\(\s{0,80})?)?"C"')  # compiles the comment above it
_NAME = re.compile(r"\b[^\W\d]\w*")
_WORD = re.compile(r"[^\W\d_]{2}")
SEARCHES = 50  # for a word in some code take as long as listing its names


class Names:
    """The names in some code. They are not looked for until a word is in doubt."""

    def __init__(self, text: str, lexer: Lexer) -> None:
        self._text, self._lexer, self._asked = text, lexer, 0

    @cached_property
    def _code(self) -> str:
        gaps = _gaps(self._text, self._lexer(self._text))
        return " ".join([self._text[start:end] for start, end in gaps])

    @cached_property
    def _all(self) -> set[str]:
        return set(_NAME.findall(self._code))

    def __contains__(self, word: object) -> bool:
        self._asked += 1
        if self._asked <= SEARCHES and str(word) not in self._code:
            return False
        return word in self._all

    def guard(self, length: int) -> Guard:
        """A comment that names something must spell it as the code does."""
        return Guard(0, length, "the code has this name", growth=range(0), only=self)


def read_source(text: str, lexer: Lexer) -> Prose:
    """The mask of a program: its comments, docstrings and documentation."""
    mask, guards = _prose(text, lexer(text))
    # Few guards are ever asked, so they keep neither the mask nor the spans in memory.
    opinion = second_opinion(len(text), partial(_unsafe, text, lexer))
    return Prose(mask, (*guards, Names(text, lexer).guard(len(text)), opinion))


def _prose(text: str, spans: Iterable[Span]) -> Prose:
    return assemble(len(text), [_part(text, span) for span in _blocks(text, spans)])


def _unsafe(text: str, lexer: Lexer, changes: Sequence[Change]) -> set[Change]:
    """The changes that may not be in prose, or that would change the code around it."""
    from likelier.prose.safety.comments import unsafe_in_comment
    from likelier.prose.safety.markup import unsafe_in_markup
    from likelier.prose.source.second_opinion import changing_code, disputed

    spans = list(lexer(text))
    mask, unsafe = _prose(text, spans).mask, disputed(text, lexer, spans, changes)
    shown: list[Change] = []
    for start, end, kind in _blocks(text, spans):
        if kind == "text":
            shown += inside(changes, start, end)
        elif kind != "pod" and inside(changes, start, end):
            source = text[start:end]
            body = _QUOTES.sub(_blank_marker, source, 1) if kind == "docstring" else _bare(source)
            indent = _indent(text, start)
            line = start - len(indent)
            veto = partial(unsafe_in_comment, text[line:end], indent + body, mask[line:end])
            own = inside(changes, start, end)
            unsafe.update(vetoed(veto, own, line, end))
    if shown:
        unsafe |= unsafe_in_markup("jsx", text, mask, shown)
    rest = [change for change in changes if change not in unsafe]
    return unsafe | changing_code(text, lexer, spans, rest)


def _gaps(text: str, spans: Iterable[Span]) -> Iterator[tuple[int, int]]:
    done = 0
    for span in spans:
        yield done, span.start
        done = span.end
    yield done, len(text)


def _blocks(text: str, spans: Iterable[Span]) -> list[Span]:
    """The spans that hold prose. Comments on lines that follow one another are one block."""
    blocks: list[list[Any]] = []
    last: list[Any] = [0, 0, None]
    for start, end, kind in spans:
        if kind == last[2] == "comment" and _BETWEEN_LINES.fullmatch(text, last[1], start):
            last[1] = end
        elif kind != "string" and kind != "other":
            blocks.append(last := [start, end, kind])
            if start == 0 and text.startswith("#!"):
                last[0] = min(len(text.partition("\n")[0]), end)
    is_cgo = '"C"' in text
    return [
        Span(start, end, kind)
        for start, end, kind in blocks
        if _WORD.search(text, start, end) and not (is_cgo and _CGO.match(text, end))
    ]


def _part(text: str, span: Span) -> tuple[int, Prose]:
    start, end, kind = span
    body = text[start:end]
    if kind == "pod":
        from likelier.prose.markup.pod import read_pod

        return start, read_pod(body)
    if kind == "text":
        return start, Prose(_shown(text, start, end))
    guards = []
    # The first line gets its indent back, so that those below can be compared with it.
    indent = _indent(text, start)
    if quotes := kind == "docstring" and _QUOTES.match(body):
        body = body[quotes.end() : -len(quotes[1])]
        start += quotes.end()
        if quotes[1] == "'":
            guards.append(quoted(0, len(body)))
    else:
        body = _bare(body)
    prose = read_comment(indent + body)
    shift = len(indent)
    if not (shift or guards):
        return start, prose
    for guard in prose.guards:
        guards.append(guard._replace(start=max(guard.start - shift, 0), end=guard.end - shift))
    return start, Prose(prose.mask[shift:], tuple(guards))


def _shown(text: str, start: int, end: int) -> str:
    """JSX text. A word may go on in the entity, expression or element that it touches."""
    before, after = text[max(start - 80, 0) : start], text[end : end + 80]
    left = re.search(r"[;}]\Z|\w(?:</?\w+>)+\Z|</\w+>\Z", before)
    right = re.match(r"&(?!nbsp|quot|[mn]dash)|\{(?!['\"] )|<\w|(?:</\w+>)+\w", after)
    body = text[start:end].replace("\n", " ")
    mask = merge_objects((OBJECT if left else " ") + body + (OBJECT if right else " "))
    return mask[1:-1]


def _indent(text: str, start: int) -> str:
    """Blank space as wide as what stands on the line before `start`."""
    before = text[max(start - 200, 0) : start].rpartition("\n")[2]
    return _blank(before) if "\t" in before else " " * len(before)


def _bare(comment: str) -> str:
    pieces = _MARKER.split("\n" + comment)
    pieces[1::2] = map(_blank, pieces[1::2])
    return _CLOSER.sub(_blank_marker, "".join(pieces)[1:])


def _blank_marker(match: re.Match[str]) -> str:
    return _blank(match[0])


@lru_cache(256)
def _blank(marker: str) -> str:
    return re.sub(r"[^\t\n]", " ", marker)
