"""The prose of HTML: text between tags, outside the elements that hold code."""

import re

from likelier.prose.masks import (
    OBJECT,
    TEMPLATE,
    Prose,
    gap,
    opaque,
    settle,
)

RAW = {"script", "style"}  # in these, < starts no tag
INLINE_CODE = {"code", "kbd", "math", "samp", "tt", "var"}
CODE = {"listing", "pre", "svg", "textarea", "xmp", *RAW, *INLINE_CODE}
INLINE = {
    *("a", "abbr", "b", "cite", "del", "dfn", "em", "font", "i", "ins", "mark", "q", "s"),
    *("small", "span", "strong", "sub", "sup", "time", "u", "wbr"),
}
VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}

# The standard library's parser gives no offsets for end tags, and trips over template syntax.
MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?.*?(?:\?>|\Z)|<![^<>]*+>"
    r"""|<(?P<closing>/?)(?P<name>[a-zA-Z][\w:.-]*+)(?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'"""
    r"|<\?[^<>]*+>|<%[^<>]*+>|[^<>])*+)>",
    re.S,
)
_VERBATIM = re.compile(r"""\b(?:translate=["']?no|spellcheck=["']?false)\b""", re.I)
_LANGUAGE = re.compile(r"""\blang=["']?([a-z]+)""", re.I)
_TEMPLATE = re.compile(TEMPLATE)
_SPACE_ENTITY = re.compile(r"&(?:nbsp|[mn]dash|[lr][da]quo|quot|hellip);")
_ENTITY = re.compile(r"&#?\w{1,32};")
_SEAM = "\ufffb"  # an inline tag, until it is known whether it lies inside a word
_SEAM_IN_WORD = re.compile(rf"(?<=[\w'’]){_SEAM}++(?=[\w'’])")


def read_html(text: str) -> Prose:
    """The mask of a page, or of a block of HTML inside another document."""
    return Prose(settle(without_tags(_TEMPLATE.sub(opaque, text).replace("\n", " "))))


def without_tags(text: str) -> str:
    """Blank the tags and entities of `text`, and the content that is not prose."""
    pieces: list[str] = []
    done = 0
    language = "en"
    while tag := MARKUP.search(text, done):
        name = (tag["name"] or "").lower()
        end = tag.end()
        filler = _SEAM
        if name and not tag["closing"] and name not in VOID and not tag[0].endswith("/>"):
            declared = _LANGUAGE.search(tag["attributes"])
            if declared and name in ("html", "body"):
                language = declared[1].lower()
            foreign = declared and declared[1].lower() != language
            verbatim = name != "html" and _VERBATIM.search(tag["attributes"])
            if name in CODE or foreign or verbatim:
                end, filler = _end_of_element(text, name, end), OBJECT
        length = end - tag.start()
        inline = name in INLINE or name in INLINE_CODE
        pieces += text[done : tag.start()], filler * length if inline else gap(length)
        done = end
    mask = "".join([*pieces, text[done:]])
    mask = _SEAM_IN_WORD.sub(opaque, mask).replace(_SEAM, " ")
    return _ENTITY.sub(opaque, _SPACE_ENTITY.sub(lambda match: ",".ljust(len(match[0])), mask))


def _end_of_element(text: str, name: str, start: int) -> int:
    depth = 1
    for tag in re.compile(rf"<(/?){re.escape(name)}(?=[\s>])[^<>]*+>", re.I).finditer(text, start):
        depth += -1 if tag[1] else name not in RAW
        if not depth:
            return tag.end()
    return len(text)
