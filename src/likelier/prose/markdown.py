"""The prose of Markdown. markdown-it finds the blocks; it gives no offsets inside them."""

import re
from collections.abc import Container, Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference

from likelier.prose.html import read_html, without_tags
from likelier.prose.masks import (
    CODE_SPAN,
    OBJECT,
    PROMPT,
    TEMPLATE,
    Prose,
    assemble,
    blank,
    cut,
    heading,
    line_starts,
    opaque,
    settle,
    unwrap,
)

FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=\S).*?\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
LINK_TARGET = r"""\]\((?:[^()]|\([^()]{0,200}\)){0,2000}+\)"""

# Blocks that CommonMark takes for paragraphs, and common extensions do not.
_EXTENSION = re.compile(
    r"^\$\$[^$]*+\$\$|^\{%-? *(highlight|raw)\b[\s\S]{0,10000}?\{%-? *end\1 *-?%\}"
    r"|^(?:import .*(?:from )?['\"].*['\"];?$|export (?:const|default|function) (?:[^`\n].*\n?)+)"
    r"|^(?::::|!!!|\?\?\?|--8<--).*|^\([\w-]+\)=$",
    re.M,
)
_OPAQUE = re.compile(
    rf"(?:\{{[\w:-]{{1,40}}\}})?{CODE_SPAN}|{TEMPLATE}"
    r"|\$\$[^$]{1,2000}\$\$|\$(?![\s\d])[^$\n]{1,200}(?<!\s)\$"  # mathematics
    r"|\[\[[^\]\n]{1,200}\]\]|\[[!@][^\]\n]{1,200}\]"  # wiki links, alerts and citations
    r"|<\w[\w+.-]{0,30}[:@][^\s<>]{1,2000}>|(?<!\w):[a-z_]{2,40}:"  # automatic links, emoji
)
_SILENT = re.compile(r"\[\^[^\]\s]{1,80}\]:?|\{[:#.][^{}\n]{0,200}\}|^[ \t]*>[ \t>]*", re.M)
_LINK_TAIL = re.compile(rf"{LINK_TARGET}|\]\[[^\[\]]{{1,200}}\]")
_BRACKETED = re.compile(r"\[([^\[\]]{1,200})\](?!\(|\[[^\]])")
_EMPHASIS = re.compile(r"(?<!\w)(_|__(?=[^_\s]*\s))([^_\s][^_]{0,500})\1(?!\w)")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_HEADING = re.compile(r"^ {0,3}#{1,6}(?= )", re.M)


def read_markdown(text: str) -> Prose:
    """The mask of a Markdown document."""
    text = FRONT_MATTER.sub(_erase, text)
    return assemble(len(text), _blocks(text))


def _erase(match: re.Match[str]) -> str:
    return re.sub(".", " ", match[0])


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"maxNesting": 50}).enable("table").disable("inline")


def _blocks(text: str) -> Iterator[tuple[int, Prose]]:
    starts = line_starts(text)
    environment: dict[str, Any] = {}
    tokens = _parser().parse(text, environment)
    text = _EXTENSION.sub(_erase, text)  # only now, or a code block might lose its fence
    labels = environment.get("references", {})
    for token in tokens:
        if not token.map:
            continue
        start = starts[token.map[0]]
        span = slice(start, starts[token.map[1]] - 1)
        if token.type == "html_block":
            yield start, read_html(re.sub(CODE_SPAN, opaque, text[span]))
        elif token.type == "tr_open":
            yield start, Prose(_CELL_BORDER.sub(cut, _inline(text[span], labels)))
        elif token.type == "heading_open":
            mask = _HEADING.sub(blank, _inline(text[span], labels))
            yield start, Prose(mask, (heading(0, len(mask)),))
        elif token.type == "paragraph_open" and not PROMPT.match(text[span]):
            yield start, Prose(_inline(text[span], labels))


def _inline(block: str, labels: Container[str]) -> str:
    def link(match: re.Match[str]) -> str:
        # The text of a shortcut link is also the label of its definition.
        shortcut = normalizeReference(match[1]) in labels and block[match.start() - 1] != "]"
        return OBJECT * len(match[0]) if shortcut else match[0]

    def emphasis(match: re.Match[str]) -> str:
        return match[2].center(len(match[0]))

    mask = _BRACKETED.sub(link, block)
    mask = _OPAQUE.sub(opaque, unwrap(mask))
    mask = _LINK_TAIL.sub(lambda match: "]".ljust(len(match[0])), _SILENT.sub(blank, mask))
    return settle(_EMPHASIS.sub(emphasis, without_tags(mask)))
