"""The prose of POD, Perl's documentation, which may stand between code or data."""

import re
from collections.abc import Iterator

from likelier.prose.markup.comments import read_comment
from likelier.prose.masks import Prose, assemble, blank, heading, masker
from likelier.runtime.regex import lazy_regex

_PARAGRAPH = lazy_regex(r"^[^\S\n]*+\S.*(?:\n(?!=cut\b)[^\S\n]*+\S.*)*+", re.M)
_COMMAND = lazy_regex(r"=([a-z]\w*)[ \t]*")
_codes = masker(
    *(f"{code}<" for code in "BCEFILSXZ"),
    *"$@%>",
    opaque=r"[CEFLXZ]<<+ [\s\S]{0,500}? >>+|[CEFLXZ]<(?:[^<>]|<[^<>]{0,80}>){0,500}+>"
    r"|[BIS]<[^\s<>]{1,80}>|[$@%]\w[\w:]*",  # one word in bold or italics is most often a name
    seam=r"[BIS]<+|>(?<![-=]>)",
)


def read_pod(text: str) -> Prose:
    """The mask of the POD in a text."""
    return assemble(len(text), _paragraphs(text))


def _paragraphs(text: str) -> Iterator[tuple[int, Prose]]:
    in_pod, foreign = False, 0
    for paragraph in _PARAGRAPH.finditer(text):
        body = paragraph[0]
        name = ""
        if command := _COMMAND.match(body):
            name = command[1]
            in_pod = name != "cut"
            foreign = max(foreign + (name == "begin") - (name == "end"), 0)
            body = blank(command) + body[command.end() :]
        elif body[0] in " \t":
            continue  # verbatim
        if in_pod and not foreign and name not in ("for", "end", "encoding", "over"):
            mask = read_comment(_codes(body)).mask
            named = name == "item" or name.startswith("head")
            yield paragraph.start(), Prose(mask, (heading(0, len(mask)),) * named)
