"""The prose of Org: headlines, paragraphs, lists, tables, quotations and the text of links."""

import re

from likelier.prose.markup.front_matter import with_front_matter
from likelier.prose.masks import Prose, heading, masker, merge_objects, unwrap

_HEADLINE = re.compile(r"^\*++ .*", re.M)
_BEFORE, _AFTER = r"""(?<![^\s('"{|*/_+\[-])""", r"""(?![^\s.,;:!?'")}\[\]|*/_+\\-])"""
_LINES = r"[^\n]{0,500}?(?:\n[^\n]{1,500}?)??"
_blocks = masker(
    cut=r"^[ \t]*+(?i:#\+begin_(?!quote|center|verse|note|tip|warning|abstract)(?P<block>\S++)"
    r"(?:[\s\S]*?^[ \t]*+#\+end_(?P=block)|[\s\S]*+)|#\+begin: (?:[\s\S]*?^[ \t]*+#\+end:|[\s\S]*+)"
    r"|:[\w-]++:[ \t]*+$(?:\n(?!\*++ |[ \t]*+:end:).*)*+(?:\n[ \t]*+:end:)?"  # drawers
    r"|#\+results.*(?:\n(?![ \t]*+(?:#\+begin|:)).+)*+"
    r"|#\+(?:title|subtitle|description|caption):)"
    r"|^[ \t]*+(?:\\begin\{(?P<environment>[\w*]++)\}(?:[\s\S]*?\\end\{(?P=environment)\}|[\s\S]*+)"
    r"|#(?:\+.*|[ \t].*|$)|:(?:[ \t].*|$)|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):.*)"
    r"|^\*++ ++(?:[A-Z]{2,}+ ++)?(?:\[#\w\])?| :[\w@#%:]+:[ \t]*+$",  # keywords, priorities, tags
)
_inline = masker(
    opaque=rf"{_BEFORE}(?P<mark>[=~])(?=\S){_LINES}(?<=\S)(?P=mark){_AFTER}"
    r"|\[\[[^\[\]]{1,2000}\]\]|<<<?[^<>\n]{1,200}>>>?|\{\{\{.{1,500}?\}\}\}|@@\w{1,40}:.{0,500}?@@"
    r"|\b(?:src|call)_[\w-]{1,40}(?:\[.{0,200}?\])?(?:\{.{0,500}?\}|\(.{0,500}?\))"
    r"|\$\$[^$]{1,2000}\$\$|\$(?!\s)[^$]{1,500}(?<!\s)\$(?!\d)"
    r"|\\\([\s\S]{1,1000}?\\\)|\\\[[\s\S]{1,2000}?\\\]|\\[a-zA-Z]++(?:\{[^{}]{0,200}\})*+"
    r"|\[cite[:/][^\]]{1,500}\]|[<\[]\d{4}-\d\d-\d\d[^\]>\n]{0,80}[\]>]",
    seam=r"\[\[[^\[\]]{1,2000}\]\[|\]\]|\[fn:[\w-]*+[:\]]|^[ \t]*+[-+] \[[ X-]\]",
    cut=r"\|| :: ",
)
_EMPHASIS = re.compile(rf"{_BEFORE}([*/_+])(?=\w)({_LINES})(?<=\S)\1{_AFTER}")


def read_org(text: str) -> Prose:
    """The mask of an Org document."""
    return with_front_matter(text, _read_body)


def _read_body(text: str) -> Prose:
    mask = _EMPHASIS.sub(lambda match: f" {match[2]} ", _inline(_blocks(text)))
    guards = tuple(heading(*headline.span()) for headline in _HEADLINE.finditer(text))
    return Prose(merge_objects(unwrap(mask)), guards)
