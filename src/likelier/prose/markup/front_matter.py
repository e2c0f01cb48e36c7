"""The YAML, TOML or JSON at the top of a page. Only what readers are shown is prose."""

import re
from collections.abc import Callable, Iterator

from likelier.prose.masks import CODE_SPAN, TEMPLATE, Prose, assemble, merge_objects, opaque, quoted

# After a blank line, only a key tells front matter from a rule and a paragraph.
_BLOCK = (
    r"(---|\+\+\+|;;;)[a-z]*+[ \t]*+\n(?=\S|\s*+(?:#.*\n\s*+)*+[\w.\"'-]++ *[:=])"
    r"(?:.*\n)*?(?:\1|\.\.\.)[ \t]*+(?!.)"
    r'|\{\s*+"[^"\n]*+"\s*+:(?:.*\}|(?:.*\n)*?\})[ \t]*+(?!.)'
)
_SHOWN = (
    r"(?m)^(?i:title|subtitle|description|summary)(?::[ \t]|:$|[ \t]*+=)[ \t]*+(?:"
    r'"""(?P<long>[\s\S]*?)(?:"""|\Z)|"(?P<double>(?:[^"\\]|\\[\s\S])*+)'
    r"|'''(?P<raw>[\s\S]*?)(?:'''|\Z)|'(?P<single>(?:[^']|'')*+)"
    r"|[|>].*(?P<block>(?:\n[ \t].*|\n(?=\n))*+)"
    r"|(?P<plain>(?![*&!\[{])(?:[^\s:]|:(?!\s)|[ \t](?!#)|\n[ \t]++(?![-#]|\S+:\s))*+))"
)
_OPAQUE = rf"{CODE_SPAN}|{TEMPLATE}|''|\\[\s\S]|<[^<>]{{1,200}}>"


def with_front_matter(text: str, read_body: Callable[[str], Prose]) -> Prose:
    """The prose of a page that may have front matter."""
    front, body = split_front_matter(text)
    return assemble(len(text), [(0, front), (len(front.mask), read_body(body))])


def split_front_matter(text: str) -> tuple[Prose, str]:
    """The prose of a text's front matter, which may be empty, and the rest of the text."""
    block = text.startswith(("---", "+++", ";;;", "{")) and re.match(_BLOCK, text)
    if not block:
        return Prose(""), text
    return assemble(block.end(), _values(block[0])), text[block.end() :]


def _values(block: str) -> Iterator[tuple[int, Prose]]:
    for field in re.finditer(_SHOWN, block):
        if kind := field.lastgroup:
            mask = merge_objects(re.sub(_OPAQUE, opaque, field[kind]).replace("\n", " "))
            yield field.start(kind), Prose(mask, (quoted(0, len(mask)),) * (kind == "single"))
