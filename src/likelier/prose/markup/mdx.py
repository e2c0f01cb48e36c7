"""The prose of MDX: Markdown with JavaScript's imports, expressions and elements."""

import re

from likelier.prose.brackets import end_of_braces
from likelier.prose.markup.front_matter import with_front_matter
from likelier.prose.markup.html import without_tags
from likelier.prose.markup.markdown import read_blocks
from likelier.prose.masks import CODE_SPAN, OBJECT, Prose

_CODE = re.compile(
    r"(?P<block>^[ \t>]*+(?:[-*+] ++|\d++\. ++)?(?P<marks>`{3,}+(?!.*`)|~{3,}+)"
    r"(?:[\s\S]*?^[ \t>]*+(?P=marks)[`~]*+[ \t]*+$|[\s\S]*+))"
    r"|(?P<module>(?:\A\n?|(?<=\n\n))(?:import|export)\b)"
    rf"|\\.|{CODE_SPAN}|\$\$[^$]*+\$\$|\{{",
    re.M,
)
_IN_MODULE = re.compile(r"[{(\[]|[)\]]|`[^`]*+`?|\n(?=[ \t]*+\n)")
_INDENT = "\x01"  # MDX has no indented code, so the Markdown parser must not see an indent


def read_mdx(text: str) -> Prose:
    """The mask of an MDX document."""
    return with_front_matter(text, _read_body)


def _read_body(body: str) -> Prose:
    plain = without_tags(_without_code(body))
    plain = re.sub(r"(?m)^[ \t]++(?=[^\s\[])", lambda indent: _INDENT * len(indent[0]), plain)
    mask, guards = read_blocks(plain)
    return Prose(mask.replace(_INDENT, " "), guards)


def _without_code(text: str) -> str:
    pieces: list[str] = []
    done = 0
    while found := _CODE.search(text, done):
        start, end = found.span()
        if found["module"]:
            end = _end_of_module(text, end)
        elif found[0] == "{":
            end = end_of_braces(text, start)
        filler = "\n" if found["module"] or found["block"] else OBJECT
        pieces += text[done:start], filler * (end - start)
        done = end
    return "".join([*pieces, text[done:]])


def _end_of_module(text: str, at: int) -> int:
    """An import or export runs to a blank line that is outside every bracket."""
    depth = 0
    while mark := _IN_MODULE.search(text, at):
        at = end_of_braces(text, mark.start()) if mark[0] == "{" else mark.end()
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if mark[0] == "\n" and depth <= 0:
            return mark.start()
    return len(text)
