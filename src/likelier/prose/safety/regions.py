"""Regions of a text that may be code, and what may be written in each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from likelier.prose.masks import Change, inside

REACH = 1000  # characters on each side of a word that are looked at

# Words in the names of tags, fences, directives, environments and components.
_PROSE_NAMES = """
    abstract accordion admonition alert appendix aside attention author block blockquote box brief
    bug button callout caption card caution cell center changed chapter claim col column comment
    conjecture container content corollary danger definition deprecated desc description details
    discrete div document dropdown else enumerate error exercise faq figure flushleft flushright
    footer footnote for frame grid header heading hint if important info item itemize label layout
    lemma letter link list longtable margin message minipage modal multicols note notice only page
    panel paragraph problem proof proposition question quotation quote remark row rubric section
    seealso sidebar slide solution step subfigure success summary tab table tabular tabularx text
    theorem thm tip title todo tooltip topic typography unless versionadded versionchanged view warn
    warning with
"""
_CODE_NAMES = """
    chart cli cmd code codeblock command console csv diagram diff editor eval graphviz highlight
    highlighter include json katex kbd latex listing literal literalinclude math mermaid output php
    plantuml playground pre prism raw repl sandpack script shell snippet source style syntax
    terminal toctree trans verbatim yaml
"""
_PROSE, _CODE = frozenset(_PROSE_NAMES.split()), frozenset(_CODE_NAMES.split())
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

_SENTENCE_END = re.compile(r"[.!?:][)\"'”’]*+(?!\S)")
_CAPITALISED = re.compile(r"(?<!\S)[^\W\d_a-z]")
_CODE_SIGN = re.compile(r"[{}=|\\<>]")
FEWEST_WORDS = 3  # in a sentence


class Content(Enum):
    """What a region holds. Where that is unknown, only whole sentences are written in."""

    PROSE = auto()
    UNKNOWN = auto()
    CODE = auto()


class Region(NamedTuple):
    """A span of a text, which may lie inside others."""

    start: int
    end: int
    content: Content


def content_named(name: str) -> Content:
    """What a block holds, by the words of its name.

    >>> [content_named(name).name for name in ("TabItem", "code-block", "Frobnicator")]
    ['PROSE', 'CODE', 'UNKNOWN']
    """
    parts = {part.lower() for part in _NAME_PART.findall(name)}
    parts |= {part.removesuffix("s") for part in parts}
    return Content.CODE if parts & _CODE else Content.PROSE if parts & _PROSE else Content.UNKNOWN


def matching(pattern: str, text: str, content: Content = Content.UNKNOWN) -> Iterator[Region]:
    """A region for each match of a pattern, in which ^ and $ stand for the ends of lines."""
    return (Region(*match.span(), content) for match in re.finditer(pattern, text, re.M))


def unsafe(changes: Sequence[Change], regions: Iterable[Region], mask: str) -> Iterator[Change]:
    """The changes in code, or outside a sentence where the innermost region is unknown."""
    in_code, innermost = set[Change](), dict[Change, Content]()
    for start, end, content in sorted(regions, key=lambda region: region.start - region.end):
        held = inside(changes, start, end)
        innermost.update(dict.fromkeys(held, content))
        in_code.update(held if content is Content.CODE else ())
    for change, content in innermost.items():
        if change in in_code or (content is Content.UNKNOWN and not is_in_sentence(mask, change)):
            yield change


def line_around(text: str, change: Change) -> tuple[str, str]:
    """What stands on the line before a change, and from its start on."""
    before = text[max(change.start - REACH, 0) : change.start].rpartition("\n")[2]
    return before, text[change.start : change.end + REACH].partition("\n")[0]


def is_in_sentence(mask: str, change: Change) -> bool:
    """Whether it lies between a capital and a full stop, outside quotes, with no sign of code."""
    before, after = line_around(mask, change)
    end = _SENTENCE_END.search(after)
    if not end or before.count('"') % 2:
        return False
    head = _SENTENCE_END.split(before)[-1]
    sentence = head + after[: end.end()]
    capital = _CAPITALISED.search(head if head.strip() else sentence[: len(head) + 1])
    words = len(sentence[capital.start() :].split()) if capital else 0
    return words >= FEWEST_WORDS and not _CODE_SIGN.search(sentence)
