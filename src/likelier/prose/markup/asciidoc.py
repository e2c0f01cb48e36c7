"""The prose of AsciiDoc: titles, paragraphs, lists, tables, admonitions and the text of links."""

import re

from likelier.prose.markup.front_matter import with_front_matter
from likelier.prose.masks import (
    Guard,
    Prose,
    gap,
    heading,
    line_starts,
    masker,
    merge_objects,
    unwrap,
)

_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|[,:]={3,}|```(?=[^`]*$)")
_COMPOUND = re.compile(r"={4,}|\*{4,}|_{4,}|--|[|!]={3,}|\+")
_CODE_STYLE = re.compile(
    r"\[(?:,|source|listing|literal|pass|stem|latexmath|asciimath|comment|plantuml|mermaid|ditaa"
    r"|graphviz|.*?\bcols=.*[\d\"',;=<>^*][lm]\b|.*?\bformat=[cdt]sv)"
)
# An image, up to an alternative text of several words.
_IMAGE = r'image::?(?!\s)[^\n\[]{1,500}+\[(?=[^\]=,"\s]{1,50}+ [^\]=,"\n]{1,300}+[\],])'
_SETTING = re.compile(rf"\[.*\]$|//|:!?[\w-]+!?:(?: |$)|(?!{_IMAGE})[\w-]+::(?!\s)[^\[]*+\[.*\]$")
_ITEM = re.compile(r"\s*+(?:[-*.]++|\d++\.|<\d++>) ++(?:\[[ x*]\] )?")
_START = re.compile(
    r"(?P<title>(?:=++|#++) )|\.(?=[^\s.])|(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): "
)
_UNDERLINE = re.compile(r"([-=~^+])\1++")
_inline = masker(
    opaque=r"\+\+\+[\s\S]{1,1000}?\+\+\+|\+\+.{1,500}?\+\+|\$\$.{1,1000}?\$\$"
    r"|(?<![\"'])`(?:(?![\"'])|(?<![^\s(]`))[^`]{1,1000}`++|(?<![\w+])\+(?=\S)[^+]{1,500}(?<=\S)\+(?!\w)"
    r"|\{[\w:-]{1,80}\}|<<[^<>,]{1,200}>>|&#?\w{1,32};"
    rf"|\b(?!https?:|link:|xref:|mailto:|footnote:|{_IMAGE})"
    r"[a-z]{2,20}:[^\s\[]{0,500}+\[[^\]]{0,1000}\]"
    rf"|\b(?!{_IMAGE})(?:image|menu):(?!\s)[^\n\[]{{1,500}}+\[[^\]]{{0,1000}}\]",
    seam=r"\[\[\[?[^\[\]]{1,200}\]\]\]?|\[[#.\w%-]{1,80}\](?=[#*_])|<<[^<>,]{1,200},|>>"
    r"|\b(?:https?|link|xref|mailto):[^\s\[]{0,2000}+\[|,\s?\w++=[^\]\n]{0,200}\]|\^?\]"
    r"|\*++|__|##|(?<!\w)[_#](?=\w)|(?<=\S)[_#](?!\w)|(?<=[\"'])`|`(?=[\"'])",
    cut=r"(?<!\w)[lm]\|[^|]*+|(?<!\S)[\d.+*<>^]{0,9}[adehsv]?\||\||footnote:\w*+\[|::(?!\S)"
    rf"|\(\(\([^()]{{1,200}}\)\)\)|\b{_IMAGE}",
)


def read_asciidoc(text: str) -> Prose:
    """The mask of an AsciiDoc document."""
    return with_front_matter(text, _read_body)


def _read_body(text: str) -> Prose:
    lines, starts = text.split("\n"), line_starts(text)
    masks: list[str] = []
    guards: list[Guard] = []
    closer = None  # the line that will end the verbatim block that is open
    styled = False  # an attribute line has said that the next block is code
    continued, fresh = False, True  # a setting goes on; a block may start
    for row, whole in enumerate(lines):
        line, kept = whole.rstrip(), len(whole)  # the mask keeps the line from this column on
        above = lines[row - 1].rstrip() if row else ""
        if closer is not None:
            closer = None if line == closer else closer
        elif _underlines(line, above) and masks[-1].strip():
            reason = "the heading would no longer fit its underline"
            room = len(line) - len(above)
            start, end = starts[row - 1 : row + 1]
            guards += heading(start, end), Guard(start, end, reason, range(room - 1, room + 2))
        elif delimiter := _VERBATIM.fullmatch(line) or (
            line[:3] == "```" and _VERBATIM.match(line)
        ):
            closer, styled = delimiter[0], False
        elif _COMPOUND.fullmatch(line):
            closer, styled = line if styled else None, False
            kept *= line[0] != "|"  # a table's last cell ends at this bar
        elif continued or _SETTING.match(line):
            styled |= bool(_CODE_STYLE.match(line))
        elif marker := _START.match(line):
            kept = marker.end()
            guards += [heading(starts[row], starts[row + 1])] * bool(marker["title"])
        elif line and (styled or (fresh and line[0] in " \t" and not _ITEM.match(line))):
            closer, styled = "", False  # a literal paragraph
        elif row not in (1, 2) or not text.startswith("= ") or not lines[1]:  # or it is the author
            kept = item.end() if (item := _ITEM.match(line)) else 0
        continued = kept == len(whole) and line.endswith(" \\") and closer is None
        fresh = not whole[kept:].strip() or line.startswith(("=", "."))
        masks.append(gap(kept) + whole[kept:])
    return Prose(merge_objects(unwrap(_inline("\n".join(masks)))), tuple(guards))


def _underlines(line: str, above: str) -> bool:
    """In the old style of title, the two lines differ in length by one at most."""
    fits = above[:1].isalnum() and abs(len(line) - len(above)) <= 1
    return fits and bool(_UNDERLINE.fullmatch(line))
