"""The prose of HTML: text between tags, outside the elements that hold code.

The standard library's parser and tree-sitter's both trip over template syntax.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from likelier.prose.kernel.characters import Prefiltered
from likelier.prose.markup.front_matter import with_front_matter
from likelier.prose.masks import (
    OBJECT,
    SEAM,
    TEMPLATE,
    Guard,
    Prose,
    cut,
    gap,
    merge_objects,
    opaque,
)
from likelier.runtime.regex import lazy_regex

RAW = {"script", "style"}  # in these, < starts no tag
INLINE_CODE = {"code", "kbd", "math", "samp", "tt", "var"}
CODE = {"listing", "pre", "svg", "textarea", "xmp", *RAW, *INLINE_CODE}
INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "data", "del", "dfn", "em", "font", "i"),
    *("ins", "mark", "nobr", "q", "s", "small", "span", "strike", "strong", "sub", "sup", "time"),
    *("u", "wbr"),
}
PICTURES = {"area", "image", "img", "input"}
VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}

MARKUP = lazy_regex(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?.*?(?:\?>|\Z)|<![^<>]*+>"
    r"""|<(?P<closing>/?)(?P<name>[a-zA-Z][\w:.-]*+)(?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'"""
    r"|<\?[^<>]*+>|<%[^<>]*+>|[^<>])*+)>",
    re.S,
)
_VERBATIM = lazy_regex(
    r"""\b(?:translate=["']?no|spellcheck=["']?false)\b"""
    r"""|\bclass=["'](?:command|filename|literal|package)["']""",  # as DocBook's pages mark code
    re.I,
)
_LANGUAGE = lazy_regex(r"""(?:\s|xml:)lang\s*=\s*["']?([a-z]+)(?![\w.])""", re.I)
_PAGE = lazy_regex(r"<(?:html|body)\b[^<>]*+>", re.I)
_ALT = lazy_regex(
    r"""(?:[^"']|"[^"]*+"|'[^']*+')*?(?<=\s)alt\s*+=\s*+(["'])((?:(?!\1)[^<>])*+)\1""", re.I
)
_VALUE = lazy_regex(r"\bvalue\b", re.I)
_TEMPLATE = Prefiltered(TEMPLATE, "{", "<%")
_SPACE_ENTITY = lazy_regex(r"&(?:nbsp|[mn]dash|[lr][da]quo|quot|hellip);")
_POSSESSIVE = lazy_regex(r"&(?<=[a-z]{4}&)(?:rsquo|apos|#39|#8217|#x27|#x2019);s\b")
_ENTITY = lazy_regex(r"&#?\w{1,32};")
_BORDER = "\ufffa"  # an element of the page's own, which may be a block or lie inside a word
_BORDER_IN_WORD = lazy_regex(rf"{_BORDER}(?<=\w{_BORDER}){_BORDER}*+(?=\w)")


def read_html(text: str) -> Prose:
    """The mask of a page."""
    return with_front_matter(text, _read_body)


def _read_body(body: str) -> Prose:
    mask = merge_objects(without_tags(_TEMPLATE.sub(opaque, body).replace("\n", " ")))
    declared = [found[1] for tag in _PAGE.findall(body) if (found := _LANGUAGE.search(tag))]
    if declared and declared[-1].lower() != "en":
        page = Guard(0, len(mask), "the page is in another language", foreign=True)
        return Prose(mask, (page._replace(language=declared[-1].lower()),))
    return Prose(mask)


class _Tag(NamedTuple):
    """What a tag is, wherever it stands."""

    name: str
    opens: bool  # an element that has an end
    language: str  # that it declares, if any
    is_code: bool
    filler: str  # empty for a block's, which leaves a gap


def without_tags(text: str) -> str:
    """Blank the tags and entities of `text`, and the content that is not prose. Seams stay."""
    pieces: list[str] = []
    done = 0
    language = "en"
    seen: dict[str, _Tag] = {}  # a page repeats a few tags many times
    while tag := MARKUP.search(text, done):
        start, end = tag.span()
        name, opens, declared, is_code, filler = seen.get(tag[0]) or seen.setdefault(
            tag[0], _read_tag(tag)
        )
        if opens:
            if declared and name in ("html", "body"):
                language = declared
            if is_code or declared not in ("", language):
                end, filler = _end_of_element(text, name, end), filler.replace(SEAM, OBJECT)
            elif name == "option" and not _VALUE.search(tag["attributes"]):
                end = at if (at := text.find("<", end)) >= 0 else len(text)  # a form sends the text
        between = filler * (end - start) or gap(end - start)
        if name in PICTURES and (alt := _alternative_text(tag, language)):
            between = gap(alt.start(2) - start) + alt[2] + gap(end - alt.end(2))
        pieces += text[done:start], between
        done = end
    mask = "".join([*pieces, text[done:]])
    if _BORDER in mask:
        mask = re.sub(f"{_BORDER}+", cut, _BORDER_IN_WORD.sub(opaque, mask))
    if "&" not in mask:
        return mask
    mask = _POSSESSIVE.sub(lambda ending: " " + opaque(ending)[1:], mask)
    return _ENTITY.sub(opaque, _SPACE_ENTITY.sub(lambda match: ",".ljust(len(match[0])), mask))


def _read_tag(tag: re.Match[str]) -> _Tag:
    name = (tag["name"] or "").lower()
    filler = SEAM if not name or name in INLINE or name in INLINE_CODE else ""
    if not filler and ("-" in name or tag["name"].istitle()) and len(name) > 2:
        filler = _BORDER
    if not name or tag["closing"] or name in VOID or tag[0].endswith("/>"):
        return _Tag(name, False, "", False, filler)
    declared = _LANGUAGE.search(tag["attributes"])
    is_code = name in CODE or (name != "html" and bool(_VERBATIM.search(tag["attributes"])))
    return _Tag(name, True, declared[1].lower() if declared else "", is_code, filler)


def _alternative_text(tag: re.Match[str], language: str) -> re.Match[str] | None:
    """An image's `alt`, whose value is its second group. A single word there is mostly a name."""
    declared = _LANGUAGE.search(tag["attributes"])
    if _VERBATIM.search(tag["attributes"]) or (declared and declared[1].lower() != language):
        return None
    alt = _ALT.match(tag.string, *tag.span("attributes"))
    return alt if alt and " " in alt[2].strip() else None


def _end_of_element(text: str, name: str, start: int) -> int:
    depth = 1
    for tag in _tags_named(name).finditer(text, start):
        depth += -1 if tag[1] else name not in RAW
        if not depth:
            return tag.end()
    return len(text)


@lru_cache(256)
def _tags_named(name: str) -> re.Pattern[str]:
    return re.compile(rf"<(/?){re.escape(name)}(?=[\s>])[^<>]*+>", re.I)
