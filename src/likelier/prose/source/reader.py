"""The prose of source code, and its strings and names, from the spans that a lexer finds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

from likelier.prose.kernel.programs import indented, prose_blocks
from likelier.prose.markup.comments import read_comment
from likelier.prose.masks import (
    OBJECT,
    Change,
    Guard,
    Lexer,
    Prose,
    Span,
    assemble,
    blank,
    inside,
    merge_objects,
    quoted,
    second_opinion,
    vetoed,
)
from likelier.runtime.regex import lazy_regex

_QUOTES = lazy_regex(r"""("{3}|'{3}|"|')""")
_CGO = lazy_regex(r'\s{0,80}(?:import[ \t]*+(?:\(\s{0,80})?)?"C"')  # compiles the comment above it
_NAME = lazy_regex(r"\b[^\W\d]\w*")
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
    mask, guards = _prose(text, _blocks(text, lexer(text)))
    # Few guards are ever asked, so they keep neither the mask nor the spans in memory.
    opinion = second_opinion(len(text), partial(_unsafe, text, lexer))
    return Prose(mask, (*guards, Names(text, lexer).guard(len(text)), opinion))


def _prose(text: str, blocks: Iterable[tuple[int, int, str]]) -> Prose:
    return assemble(len(text), [_part(text, *block) for block in blocks])


def _unsafe(text: str, lexer: Lexer, changes: Sequence[Change]) -> set[Change]:
    """The changes that may not be in prose, or that would change the code around it."""
    from likelier.prose.safety.comments import unsafe_in_comment
    from likelier.prose.safety.markup import unsafe_in_markup
    from likelier.prose.source.second_opinion import changing_code, disputed

    spans = list(lexer(text))
    unsafe, shown = disputed(text, lexer, spans, changes), list[Change]()
    blocks = [
        (start, end, kind)
        for start, end, kind in _blocks(text, spans)
        if kind == "text" or (kind != "pod" and inside(changes, start, end))
    ]
    mask = _prose(text, blocks).mask
    for start, end, kind in blocks:
        if kind == "text":
            shown += inside(changes, start, end)
        else:
            body = indented(text, start, end, kind != "docstring")
            body = _QUOTES.sub(blank, body, 1) if kind == "docstring" else body
            line = end - len(body)
            veto = partial(unsafe_in_comment, text[line:end], body, mask[line:end])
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


def _blocks(text: str, spans: Iterable[Span]) -> list[tuple[int, int, str]]:
    blocks = prose_blocks(text, spans)
    return [each for each in blocks if not _CGO.match(text, each[1])] if '"C"' in text else blocks


def _part(text: str, start: int, end: int, kind: str) -> tuple[int, Prose]:
    if kind == "pod":
        from likelier.prose.markup.pod import read_pod

        return start, read_pod(text[start:end])
    if kind == "text":
        return start, Prose(_shown(text, start, end))
    # The first line gets its indent back, so that those below can be compared with it.
    if not (quotes := kind == "docstring" and _QUOTES.match(text, start, end)):
        body = indented(text, start, end, True)
        return start, read_comment(body, len(body) - (end - start))
    indent, body = indented(text, start, start), text[quotes.end() : end - len(quotes[1])]
    mask, guards = read_comment(indent + body, len(indent))
    return quotes.end(), Prose(mask, (quoted(0, len(body)),) * (quotes[1] == "'") + guards)


def _shown(text: str, start: int, end: int) -> str:
    """JSX text. A word may go on in the entity, expression or element that it touches."""
    before, after = text[max(start - 80, 0) : start], text[end : end + 80]
    left = re.search(r"[;}]\Z|\w(?:</?\w+>)+\Z|</\w+>\Z", before)
    right = re.match(r"&(?!nbsp|quot|[mn]dash)|\{(?!['\"] )|<\w|(?:</\w+>)+\w", after)
    body = text[start:end].replace("\n", " ")
    mask = merge_objects((OBJECT if left else " ") + body + (OBJECT if right else " "))
    return mask[1:-1]
